"""An actor's items: the setting's gear, and chips."""

import re
from collections import Counter
from collections.abc import Sequence

from pbp.api import State, Term, fold
from pbp.rules.deadlands.chips import Colour, worth
from pbp.rules.deadlands.foundry.model import Item
from pbp.rules.deadlands.gear import catalogue_of
from pbp.rules.deadlands.setting import setting_of

_WEAPONS = ("weapon", "firearm", "melee")
_VAGUE = ("colt", "revolver", "pistol", "pistola", "rifle", "fusil")
"""Inside a longer name these do not say which gun it is."""


def chips_among(items: Sequence[Item]) -> Counter[str]:
    """A chip's name may be translated, but what it is worth is not."""

    def colour(item: Item) -> str:
        bounty = str((item.system or item.data).get("bounty"))
        by_worth = (one.value for one in Colour if str(worth(one)) == bounty)
        named = fold(item.name)
        return named if named in (*Colour, "legendary") else next(by_worth, named)

    return Counter(colour(item) for item in items if item.type == "chip")


def gear_among(state: State, items: Sequence[Item]) -> list[str]:
    """Ids for the weapons that are recognised, and names for all else."""
    setting = setting_of(state)
    weapons = [term for term, _option in catalogue_of(setting) if term.id in setting.weapons]
    return [
        _weapon(item.name, weapons) if item.type in _WEAPONS else item.name
        for item in items
        if item.type != "chip" and not item.type.endswith("_deck")
    ]


def _weapon(name: str, weapons: Sequence[Term]) -> str:
    """“Colt Navy .36” is a Navy. In “Bowie knife” the large knife wins, being a knife too."""
    written = _words(name)
    found = {
        term.id: (matched, "".join(map(_words, term.names)))
        for term in weapons
        if (
            matched := [
                w for w in map(_words, term.names) if w in written and w.strip() not in _VAGUE
            ]
        )
    }
    best = [
        id
        for id, (_matched, names) in found.items()
        if all(word in names for matched, _names in found.values() for word in matched)
    ]
    return best[0] if len(best) == 1 else name


def _words(text: str) -> str:
    return f" {' '.join(re.findall('[a-z0-9]+', fold(text)))} "
