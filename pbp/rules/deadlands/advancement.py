"""What bounty points buy."""

from typing import NamedTuple

from msgspec.structs import replace

from pbp.api import Character, Draft, Fact, Name, Refusal, update_sheet
from pbp.rules.deadlands.dice import MOST_DICE, SIDES, Pool
from pbp.rules.deadlands.sheet import Sheet, knack, sheet_of, skill_term
from pbp.rules.deadlands.skills import TRAITS, aptitude_of
from pbp.rules.deadlands.wording import _

_EXPERT, _CONCENTRATION = 6, 3


class Step(NamedTuple):
    cost: int
    sheet: Sheet


class Advanced(Fact, frozen=True, tag="deadlands.advanced/1"):
    name: str
    skill: Name
    pool: Pool
    cost: int
    left: int


class BountyChanged(Fact, frozen=True, tag="deadlands.bounty-changed/1"):
    name: str
    bounty: int


def steps(sheet: Sheet, skill: str) -> dict[str, Step]:
    """The ways to improve a skill: by its `level` and, for a trait, by its `die`."""
    if skill in TRAITS:
        dice, sides = sheet.trait(skill)
        better = {"level": (2 * (dice + 1), Pool(dice + 1, sides))} if dice < MOST_DICE else {}
        if sides < SIDES[-1]:
            better["die"] = (3 * (sides + 2), Pool(dice, sides + 2))
        return {
            way: Step(cost, replace(sheet, traits={**sheet.traits, skill: pool}))
            for way, (cost, pool) in better.items()
        }
    kin = sheet.kin(skill)
    level = max(kin.values(), default=0)
    if kin and not {skill, aptitude_of(skill)} & set(kin) and skill != aptitude_of(skill):
        cost, raised = _CONCENTRATION, {skill: level}
    elif level < MOST_DICE:
        cost = (level + 1) * (2 if level + 1 >= _EXPERT else 1)
        raised = {id: held + 1 for id, held in kin.items()} or {skill: 1}
    else:
        return {}
    return {"level": Step(cost, replace(sheet, aptitudes={**sheet.aptitudes, **raised}))}


def advance(draft: Draft, character: Character, skill: str, way: str) -> None:
    step, bounty = steps(sheet_of(character), skill)[way], sheet_of(character).bounty
    if step.cost > bounty:
        raise Refusal(
            _(
                "That costs {cost} bounty points, and {name} has {bounty}. "
                "Chips can be cashed with /cash.",
                cost=step.cost,
                name=character.name,
                bounty=bounty,
            )
        )
    old, new = sheet_of(character), step.sheet
    allowance = old.points_adjustment + old.points_left - new.points_left
    update_sheet(
        draft, character, replace(new, bounty=bounty - step.cost, points_adjustment=allowance)
    )
    skill = skill if skill in (*TRAITS, *new.aptitudes) else aptitude_of(skill)
    name, pool = skill_term(new, skill).name, knack(new, skill).pool
    draft.tell(Advanced(character.name, name, pool, step.cost, bounty - step.cost))


def add_bounty(draft: Draft, character: Character, points: int) -> None:
    sheet = sheet_of(character)
    update_sheet(draft, character, replace(sheet, bounty=max(sheet.bounty + points, 0)))
    draft.tell(BountyChanged(character.name, max(sheet.bounty + points, 0)))
