"""Every command of a game: the core's, and its rule system's."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from types import ModuleType

from pbp.chat.command import Command
from pbp.chat.commands import (
    absence,
    answers,
    characters,
    checks,
    clock,
    dice,
    export,
    fairness,
    games,
    guide,
    narration,
    notes,
    pending,
    perks,
    personal,
    platforms,
    privacy,
    recap,
    search,
    seats,
    settings,
    sheet_files,
    stats,
    undo,
    waiting,
)
from pbp.chat.rule_system import RuleSystem

_MODULES: tuple[ModuleType, ...] = (
    checks,
    pending,
    characters,
    sheet_files,
    dice,
    narration,
    notes,
    recap,
    search,
    export,
    perks,
    answers,
    waiting,
    absence,
    clock,
    stats,
    settings,
    personal,
    games,
    undo,
    seats,
    fairness,
    platforms,
    privacy,
    guide,
)


def commands(systems: Iterable[RuleSystem]) -> Sequence[Command]:
    """In the order that help and menus list them. Of two with one name, the first counts."""
    return _commands(tuple(systems))


@cache
def _commands(systems: tuple[RuleSystem, ...]) -> Sequence[Command]:
    """In its own games a rule system keeps its names, even one that the core takes later."""
    theirs = [declared for system in systems for declared in system.commands]
    taken = {name for declared in theirs for name in declared.spellings if len(systems) == 1}
    return (*(one for one in _CORE if taken.isdisjoint(one.spellings)), *theirs)


def commands_in(module: ModuleType) -> Iterator[Command]:
    """So that declaring a command in a module is all that it takes to add one."""
    return (value for value in vars(module).values() if isinstance(value, Command))


_CORE = [declared for module in _MODULES for declared in commands_in(module)]
