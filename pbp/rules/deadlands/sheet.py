"""A character's traits and aptitudes, and the dice that they give."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from pbp.api import Character, Phrase, Record, Refusal, Term, as_name
from pbp.rules.deadlands.dice import MOST_DICE, Pool, read_pool
from pbp.rules.deadlands.skills import APTITUDES, TRAIT_OF, TRAITS, aptitude_of
from pbp.rules.deadlands.wording import _

GRIT = Term("grit", as_name(_("Grit")))
SIZE = Term("size", as_name(_("Size")))

FREE = {"climbin": 1, "search": 1, "sneak": 1, "area": 2, "language": 2}
_OF_ANY_EXTRA = {"shootin": 2, "fightin": 2, "dodge": 2, "guts": 2}
_USUAL_TRAIT = Pool(2, 6)
_UNTRAINED, _RELATED = -4, -2
_HIGHEST_GRIT, _LARGEST = 5, 100


class Sheet(Record, frozen=True, tag="deadlands.sheet/1"):
    traits: dict[str, Pool] = {}
    aptitudes: dict[str, int] = {}
    grit: int = 0
    size: int = 6
    bounty: int = 0
    chips: tuple[str, ...] = ()
    allowance: int = 0
    """Keeps what bounty has bought from adding to, or using up, the points of creation."""

    def trait(self, id: str) -> Pool:
        return self.traits.get(id, _USUAL_TRAIT)

    @property
    def pace(self) -> int:
        return self.trait("nimbleness").sides

    @property
    def wind(self) -> int:
        return self.trait("vigor").sides + self.trait("spirit").sides

    @property
    def points(self) -> int:
        """What a new character has to spend on aptitudes."""
        sides = (self.trait(id).sides for id in ("cognition", "knowledge", "smarts"))
        return sum(sides) + self.allowance

    @property
    def points_spent(self) -> int:
        return sum(max(level - FREE.get(id, 0), 0) for id, level in self.aptitudes.items())

    def kin(self, id: str) -> dict[str, int]:
        """Their levels in this aptitude and in any of its concentrations."""
        return {k: n for k, n in self.aptitudes.items() if aptitude_of(k) == aptitude_of(id)}


class Knack(NamedTuple):
    pool: Pool
    modifiers: tuple[tuple[Phrase, int], ...] = ()


def sheet_of(character: Character) -> Sheet:
    assert isinstance(character.sheet, Sheet)
    return character.sheet


def knack(sheet: Sheet, skill: str) -> Knack:
    """An aptitude with no concentration covers them all, and asking for none takes the best."""
    if skill in TRAITS:
        return Knack(sheet.trait(skill))
    sides, kin = sheet.trait(TRAIT_OF[skill]).sides, sheet.kin(skill)
    grit = ((GRIT.name, sheet.grit),) if skill == "guts" and sheet.grit else ()
    covering = [
        n for id, n in kin.items() if skill in (id, aptitude_of(id)) or id == aptitude_of(id)
    ]
    if covering:
        return Knack(Pool(max(covering), sides), grit)
    if kin:
        return Knack(Pool(max(kin.values()), sides), ((_("Related concentration"), _RELATED),))
    pistol = max(sheet.aptitudes.get(id, 0) for id in ("shootin", "shootin-pistol"))
    if skill == "fannin" and pistol:
        return Knack(Pool(pistol, sides), ((_("Fanning without the aptitude"), _RELATED),))
    return Knack(Pool(1, sides), ((_("Untrained"), _UNTRAINED), *grit))


def new_sheet(typed: Mapping[str, str], *, npc: bool) -> Sheet:
    stated = {aptitude_of(id) for id in typed}
    extra = {id: level for id, level in _OF_ANY_EXTRA.items() if npc and id not in stated}
    return with_levels(Sheet(aptitudes={**FREE, **extra}), typed)


def with_levels(sheet: Sheet, typed: Mapping[str, str]) -> Sheet:
    traits = {id: read_pool(level) for id, level in typed.items() if id in TRAITS}
    levels = {
        id: _number(APTITUDES[id], n, 0, MOST_DICE) for id, n in typed.items() if id in APTITUDES
    }
    aptitudes = {id: level for id, level in {**sheet.aptitudes, **levels}.items() if level}
    return replace(
        sheet,
        traits={**sheet.traits, **traits},
        aptitudes=aptitudes,
        grit=_number(GRIT, typed.get(GRIT.id, str(sheet.grit)), 0, _HIGHEST_GRIT),
        size=_number(SIZE, typed.get(SIZE.id, str(sheet.size)), 1, _LARGEST),
    )


def _number(term: Term, typed: str, least: int, most: int) -> int:
    if typed not in map(str, range(least, most + 1)):
        raise Refusal(
            _(
                "{skill} takes a number from {least} to {most}, not “{text}”.",
                skill=term.name,
                least=least,
                most=most,
                text=typed[:20],
            )
        )
    return int(typed)
