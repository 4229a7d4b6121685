"""Health as the Marshal says it is, with no roll."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from pbp.api import Character, Draft, Refusal, story_time
from pbp.rules.deadlands.beats import Beat, narrate
from pbp.rules.deadlands.body.healing import staunch, wake
from pbp.rules.deadlands.body.hits import area_of
from pbp.rules.deadlands.body.wind import add_wounds, change_wind, lower_wound, revive
from pbp.rules.deadlands.health import AREAS, MAIMED, VITALS, Fate, Health
from pbp.rules.deadlands.setting import Area, setting_of
from pbp.rules.deadlands.sheet import health_of, set_health
from pbp.rules.deadlands.wording import _


def alive(characters: Sequence[Character]) -> list[Character]:
    found = [one for one in characters if health_of(one).fate is Fate.ALIVE]
    if not found:
        raise Refusal(
            _("{name} is past wounding. /heal brings them back.", name=characters[0].name)
        )
    return found


def decree_harm(draft: Draft, character: Character, amount: int, place: str) -> None:
    """For unconsciousness, the amount is in hours."""
    health, now = health_of(character), story_time(draft)
    if place == "wind":
        change_wind(draft, character, -amount)
    elif place == "stun":
        set_health(draft, character, replace(health, stunned=True, resting_since=now))
        narrate(draft, character, Beat.STUNNED)
    elif place == "wake":
        set_health(
            draft, character, replace(health, unconscious_until=now + timedelta(hours=amount))
        )
        narrate(draft, character, Beat.KNOCKED_OUT, amount)
    elif place in health.lost_limbs:
        raise Refusal(_("{name} has lost that limb. Name another area.", name=character.name))
    else:
        add_wounds(draft, character, [area_of(place)] * amount)


def decree_cure(draft: Draft, character: Character, amount: int, place: str) -> None:
    """An amount of 0 is all of it. Healing a wound brings back the dead, and a lost limb."""
    health = health_of(character)
    if not amount and not place:
        if replace(health, resting_since=timedelta()) != Health():
            set_health(draft, character, Health())
            narrate(draft, character, Beat.HEALED)
    elif place == "wind":
        change_wind(draft, character, amount or health.wind_lost)
    elif place == "stun" and health.stunned:
        set_health(draft, character, replace(health, stunned=False))
        narrate(draft, character, Beat.RECOVERS)
    elif place == "wake" and health.unconscious_until is not None:
        wake(draft, character)
    elif place == "bleeding" and health.bleeding(setting_of(draft).wounds):
        staunch(draft, character, AREAS)
    elif not place or place in AREAS:
        _lower(draft, character, amount or MAIMED, place)


def _lower(draft: Draft, character: Character, levels: int, place: str) -> None:
    """A level at a time, from wherever is worst."""
    health = health_of(character)
    left = Counter({area: n for area, n in health.wounds.items() if place in ("", area)})
    healed = Counter[Area]()
    for _each in range(min(levels, left.total())):
        worst = max(left, key=lambda area: (left[area], area in VITALS))
        left[worst], healed[worst] = left[worst] - 1, healed[worst] + 1
    lost = tuple(area for area in health.lost_limbs if area not in healed and area != place)
    set_health(draft, character, replace(health, lost_limbs=lost))
    for area in (area for area in AREAS if area in healed or area == place in health.lost_limbs):
        lower_wound(draft, character, area, healed[area])
    if health.fate is not Fate.ALIVE:
        revive(draft, character)
