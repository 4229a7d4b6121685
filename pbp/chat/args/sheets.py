"""The argument that writes a sheet: a name, then skills with their levels."""

import re
from dataclasses import dataclass, replace

from pbp.chat.args.basic import of_term, tidy_name
from pbp.chat.command import Arg, Call, Unsure
from pbp.chat.matching import Candidate, find, first_word, similar
from pbp.chat.scene import label
from pbp.game.text import Refusal, _
from pbp.game.words import Term

_LEVEL = re.compile(r"[\s:=]*([-−+]?\d[^\s,;]*?)\.?(?=[\s,;]|$)[\s,;]*")
_GLUED = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[\u2600-\U0010ffff]))[:=]?(?=\d)")
"""The gap that is missing between a word or an icon and its level."""
_WORD_START = re.compile(r"(?<=[\s,;])\S")
_PAIR = re.compile(r"[^\W\d][^\s,;]*\s+[-−+]?\d")
_STRAY_PAIR = re.compile(r"(?<=\S)\s+(?=[a-zà-ÿ]{3,}\s+\d[\s,;])")
"""In "Jane luck 3 hearts 2" luck is a wrong skill, but "Tall Bandit 2 hearts 1" has none."""


@dataclass(frozen=True)
class Written:
    name: str
    levels: dict[str, str]


def _read(text: str, call: Call) -> tuple[Written, str]:
    if not text:
        raise Unsure(_("What is the character's name?"), typed=True, missing=True)
    # Activities are left out: they are too many not to collide with people's names.
    skills = [of_term(replace(term, hints=())) for term in call.draft.rules.skills(call.draft)]
    cut = _end_of_name(text, skills)
    written, rest = Written(tidy_name(text[:cut]), {}), _GLUED.sub(" ", text[cut:])
    while rest := rest.lstrip(" ,;\n"):
        skill, level, rest = _pair(written, rest, skills)
        if written.levels.setdefault(skill.id, level) != level:
            raise Refusal(_("{skill} is there twice. Give it one level.", skill=label(skill)))
    asking = call.invocation.guided and call.scene.system.next_level(call.draft, written.levels)
    if asking:
        skill, levels = asking
        question = _("What level in {skill}?", skill=label(skill))
        raise Unsure(question, [(n, f"{text} {skill.id} {n}") for n in levels], columns=6)
    return written, ""


def _end_of_name(text: str, skills: list[Candidate[Term]]) -> int:
    """The name ends where a skill, or a near miss at one, is followed by a level."""
    for start in (0, *(found.start() for found in _WORD_START.finditer(text[:200]))):
        rest = _GLUED.sub(" ", text[start:][:200])
        found = find(rest, skills, prefixes=False)
        exact = found and _LEVEL.match(found.rest)
        close = start and _PAIR.match(rest) and similar(first_word(rest)[0], skills, 0.8)
        if exact or close:
            stray = _STRAY_PAIR.search(text[:start])
            return stray.end() if stray else start
    return len(text)


def _pair(written: Written, rest: str, skills: list[Candidate[Term]]) -> tuple[Term, str, str]:
    found = find(rest, skills)
    if found is None or len(found.candidates) > 1:
        word, after = first_word(rest)
        so_far = " ".join([written.name, *(f"{id} {n}" for id, n in written.levels.items())])
        close = [one for one, _after in similar(word, skills)] or skills
        answers = [(one.label, f"{so_far} {one.handle}{after}") for one in close]
        raise Unsure(_("“{text}” is not a skill. Did you mean…", text=word), answers)
    skill = found.candidates[0].value
    level = _LEVEL.match(found.rest)
    if level is None:
        raise Refusal(_("{skill} needs a level after it, as in “{skill} 2”.", skill=skill.name))
    return skill, level[1].replace("−", "-"), found.rest[level.end() :]


SHEET = Arg(_("NAME [SKILL LEVEL]…"), _read)
