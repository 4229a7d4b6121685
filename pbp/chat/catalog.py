"""Everything that can be typed and shown in a game: the core's, and its rule system's."""

from collections.abc import Iterable, Iterator
from types import ModuleType

from pbp.chat.command import Command
from pbp.chat.commands import (
    absence,
    answers,
    characters,
    checks,
    clock,
    crossing,
    dice,
    fairness,
    games,
    guide,
    memory,
    narration,
    pending,
    perks,
    personal,
    privacy,
    seats,
    settings,
    sheet_files,
    stats,
    waiting,
)
from pbp.chat.system import RuleSystem

_MODULES: tuple[ModuleType, ...] = (
    checks,
    pending,
    characters,
    sheet_files,
    dice,
    narration,
    memory,
    perks,
    answers,
    waiting,
    absence,
    clock,
    stats,
    settings,
    personal,
    games,
    seats,
    fairness,
    crossing,
    privacy,
    guide,
)


def commands(systems: Iterable[RuleSystem]) -> list[Command]:
    """In the order that help and menus list them. Of two with one name, the first counts."""
    return [*_CORE, *(declared for system in systems for declared in system.commands)]


def commands_in(module: ModuleType) -> Iterator[Command]:
    """So that declaring a command in a module is all that it takes to add one."""
    return (value for value in vars(module).values() if isinstance(value, Command))


_CORE = [declared for module in _MODULES for declared in commands_in(module)]
