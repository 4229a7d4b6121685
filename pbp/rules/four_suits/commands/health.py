"""Wounding and healing by decree, and first aid."""

import re

from pbp.api import (
    CHARACTER,
    CHARACTERS,
    PLAYING,
    Access,
    Arg,
    Call,
    Character,
    Refusal,
    Unsure,
    command,
    listed,
    start_flow,
)
from pbp.api.provisional import (
    BY,
    Together,
    after_word,
    ensure_plays,
    handle,
    keyword,
    numbered,
    played_by,
    read_character,
)
from pbp.rules.four_suits import wounds
from pbp.rules.four_suits.commands.actors import ensure_due
from pbp.rules.four_suits.health import LEVELS, Fate
from pbp.rules.four_suits.setting import Kind
from pbp.rules.four_suits.sheet import health_of
from pbp.rules.four_suits.wording import _

_MOST_LEVELS = 20
_UNIT = _.words("unit", "levels, level, of")
_KIND = keyword(
    _("What kind of wound?"),
    {
        Kind.BLUNT: _.words("wound", "blunt, non-lethal, nonlethal, non lethal"),
        Kind.LETHAL: _.words("wound", "lethal"),
        Kind.GRUESOME: _.words("wound", "gruesome"),
    },
)


def _read_levels(text: str, call: Call) -> tuple[int, str]:
    """The number may also come after the kind."""
    number = re.search(r"(?<!\w)([-+−]?\d[\d.,]*)", text)
    if number is None:
        answers = [(str(levels), f"{levels} {text}") for levels in range(1, LEVELS + 1)]
        names = listed(one.name for one in call[CHARACTERS])
        question = _("How many levels for {names}?", names=names)
        raise Unsure(
            question, answers, missing=not text, columns=LEVELS, discreet=call[CHARACTERS][0].hidden
        )
    if number[1].strip("+,") not in map(str, range(1, _MOST_LEVELS + 1)):
        raise Refusal(_("Give a number of levels from 1 to {most}.", most=_MOST_LEVELS))
    rest = (text[: number.start()] + text[number.end() :]).strip(" ;,")
    while (after := after_word(rest, _UNIT)) is not None:
        rest = after
    return int(number[1].strip("+,")), rest


def _read_levels_to_heal(text: str, call: Call) -> tuple[int, str]:
    return _read_levels(text, call) if text or call.guided else (LEVELS, "")


def _read_patient(text: str, call: Call) -> tuple[Character, str]:
    if text:
        return read_character(text, call)
    hurt = [
        one
        for one in call.draft.all(Character)
        if not one.hidden and not all(wound.treated for wound in health_of(one).wounds)
    ]
    if not hurt:
        raise Refusal(_("Nobody has an untreated wound."))
    answers = [(one.name, handle(one)) for one in hurt]
    raise Unsure(_("Who is to be treated?"), answers, missing=True)


def _read_healer(text: str, call: Call) -> tuple[Character, str]:
    named, own = after_word(text, BY) or text, played_by(call.draft, call.member)
    if named:
        return read_character(named, call)
    able = [
        one for one in own or call.draft.all(Character) if health_of(one).can_act and not one.hidden
    ]
    if len(own) == 1 or (own and len(able) == 1):
        return (able or own)[0], ""
    raise Unsure(
        _("Who does the treating?"), [(one.name, handle(one)) for one in able], typed=not able
    )


_LEVELS = Arg("N", _read_levels)
_LEVELS_TO_HEAL = Arg("[N]", _read_levels_to_heal)
_PATIENT = Arg(_("WHO"), _read_patient)
_HEALER = Arg(_("[by WHO]"), _read_healer)


@command(
    _.words("command", "wound"),
    _("Wound characters by decree, with no roll"),
    Access.DIRECTOR,
    CHARACTERS,
    _LEVELS,
    _KIND,
    example=_("Jane 1 lethal"),
    featured=True,
)
def wound(call: Call) -> None:
    living = [one for one in call[CHARACTERS] if health_of(one).fate is Fate.ALIVE]
    if not living:
        raise Refusal(
            _("{name} is past wounding. /heal brings them back.", name=call[CHARACTERS][0].name)
        )
    for character in living:
        wounds.hurt(call.draft, character, call[_LEVELS], call[_KIND])


@command(
    _.words("command", "heal"),
    _("Heal some levels by decree, or all of them"),
    Access.DIRECTOR,
    CHARACTERS,
    _LEVELS_TO_HEAL,
    example=_("Jane 1"),
    otherwise=_("For first aid, use /treat."),
)
def heal(call: Call) -> None:
    hurt = [character for character in call[CHARACTERS] if health_of(character).lost]
    if not hurt:
        raise Refusal(_("{name} is not wounded.", name=call[CHARACTERS][0].name))
    for character in hurt:
        wounds.heal(call.draft, character, call[_LEVELS_TO_HEAL])


@command(
    _.words("command", "wake"),
    _("Bring an unconscious character round"),
    Access.DIRECTOR,
    CHARACTER,
)
def wake(call: Call) -> None:
    health = health_of(call[CHARACTER])
    if health.can_act or health.fate is Fate.DEAD:
        raise Refusal(_("{name} is not unconscious. See /heal.", name=call[CHARACTER].name))
    wounds.heal(call.draft, call[CHARACTER], 1)


@command(
    _.words("command", "treat"),
    _("Give first aid, so that wounds do not get worse"),
    Access.MEMBER,
    _PATIENT,
    _HEALER,
    example=_("Jane"),
    when=PLAYING,
    featured=True,
)
def treat(call: Call) -> None:
    ensure_plays(call, call[_HEALER])
    checks = numbered(call.draft, [wounds.treatment(call.draft, call[_HEALER], call[_PATIENT])])
    ensure_due(call, call[_HEALER])
    start_flow(call.draft, Together(checks))
