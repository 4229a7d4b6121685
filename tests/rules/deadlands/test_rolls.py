"""Aces, raises, busts and their exact chances."""

import json
from fractions import Fraction

import icepool
import pytest

from pbp.cli.main import main
from pbp.rules.deadlands.dice import SIDES, Pool, odds


def roll(table, check, dice, who="ana"):
    heard = table.play(f"marta> /check {check}\n:dice {dice}\n{who}> [Roll]")
    assert all(draw.scripted for draw in table.events[-1].draws)
    return heard["table"]


def test_2_1_an_ace_is_rolled_again_and_added(table):
    told = roll(table, "Jane shootin", "6 5 2 4")
    assert "🎲 #1 Jane: Success with 1 raise" in told
    assert "d6 [6+4, 5, 2] = 10" in told


def test_2_1_the_whole_pool_first_then_each_ace_to_its_end(table):
    assert "[8+3, 8+8+1, 2] = 17" in roll(table, "Doc deftness", "8 8 2 3 8 1", "bob")


def test_2_1_a_modifier_goes_on_the_total(table):
    assert "Success with 1 raise" in roll(table, "Jane shootin; +2! Bead", "6 1 2 2")
    assert table.result.roll.total == 10


@pytest.mark.parametrize(
    ("check", "dice", "outcome"),
    [("deftness", "1 1 8 7", "Bust"), ("shootin", "1 1 7 2", "Success")],
)
def test_2_2_more_than_half_showing_1_is_a_bust(table, check, dice, outcome):
    assert f"Doc: {outcome}\n" in roll(table, f"Doc {check}", dice, "bob")


@pytest.mark.parametrize(
    ("skill", "dice", "modifier"),
    [
        ("bluff", "1d6", "Untrained −4"),
        ("shootin rifle", "3d6", "Related concentration −2"),
        ("fannin", "3d6", "Fanning without the aptitude −2"),
    ],
)
def test_2_3_untrained_and_related(table, skill, dice, modifier):
    alert = table.play(f"marta> /check Jane {skill}")["ana"]
    assert f"Dice: {dice}" in alert
    assert modifier in alert


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("", 5),
        ("7", 7),
        ("TN 13", 13),
        ("foolproof", 3),
        ("dura", 9),
        ("increíble", 11),
        ("hidden 8", 8),
        ("9?", 9),
        ("9 oculta", 9),
        ("hidden hard", 9),
    ],
)
def test_2_4_target_numbers(table, typed, target):
    roll(table, f"Jane shootin {typed} At the sign", "2 3 4")
    assert (table.result.roll.target, table.result.check.reason) == (target, "At the sign")


@pytest.mark.parametrize("typed", ["hidden 9", "9 hidden", "hard?", "Go hidden 9\nmarta> [Hidden]"])
def test_2_4_a_hidden_target_shows_in_nothing_that_a_player_reads(table, typed):
    heard = table.play(f"""
        marta> /award Jane blue
        marta (private)> /check Jane shootin {typed}
        ana> /pending
        :dice 2 3 4 1
        ana> [Roll]
        ana> [Blue]
        marta> /undo
    """)
    seen = heard.everything("table") + heard.everything("ana")
    assert "Hidden TN" in seen
    assert "9" not in seen
    assert "%" not in seen


@pytest.mark.parametrize(
    ("dice", "verdict"),
    [
        ("4 3 2 3", "nobody wins"),
        ("7 2 5 2", "Jane wins."),
        ("6 2 5 2", "Doc wins."),
        ("8 2 2 2 2", "Jane wins with 1 raise"),
        ("8 2 3 6 2 1", "Jane wins."),
        ("5 2 1 1", "Jane wins."),
    ],
)
def test_2_5_opposed_rolls(table, dice, verdict):
    heard = table.play(
        f"marta> /check Jane overawe vs Doc guts\n:dice {dice}\nana> [Roll]\nbob> [Roll]"
    )
    assert verdict in heard["table"]


def test_the_alert_shows_exact_chances(table):
    assert (
        "85% success · 29% a raise or more · 4% bust"
        in table.play("marta> /check Doc deftness")["bob"]
    )


def test_a_bare_check_takes_three_taps(table):
    heard = table.play("marta> /check\nmarta> [Jane]\nmarta> [overawe]\nmarta> [Onerous]")
    assert "#1 Jane · overawe · Onerous (7)" in heard["ana"]


def test_3d8_against_5_on_the_command_line(capsys):
    assert main(["odds", "deadlands", "3d8", "--tn", "7", "--modifier", "2", "--json"]) == 0
    percents = {
        name: round(100 * chance, 2) for name, chance in json.loads(capsys.readouterr().out).items()
    }
    assert percents == {
        "bust": 4.3,
        "failure": 10.55,
        "success": 56.31,
        "raise": 19.9,
        "two_raises": 8.94,
    }


@pytest.mark.parametrize("sides", SIDES)
@pytest.mark.parametrize("count", [1, 2, 3, 4, 5])
def test_the_odds_equal_icepools(count, sides):
    """An acing die shows 1 only if its first throw did, and 7 aces pass any target used here."""
    die = icepool.d(sides).explode(depth=7)
    for needed in (-3, 1, 2, 5, sides, sides + 1, 17):
        grade = die.map(
            lambda face, t=needed: -1 if face == 1 else sum(face >= t + n for n in (0, 5, 10))
        )
        of_a_one = sum(needed + n <= 1 for n in (0, 5, 10))
        outcome = (
            grade.pool(count)
            .expand()
            .map(
                lambda grades, low=of_a_one: (
                    0 if 2 * grades.count(-1) > count else 1 + max(*grades, low)
                ),
                star=False,
            )
        )
        expected = [Fraction(outcome.quantity(n), outcome.denominator()) for n in range(5)]
        assert list(odds(Pool(count, sides), 4, needed + 4).values()) == expected
