"""Four Suits: four skills, one ladder of odds, and a d100."""

from pbp.rules.four_suits.system import FourSuits

__all__ = ["FourSuits"]
