"""A setting: every name and number of the rules that a director may want to change."""

import tomllib
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from pbp.api import Name, State

SHIPPED = ("wild-weird-west", "generic")

SkillId = Literal["violence", "social", "general", "mental"]
Percent = Annotated[int, Meta(ge=0, le=100)]
Damage = Annotated[int, Meta(ge=0, le=20)]


class Kind(StrEnum):
    """Of a wound, from the lightest."""

    BLUNT = "blunt"
    LETHAL = "lethal"
    GRUESOME = "gruesome"


class Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Skill(Part, frozen=True):
    name: Name
    icon: str = ""


class Ability(Part, frozen=True):
    name: Name
    aliases: tuple[str, ...] = ()
    brawls_with: SkillId | None = None
    modifier: Annotated[int, Meta(ge=-20, le=20)] = 0
    skill: SkillId | None = None


class Blow(Part, frozen=True):
    damage: Damage
    kind: Literal["blunt", "lethal", "gruesome", "none"]


class Weapon(Blow, frozen=True):
    name: Name
    reach: Literal["close", "ranged"]
    aliases: tuple[str, ...] = ()
    brawl: bool = False
    always_at_hand: bool = False
    catches: bool = False
    point_blank: Blow | None = None


class Ladder(Part, frozen=True):
    lowest: Annotated[int, Meta(ge=-50, le=0)]
    success: tuple[Percent, ...]
    at_least_partial: tuple[Percent, ...]


class Creation(Part, frozen=True):
    points: Annotated[int, Meta(ge=0, le=20)]
    most_in_one_skill: Annotated[int, Meta(ge=0, le=5)]


class Levels(Part, frozen=True):
    names: Annotated[tuple[Name, ...], Meta(min_length=6, max_length=6)]


class Setting(Part, frozen=True):
    name: Name
    skills: dict[SkillId, Skill]
    abilities: dict[str, Ability]
    weapons: dict[str, Weapon]
    ladder: Ladder
    creation: Creation
    levels: Levels
    activities: dict[SkillId, tuple[str, ...]]


def source(id: str) -> str:
    """A shipped setting is its own names, followed by the part that they all share."""
    folder = files("pbp.rules.four_suits") / "settings"
    return "".join((folder / f"{name}.toml").read_text("utf-8") for name in (id, "common"))


@cache
def shipped(id: str) -> Setting:
    return msgspec.convert(tomllib.loads(source(id)), Setting)


def setting_of(state: State) -> Setting:
    return shipped(state.game.setting)
