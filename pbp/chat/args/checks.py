"""The arguments of a check: its skill, difficulty, reason and options, and an open one's number."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pbp.chat.args.basic import bracketed, of_term, only, unknown
from pbp.chat.args.options import has_modifier, read_option
from pbp.chat.command import Arg, Call, Unsure
from pbp.chat.matching import find, first_word, similar
from pbp.game import limits
from pbp.game.checks.check import Check
from pbp.game.checks.flow import prompt_of
from pbp.game.flows import Prompt, may_answer
from pbp.game.options import Option, Source
from pbp.game.text import Phrase, Refusal, _
from pbp.game.words import fold

_QUOTE_LENGTH = 140
_NUMBER = re.compile(r"#?(s?)([0-9]{1,9})(?![^\s;:,])[;:,]?", re.IGNORECASE)
_SEPARATOR = re.compile(r";|\n(?=\s*[-+−–]\s?\d)")


@dataclass(frozen=True)
class Skill:
    id: str
    activity: str = ""
    """The word that led to it, if that was not its name."""


@dataclass(frozen=True)
class Circumstances:
    reason: str
    options: tuple[Option, ...]


def read_skill(text: str, call: Call) -> tuple[Skill, str]:
    text = text.lstrip(":, ")
    skills = [of_term(term) for term in call.draft.rules.skills(call.draft)]
    found = find(text, skills, prefixes=len(first_word(text)[0]) > 2)
    if found is None:
        levels = [of_term(term) for term in call.draft.rules.difficulties(call.draft)]
        if similar(text, skills) or not (word := first_word(text)[0]):
            raise unknown(text, skills, _("Which skill?"))
        # Whatever it is, it is kept: a difficulty, or an activity that then serves as the reason.
        known = find(text, levels, prefixes=False)
        question = _("Which skill?") if known else _("Which skill is “{text}”?", text=word)
        raise Unsure(question, [(one.label, f"{one.handle} {text}") for one in skills])
    term = only(found)
    activity = fold(found.head) in map(fold, term.hints)
    return Skill(term.id, found.head if activity else ""), found.rest


def read_difficulty(text: str, call: Call) -> tuple[str, str]:
    rules, text = call.draft.rules, text.lstrip(", ")
    levels = [of_term(term) for term in rules.difficulties(call.draft)]
    if found := find(text, levels, prefixes=False):
        return only(found).id, found.rest
    word, rest = first_word(text)
    if term := rules.difficulty(call.draft, word):
        return term.id, rest
    if call.invocation.guided and not word:
        raise unknown(text, levels, _("How hard is it?"))
    usual = rules.usual_difficulty(call.draft)
    if word.islower() and (close := similar(text, levels, 0.85, by_word=False)):
        answers = [(one.label, one.handle + after) for one, after in close[:1]]
        answers.append((_("No, that is the reason"), f"{usual} {text}"))
        raise Unsure(_("Is “{text}” a difficulty?", text=word), answers)
    return usual, text


def read_circumstances(text: str, call: Call) -> tuple[Circumstances, str]:
    """A semicolon starts an option only where a modifier follows, so prose may have its own."""
    reason, *pieces = _SEPARATOR.split(text.lstrip(":,. "))
    if re.match(r"[-+−–][0-9]{1,2}!?\s", reason):
        reason, pieces = "", [reason, *pieces]
    options: list[Option] = []
    for piece in filter(str.strip, pieces):
        if has_modifier(piece):
            options.append(read_option(piece.strip(), Source.SITUATION))
        elif not options:
            reason += f";{piece}"
        else:
            raise Refusal(
                _(
                    "“{text}” needs a modifier, as in “+1 {text}”.",
                    text=piece.strip()[: limits.NAME],
                )
            )
    reason = limits.within(reason.strip("; \n"), limits.REASON) or _excerpt(call.invocation.quote)
    return Circumstances(reason, tuple(options)), ""


def reason_for(skill: Skill, reason: str) -> str:
    """An activity reads on into the reason: "Climb the wall"."""
    if reason[:1].isupper() or not skill.activity:
        return reason
    return f"{skill.activity.capitalize()} {reason}".strip()


def _excerpt(quote: str) -> str:
    quote = " ".join(quote.split())
    return quote if len(quote) <= _QUOTE_LENGTH else f"{quote[:_QUOTE_LENGTH].rstrip()}…"


def open_check(fits: Callable[[Prompt], bool], none: Phrase, *, sure: bool = True) -> Arg[Check]:
    """An open check that the sender may answer. If `sure`, the only one need not be named."""

    def read(text: str, call: Call) -> tuple[Check, str]:
        draft = call.draft
        if number := _NUMBER.match(text):
            check = draft.find(Check, int(number[2]) * (-1 if number[1] else 1))
            if check is None or (check.secret and not call.directs):
                raise Refusal(
                    _("There is no open check {label}. See /pending.", label=number[0].upper())
                )
            if not may_answer(draft, prompt_of(draft, check), call.member):
                raise Refusal(_("{label} is waiting for someone else.", label=check.label))
            if not fits(prompt_of(draft, check)):
                raise Refusal(none)
            return check, text[number.end() :]
        prompts = [(check, prompt_of(draft, check)) for check in draft.all(Check)]
        checks = [
            check
            for check, prompt in prompts
            if fits(prompt) and may_answer(draft, prompt, call.member)
            if call.private or not check.secret
        ]
        if not checks:
            raise Refusal(none)
        if len(checks) == 1 and sure:
            return checks[0], text
        answers = [(_title(check, call), f"{check.label} {text}") for check in checks]
        raise Unsure(_("Which check?"), answers)

    return Arg(_("[#N]"), read)


def _title(check: Check, call: Call) -> str:
    return f"{check.label} {call.scene.character(check.character).name}"


SKILL = Arg(_("SKILL"), read_skill)
DIFFICULTY = Arg(bracketed(_("DIFFICULTY")), read_difficulty)
CIRCUMSTANCES = Arg(_("[REASON][; ±N NAME]…"), read_circumstances)
