"""Checks asked for together: a group's, or two opposed. Each rolls as soon as it is ready."""

from pbp.game.checks.check import Check
from pbp.game.checks.flow import Checking, CheckRolled
from pbp.game.draft import Draft
from pbp.game.flows import Done, Flow, Results, Wait
from pbp.game.records import Fact


class GroupRolled(Fact, frozen=True, tag="check.group-rolled/1"):
    rolls: tuple[CheckRolled, ...]


class ContestSettled(Fact, frozen=True, tag="check.contest-settled/1"):
    rolls: tuple[CheckRolled, ...]
    winner: int | None
    """A position in `rolls`, or None for a tie."""


class Together(Flow, frozen=True, tag="check.together/1"):
    """Ends with the fact that sums the rolls up, or None if fewer than two were made."""

    checks: tuple[Check, ...]
    opposed: bool = False

    def step(self, draft: Draft, results: Results) -> Wait | Done:
        if not results:
            return Wait(self, {check.label: Checking(check) for check in self.checks})
        ended = (results[check.label] for check in self.checks)
        rolls = tuple(rolled for rolled in ended if isinstance(rolled, CheckRolled))
        if len(rolls) < 2:
            return Done()
        summary: Fact = GroupRolled(rolls)
        if self.opposed:
            summary = ContestSettled(rolls, draft.rules.winner(rolls[0].roll, rolls[1].roll))
        draft.tell(summary)
        return Done(summary)
