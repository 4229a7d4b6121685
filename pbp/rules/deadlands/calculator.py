"""`pbp odds deadlands`."""

from argparse import ArgumentParser, Namespace
from fractions import Fraction

from pbp.api import Refusal, Term, as_name, plain
from pbp.rules.deadlands.dice import Outcome, odds, read_pool
from pbp.rules.deadlands.wording import _

_FURTHEST = 1000
_OUTCOMES = {
    Outcome.BUST: _("Bust"),
    Outcome.FAILURE: _("Failure"),
    Outcome.SUCCESS: _("Success"),
    Outcome.RAISE: _("One raise"),
    Outcome.TWO_RAISES: _("Two raises or more"),
}


def declare(parser: ArgumentParser, language: str) -> None:
    parser.add_argument("dice", help=plain(_("the pool, such as 3d8"), language))
    parser.add_argument("--tn", type=int, default=5, help=plain(_("the target number"), language))
    parser.add_argument(
        "--modifier",
        type=int,
        action="append",
        default=[],
        help=plain(_("added to the total"), language),
    )


def calculate(arguments: Namespace) -> list[tuple[Term, Fraction]]:
    modifier = sum(arguments.modifier)
    if max(abs(arguments.tn), abs(modifier)) > _FURTHEST:
        raise Refusal(_("--tn and --modifier go from −{most} to {most}.", most=_FURTHEST))
    chances = odds(read_pool(arguments.dice), modifier, arguments.tn)
    return [
        (Term(outcome.value, as_name(name)), chances[outcome])
        for outcome, name in _OUTCOMES.items()
    ]
