"""The argument that writes a sheet: a name, then skills with their levels."""

import re
from dataclasses import dataclass, replace

from pbp.chat.args.basic import of_term, tidy_name
from pbp.chat.args.options import MODIFIER, read_known, read_lasting
from pbp.chat.command import Arg, Call, Unsure
from pbp.chat.matching import Candidate, find, first_word, similar
from pbp.chat.scene import label
from pbp.game import limits
from pbp.game.options import Option, Source
from pbp.game.text import Phrase, Refusal, _, lines
from pbp.game.words import Term

_LEVEL = re.compile(r"[\s:=]*([-−+]?\d[^\s,;]*?)\.?(?=[\s,;]|$)[\s,;]*")
_GLUED = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[\u2600-\U0010ffff]))[:=]?(?=\d)")
"""The gap that is missing between a word or an icon and its level."""
_WORD_START = re.compile(r"(?<=[\s,;])\S")
_PAIR = re.compile(r"[^\W\d][^\s,;]*\s+[-−+]?\d")
_STRAY_PAIR = re.compile(r"(?<=\S)\s+(?=[a-zà-ÿ]{3,}\s+\d\d?[\s,;])")
"""In "Jane luck 3 hearts 2" luck is a wrong skill, but "Tall Bandit 2 hearts 1" has none."""


_USUAL = "#usual"
"""Before a name: ask for no more levels."""
_MOST_SUGGESTED = 12
_SIZE = re.compile(r"\s+[x×]\s?([0-9]{1,9})$", re.IGNORECASE)
_LAST_ITEM = re.compile(r"[,;] *([^\s,;][^,;]*)$")
_LEVEL_FIRST = re.compile(r"(?<!\S)(\d) +([^\W\d]+)")


@dataclass(frozen=True)
class Written:
    name: str
    levels: dict[str, str]
    size: int | None = None
    """For `Bandit x4`."""
    quoted: bool = False
    """The name was in quotes, so it is meant letter for letter."""
    gear: tuple[Option, ...] = ()


def sheet_arg(*, npc: bool) -> Arg[Written]:
    usage = _("NAME [xN] [SKILL LEVEL]…[; GEAR]") if npc else _("NAME [SKILL LEVEL]…")

    def read(text: str, call: Call) -> tuple[Written, str]:
        if not text:
            several = _("For several, add how many: Bandit x3") if npc else None
            question = lines(_("What is the character's name?"), several)
            raise Unsure(question, typed=True, missing=True)
        # Activities are left out: they are too many not to collide with people's names.
        stats = call.draft.rules.stats(call.draft, text)
        skills = [of_term(replace(term, hints=())) for term in stats]
        hurried, whole = text.startswith(_USUAL), text.removeprefix(_USUAL).lstrip()
        text, gear = _without_gear(whole, call, skills) if npc else (whole, ())
        written = replace(_parse(_in_order(text, skills), skills, npc=npc), gear=gear)
        asking = call.guided and call.scene.system.next_level(call.draft, written.levels)
        if asking and not hurried:
            skill, levels = asking
            hint = call.scene.system.word_level_hint(call.draft, skill.id, written.levels)
            question = lines(_("What level in {skill}?", skill=label(skill)), None if npc else hint)
            so_far, listed_gear = _in_order(text, skills), whole[len(text) :]
            answers: list[tuple[Phrase, str]] = [
                (n, f"{so_far} {skill.id} {n}{listed_gear}") for n in levels
            ]
            if npc:
                answers.append((_("Leave the rest as usual"), f"{_USUAL} {whole}"))
            raise Unsure(question, answers, columns=6 if len(levels) <= 6 else 4, discreet=npc)
        return written, ""

    return Arg(usage, read)


def _without_gear(
    text: str, call: Call, skills: list[Candidate[Term]]
) -> tuple[str, tuple[Option, ...]]:
    """Takes off the end what the setting knows, after a comma, and any item after a semicolon."""
    gear: list[Option] = []
    while (last := _LAST_ITEM.search(text)) and (known := _gear(last, call, skills)):
        text = text[: last.start()]
        gear.insert(0, known)
    return text, tuple(gear)


def _gear(last: re.Match[str], call: Call, skills: list[Candidate[Term]]) -> Option | None:
    """A number with no sign is a level, as is a signed one straight after a skill."""
    if known := read_known(last[1], call, Source.ITEM):
        return known
    skill = find(last[1], skills, prefixes=False)
    levels = re.search("[0-9]", MODIFIER.sub("", last[1])) or (skill and not skill.rest[3:])
    return None if levels or last[0][0] == "," else read_lasting(last[1], Source.ITEM, call)


def _in_order(text: str, skills: list[Candidate[Term]]) -> str:
    """Puts "Lola 3 picas" and "Tom 3 2 2 1" in the usual form."""
    name = text.split()[: -len(skills)]
    levels = text.split()[-len(skills) :]
    if name and len(skills) > 1 and all(re.fullmatch("[0-9]", level) for level in levels):
        pairs = (f"{skill.handle} {level}" for skill, level in zip(skills, levels, strict=True))
        return " ".join([*name, *pairs])
    first = _LEVEL_FIRST.search(text)
    if first and not text.rstrip(" .")[-1].isdigit() and _end_of_name(text, skills) > first.start():
        swapped = _LEVEL_FIRST.sub(r"\2 \1", text)
        return swapped if find(first[2], skills, prefixes=False) else text
    return text


def _parse(text: str, skills: list[Candidate[Term]], *, npc: bool) -> Written:
    cut = _end_of_name(text, skills)
    name, rest = text[:cut].strip(" ,;"), _GLUED.sub(" ", text[cut:])
    size = _SIZE.search(name) if npc else None
    if size and not 1 <= int(size[1]) <= limits.GROUP:
        raise Refusal(_("A group has from 1 to {most} characters.", most=limits.GROUP))
    named = tidy_name(name[: size.start()] if size else name)
    written = Written(named, {}, int(size[1]) if size else None, name[:1] in '"“«')
    while rest := rest.lstrip(" ,;\n"):
        so_far = " ".join([name, *(f"{id} {level}" for id, level in written.levels.items())])
        skill, level, rest = _pair(so_far, rest, skills)
        if written.levels.setdefault(skill.id, level) != level:
            raise Refusal(_("{skill} is there twice. Give it one level.", skill=label(skill)))
    return written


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
    strays = list(_STRAY_PAIR.finditer(f"{text[:200]} "))
    if len(strays) > 1:
        return strays[0].end()
    starts = (found.start() for found in _WORD_START.finditer(text[:200]) if text[-1].isdigit())
    return next((n for n in starts if find(text[n:], skills, prefixes=False)), len(text))


def _pair(so_far: str, rest: str, skills: list[Candidate[Term]]) -> tuple[Term, str, str]:
    found = find(rest, skills)
    if found is None or len(found.candidates) > 1:
        word, after = first_word(rest)
        close = [one for one, _after in similar(word, skills)] or skills
        if len(close) > _MOST_SUGGESTED:
            raise Refusal(_("“{text}” is not a skill. Name one, or leave it out.", text=word))
        answers = [(one.label, f"{so_far} {one.handle}{after}") for one in close]
        raise Unsure(_("“{text}” is not a skill. Did you mean…", text=word), answers)
    skill = found.candidates[0].value
    level = _LEVEL.match(found.rest)
    if level is None:
        raise Refusal(_("{skill} needs a level after it, as in “{skill} 2”.", skill=skill.name))
    return skill, level[1].replace("−", "-"), found.rest[level.end() :]
