"""Wounds and healing by decree, damage from any source, and hazards."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from pbp.api import CHARACTERS, PLAYING, Access, Arg, Call, Refusal, Unsure, command
from pbp.api.provisional import AND, END, after_word, choose, of_words
from pbp.rules.deadlands.anatomy import PLACE_NAMES
from pbp.rules.deadlands.beats import Beat, Subject, narrate
from pbp.rules.deadlands.body.decrees import alive, decree_cure, decree_harm
from pbp.rules.deadlands.body.hazards import LASTING, Endangering, Imperilled, Striking, end_perils
from pbp.rules.deadlands.body.hits import Blow, Hit, area_of
from pbp.rules.deadlands.commands.parts import spelled, take_count, take_word, take_yards
from pbp.rules.deadlands.dice import MOST_DICE, Pool
from pbp.rules.deadlands.fight.attacks import word_yards
from pbp.rules.deadlands.fight.deeds import MOST_YARDS
from pbp.rules.deadlands.fight.fighters import Fighter
from pbp.rules.deadlands.health import AREAS, MAIMED, Peril
from pbp.rules.deadlands.position import COVERED
from pbp.rules.deadlands.rolling import resolve
from pbp.rules.deadlands.sheet import health_of
from pbp.rules.deadlands.vocabulary import PERIL_MANNERS, PERIL_WORDS
from pbp.rules.deadlands.wording import _

_MOST_LEVELS, _MOST_WIND, _MOST_STICKS = 20, 200, 100
_AMOUNT = re.compile(r"(?<![\w.,])([-+−]?)([0-9]+)(?![\w.,])")
_DICE = re.compile(r"([0-9]{0,2})d(4|6|8|10|12|20)(?: ?([-+−]) ?([0-9]{1,3}))?\b", re.IGNORECASE)
_FILLER = _.words("before a place", "levels, level, wounds, wound, of, in, to, the, points")
_STICKS = _.words("unit", "sticks, stick")
_NONLETHAL = _.words("wound", "nonlethal, non-lethal, non lethal")
_AGAIN = _.words("hazard", "again, another round")
_AREAS = {area: PLACE_NAMES[area] for area in AREAS}
_SPOTS = {spot: PLACE_NAMES[spot] for spot in (*COVERED["whole"], "guts")}
_LEVELS = {
    1: _.words("level", "light"),
    2: _.words("level", "heavy"),
    3: _.words("level", "serious"),
    4: _.words("level", "critical"),
    5: _.words("level", "maimed, maiming"),
}
_HARMS = (*AREAS, "wind", "stun", "wake")


def _unfilled(text: str) -> str:
    while (rest := after_word(text.strip(" ,;"), _FILLER)) is not None:
        text = rest
    return text.strip(" ,;")


def _split_amount(text: str) -> tuple[str, str]:
    """The number may come before or after the place."""
    number = _AMOUNT.search(text)
    if number is None and (level := take_word(_unfilled(text), _LEVELS)):
        return str(level[0]), _unfilled(level[1])
    if number is None:
        return "", _unfilled(text)
    return number[0].lstrip("+"), _unfilled(text[: number.start()] + text[number.end() :])


def _place(text: str, amount: str, places: Sequence[str]) -> tuple[str, str]:
    try:
        known = [
            of_words(one, PLACE_NAMES[one]) for one in (*places, *_SPOTS) if one in places or text
        ]
        place, rest = choose(text, list({one.value: one for one in known}.values()), _("Where?"))
    except Unsure as unsure:
        raise unsure.after(f"{amount} ") from None
    return (area_of(place) if place in _SPOTS else place), rest


def _counted(amount: str, place: str) -> int:
    most = _MOST_WIND if place == "wind" else _MOST_LEVELS
    counted = take_count(amount[:9], None, most, 1)
    if counted is None:
        raise Refusal(_("Give a number of levels from 1 to {most}.", most=most))
    return counted[0]


def _read_wound(text: str, call: Call) -> tuple[tuple[int, str], str]:
    amount, text = _split_amount(text)
    place, rest = _place(text, amount, _HARMS)
    if not amount and place not in ("stun", "wake"):
        usual = (1, 2, 3, 5, 10) if place == "wind" else range(1, MAIMED + 1)
        answers = [(str(count), f"{count} {spelled(PLACE_NAMES[place])}") for count in usual]
        raise Unsure(_("How much?"), answers, columns=len(answers))
    return (_counted(amount or "1", place), place), rest


def _read_cure(text: str, call: Call) -> tuple[tuple[int, str], str]:
    """With no number it is all of it, and with no place the worst."""
    amount, text = _split_amount(text)
    place, rest = _place(text, amount, (*_HARMS, "bleeding")) if text else ("", "")
    return (_counted(amount, place) if amount else 0, place), rest


def _read_damage(text: str, call: Call) -> tuple[tuple[Blow, str], str]:
    if not text:
        answers = [(dice, dice) for dice in ("1d6", "2d6", "3d6", "4d6", "3d8", "4d8")]
        raise Unsure(_("Which dice?"), answers, missing=True, typed=True, columns=3)
    dice, flat, spot = _DICE.match(text), None, ""
    if dice and 1 <= int(dice[1] or 1) <= MOST_DICE:
        bonus = int(dice[4] or 0) * (1 if dice[3] == "+" else -1)
        blow, rest = Blow(Pool(int(dice[1] or 1), int(dice[2])), bonus=bonus), text[dice.end() :]
    elif _AMOUNT.match(text) and (flat := take_count(text, None, _MOST_WIND, 1)):
        blow, rest = Blow(Pool(0, 6), bonus=flat[0]), flat[1]
    else:
        raise Refusal(_("Give the damage as up to 20 dice, from d4 to d20: 3d6, or 2d8+2."))
    while word := take_word(_unfilled(rest), {**_SPOTS, "": _NONLETHAL}):
        blow, spot, rest = (
            replace(blow, nonlethal=blow.nonlethal or not word[0]),
            word[0] or spot,
            word[1],
        )
    return (blow, "upper-guts" if spot == "guts" else spot), rest


def _read_peril(text: str, call: Call) -> tuple[Peril, str]:
    """The kinds `again` and `end` are for the hazards that they are already in."""
    lasting = any(health_of(one).perils for one in call[CHARACTERS])
    kinds = {**PERIL_WORDS, **({"again": _AGAIN, "end": END} if lasting or text else {})}
    kind, rest = choose(text, [of_words(*pair) for pair in kinds.items()], _("Which hazard?"))
    peril, manners, far = Peril(kind), PERIL_MANNERS.get(kind, {}), False
    while rest := _unfilled(rest):
        if distance := take_yards(rest) or (
            take_count(rest, None, MOST_YARDS) if kind == "fall" else None
        ):
            peril, rest, far = replace(peril, yards=distance[0]), distance[1], True
        elif kind == "dynamite" and (sticks := take_count(rest, None, _MOST_STICKS, 1)):
            after = after_word(sticks[1], _STICKS)
            peril, rest = replace(peril, amount=sticks[0]), sticks[1] if after is None else after
        elif manner := take_word(rest, manners):
            peril, rest = replace(peril, manner=manner[0]), manner[1]
        elif kind == "fire" and (area := take_word(after_word(rest, AND) or rest, _AREAS)):
            peril, rest = (
                replace(peril, areas=tuple(dict.fromkeys((*peril.areas, area[0])))),
                area[1],
            )
        else:
            return peril, rest
    _doubt(peril, text, far=far or (kind == "dynamite" and not call.guided))
    return peril, ""


def _doubt(peril: Peril, text: str, *, far: bool) -> None:
    if peril.kind in ("fall", "dynamite") and not far:
        usual = (5, 10, 15, 20, 30, 50) if peril.kind == "fall" else (0, 10, 20, 30)
        answers = [(word_yards(yards), f"{text} {yards} yards") for yards in usual]
        raise Unsure(_("How far?"), answers, typed=True, columns=3)
    if peril.kind in ("swimming", "fire") and not peril.manner:
        manners = PERIL_MANNERS[peril.kind].values()
        raise Unsure(_("How bad is it?"), [(one, f"{text} {spelled(one)}") for one in manners])
    if peril.kind == "fire" and peril.manner != "engulfed" and not peril.areas:
        raise Unsure(_("Where?"), [(one, f"{text} {spelled(one)}") for one in _AREAS.values()])


_WOUND = Arg(_("N AREA|Wind|stun"), _read_wound)
_CURE = Arg(_("[N] [AREA|Wind|stun|bleeding]"), _read_cure)
_DAMAGE = Arg(_("DICE [AREA] [nonlethal]"), _read_damage)
_PERIL = Arg(_("HAZARD [DETAILS]|again|end"), _read_peril)


@command(
    _.words("command", "wound"),
    _("Wound characters by decree, with no roll"),
    Access.DIRECTOR,
    CHARACTERS,
    _WOUND,
    example=_("Doc 1 left arm"),
    featured=True,
)
def wound(call: Call) -> None:
    for character in alive(call[CHARACTERS]):
        decree_harm(call.draft, character, *call[_WOUND])


@command(
    _.words("command", "heal"),
    _("Heal some levels by decree, or all of them"),
    Access.DIRECTOR,
    CHARACTERS,
    _CURE,
    example=_("Doc 1 guts"),
    otherwise=_("For first aid, use /treat."),
)
def heal(call: Call) -> None:
    draft, before = call.draft, dict(call.draft.documents)
    for character in call[CHARACTERS]:
        decree_cure(draft, character, *call[_CURE])
    if draft.documents == before:
        raise Refusal(_("{name} has nothing like that to heal.", name=call[CHARACTERS][0].name))


@command(
    _.words("command", "damage"),
    _("Roll damage from a hex, a bite or anything else"),
    Access.DIRECTOR,
    CHARACTERS,
    _DAMAGE,
    example=_("Doc 3d6 left leg"),
    when=PLAYING,
)
def damage(call: Call) -> None:
    blow, spot = call[_DAMAGE]
    resolve(call.draft, *(Hit(one.id, blow, called=spot) for one in alive(call[CHARACTERS])))


@command(
    _.words("command", "hazard"),
    _("Dynamite, a fall, water, smoke, fire or the noose"),
    Access.DIRECTOR,
    CHARACTERS,
    _PERIL,
    example=_("Doc dynamite 4 sticks at 25 yards"),
    when=PLAYING,
)
def hazard(call: Call) -> None:
    draft, peril, cast = call.draft, call[_PERIL], alive(call[CHARACTERS])
    if peril.kind not in ("again", "end"):
        resolve(
            draft, *(Endangering(one.id, peril, bool(draft.find(Fighter, one.id))) for one in cast)
        )
        return
    if not any(health_of(one).perils for one in cast):
        raise Refusal(_("{name} is in no hazard that lasts.", name=cast[0].name))
    for character in (one for one in cast if health_of(one).perils):
        if peril.kind == "end":
            end_perils(draft, character, LASTING)
            narrate(draft, character, Beat.OUT_OF_PERIL)
        for lasting in health_of(character).perils if peril.kind == "again" else ():
            draft.tell(Imperilled(Subject.of(character), lasting, in_a_fight=False))
            resolve(draft, Striking(character.id, lasting))
