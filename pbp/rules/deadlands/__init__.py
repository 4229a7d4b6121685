"""Deadlands Classic, with house rules. Unofficial: the game is Pinnacle Entertainment Group's."""

from pbp.rules.deadlands.system import Deadlands

__all__ = ["Deadlands"]
