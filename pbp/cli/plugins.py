"""Finds the installed rule systems and adapters."""

from collections.abc import Mapping
from importlib.metadata import entry_points

from pbp.api import Adapter, RuleSystem

DEFAULT_SYSTEM = "four-suits"


def rule_systems() -> dict[str, RuleSystem]:
    points = sorted(
        entry_points(group="pbp.rules"), key=lambda p: (p.name != DEFAULT_SYSTEM, p.name)
    )
    systems: list[RuleSystem] = [point.load()() for point in points]
    return {system.term.id: system for system in systems}


def adapters(settings: Mapping[str, str]) -> list[Adapter]:
    """Those that the settings ask for."""
    configured = (point.load().configure(settings) for point in entry_points(group="pbp.adapters"))
    return [adapter for adapter in configured if adapter is not None]
