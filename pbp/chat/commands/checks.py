"""Asking for checks."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbp.chat.args.basic import after_word, of_term
from pbp.chat.args.cast import CHARACTER, quoted_characters, read_character, read_characters
from pbp.chat.args.checks import (
    CIRCUMSTANCES,
    DIFFICULTY,
    SKILL,
    Skill,
    read_skill,
    reason_for,
)
from pbp.chat.command import PLAYING, Access, Arg, Call, Unsure, command
from pbp.chat.matching import find
from pbp.game import flows
from pbp.game.characters import Character
from pbp.game.checks.check import Check
from pbp.game.checks.flow import Checking, check_number
from pbp.game.checks.group import Together
from pbp.game.text import Refusal, _

_VERSUS = _.words("opposed", "vs, vs., versus, against")


@dataclass(frozen=True)
class Cast:
    characters: Sequence[Character]
    opposed: bool = False


def _read_cast(text: str, call: Call) -> tuple[Cast, str]:
    characters, rest = quoted_characters(text, call) or read_characters(text, call)
    after = after_word(rest, _VERSUS)
    if after is None or len(characters) > 1:
        return Cast(characters), rest
    try:
        rival, rest = read_character(after, call)
    except Unsure as unsure:
        raise unsure.after(text[: len(text) - len(after)]) from None
    return Cast([*characters, rival], opposed=True), rest


def _read_rival(text: str, call: Call) -> tuple[Character, str]:
    return read_character(after_word(text, _VERSUS) or text.lstrip(",; "), call)


def _read_own_skill(text: str, call: Call) -> tuple[Skill | None, str]:
    """The first side's skill, which is left out when both roll the same."""
    skipped = after_word(text, _VERSUS) is not None or text.startswith(",")
    return (None, text) if skipped else read_skill(text, call)


def _read_rival_skill(text: str, call: Call) -> tuple[Skill, str]:
    skills = [of_term(term) for term in call.draft.rules.skills(call.draft)]
    own = call[_OWN_SKILL]
    if own and not call.invocation.guided and not find(text, skills, prefixes=False):
        return own, text
    return read_skill(text, call)


_CAST = Arg(_("WHO"), _read_cast)
_OWN_SKILL = Arg(_("SKILL"), _read_own_skill)
_RIVAL = Arg(_("vs WHO"), _read_rival)
_RIVAL_SKILL = Arg(_("[SKILL]"), _read_rival_skill)


@command(
    _.words("command", "check"),
    _("Ask for a check"),
    Access.DIRECTOR,
    _CAST,
    SKILL,
    DIFFICULTY,
    CIRCUMSTANCES,
    example=_("Jane climb hard Up the cliff; +1 Rope; -1 Rain"),
    when=PLAYING,
    featured=True,
)
def check(call: Call) -> None:
    sides = [(character, call[SKILL]) for character in call[_CAST].characters]
    _ask(call, sides, call[DIFFICULTY], opposed=call[_CAST].opposed)


@command(
    _.words("command", "secret"),
    _("Make a check that only you see"),
    Access.DIRECTOR,
    *check.args,
    example=_("all notice The ambush"),
    when=PLAYING,
    featured=True,
    secret=True,
)
def secret(call: Call) -> None:
    sides = [(character, call[SKILL]) for character in call[_CAST].characters]
    _ask(call, sides, call[DIFFICULTY], opposed=call[_CAST].opposed, secret=True)


@command(
    _.words("command", "opposed"),
    _("Ask for an opposed check"),
    Access.DIRECTOR,
    CHARACTER,
    _OWN_SKILL,
    _RIVAL,
    _RIVAL_SKILL,
    CIRCUMSTANCES,
    example=_("Jane lie vs Sheriff notice"),
    when=PLAYING,
)
def opposed(call: Call) -> None:
    second = (call[_RIVAL], call[_RIVAL_SKILL])
    sides = [(call[CHARACTER], call[_OWN_SKILL] or second[1]), second]
    _ask(call, sides, call.draft.rules.usual_difficulty(call.draft), opposed=True)


def _ask(
    call: Call,
    sides: Sequence[tuple[Character, Skill]],
    difficulty: str,
    *,
    opposed: bool,
    secret: bool = False,
) -> None:
    """In an opposed check, the options given with it belong to the side named first."""
    if opposed and sides[0][0] == sides[1][0]:
        raise Refusal(_("An opposed check needs two different characters."))
    draft, given = call.draft, call[CIRCUMSTANCES]
    checks = tuple(
        Check(
            check_number(draft, secret=secret),
            character.id,
            skill.id,
            difficulty,
            reason_for(skill, given.reason),
            () if opposed and position else given.options,
            against=sides[1 - position][0].id if opposed else None,
        )
        for position, (character, skill) in enumerate(sides)
    )
    flows.start(draft, Together(checks, opposed) if len(checks) > 1 else Checking(checks[0]))
