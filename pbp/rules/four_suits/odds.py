"""The ladder: from a margin to chances, and from a d100 to an outcome."""

from enum import StrEnum
from typing import NamedTuple

from pbp.api import Roll
from pbp.rules.four_suits.setting import Ladder
from pbp.rules.four_suits.terms import DIFFICULTIES


class Outcome(StrEnum):
    """From the worst."""

    FAILURE = "failure"
    PARTIAL = "partial"
    SUCCESS = "success"


class Odds(NamedTuple):
    """The highest d100 that gives each."""

    success: int
    at_least_partial: int

    def judge(self, die: int) -> Roll:
        """Between equal outcomes, the greater distance below the success threshold ranks higher."""
        rank = (die <= self.at_least_partial) + (die <= self.success)
        return Roll(list(Outcome)[rank].value, (die,), (rank, self.success - die))


def odds(ladder: Ladder, level: int, modifier: int, difficulty: str) -> Odds:
    """Everything is added up first, and only then held within the ladder."""
    margin = level + modifier - [term.id for term in DIFFICULTIES].index(difficulty)
    rung = min(max(margin - ladder.lowest, 0), len(ladder.success) - 1)
    return Odds(ladder.success[rung], ladder.at_least_partial[rung])
