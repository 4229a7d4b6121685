"""Skills, the ladder and opposed checks."""

from fractions import Fraction

import pytest

from pbp.rules.four_suits.odds import odds
from pbp.rules.four_suits.setting import shipped

LADDER = shipped("generic").ladder


def test_each_rung_multiplies_the_odds_by_seven_thirds():
    def percent(margin):
        ratio = Fraction(7, 3) ** margin
        return round(100 * ratio / (1 + ratio))

    for margin in range(-5, 5):
        assert odds(LADDER, 0, margin, "very-easy") == (percent(margin), percent(margin + 1))


@pytest.mark.parametrize(
    ("die", "outcome"), [(70, "success"), (71, "partial"), (84, "partial"), (85, "failure")]
)
def test_hearts_2_on_easy(table, die, outcome):
    table.play(f"marta> /check Jane hearts easy\n:dice {die}\nana> [Roll]")
    assert (table.odds, table.result.roll.outcome) == ((70, 84), outcome)


def test_spades_3_on_hard(table):
    table.play("marta> /check Jane spades hard\nana> [Roll]")
    assert table.odds == (50, 70)


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ("diamonds very hard; -3 Fog; +2! Lamp", (3, 7)),
        ("spades very easy; +3! Aim; -2 Fog", (97, 99)),
    ],
)
def test_modifiers_are_summed_before_the_limit_in_preview_and_roll_alike(table, check, expected):
    assert "{}% success · {}%".format(*expected) in table.play(f"marta> /check Jane {check}")["ana"]
    table.play("ana> [Roll]")
    assert table.odds == expected


@pytest.mark.parametrize(
    ("activity", "skill"),
    [
        ("intimidate", "violence"),
        ("spot a lie", "mental"),
        ("lie", "social"),
        ("sleight of hand", "mental"),
        ("juego de manos", "mental"),
        ("trepar", "general"),
        ("Violencia", "violence"),
    ],
)
def test_an_activity_or_another_settings_name_leads_to_its_skill(table, activity, skill):
    table.play(f"marta> /check Ana {activity}\nana> [Roll]")
    assert table.result.skill == skill


@pytest.mark.parametrize(
    ("levels", "flagged"),
    [("spades 4 hearts 4", False), ("spades 5", True), ("spades 4 hearts 4 clubs 1", True)],
)
def test_a_sheet_beyond_the_limits_is_accepted_and_flagged(table, levels, flagged):
    heard = table.play(f"eve> /character Kid {levels}")
    assert "joins as Kid" in heard["table"]
    assert ("beyond the usual limits" in heard["marta"]) == flagged


@pytest.mark.parametrize(
    ("jane", "doc", "verdict"),
    [
        (71, 50, "Doc Holliday wins"),
        (30, 11, "Calamity Jane wins"),
        (30, 10, "It is a tie"),
        (100, 79, "Doc Holliday wins"),
    ],
)
def test_opposed_the_better_outcome_wins_then_the_distance_below_success(table, jane, doc, verdict):
    heard = table.play(
        f"marta> /check Jane vs Doc spades\n:dice {jane} {doc}\nana> [Roll]\nbob> [Roll]"
    )
    assert "Against Doc Holliday" in heard["ana"]
    assert verdict in heard["table"]


def test_each_side_of_an_opposed_check_may_use_its_own_skill(table):
    heard = table.play("marta> /opposed Jane lie vs Doc spot a lie The alibi")
    assert "Hearts · Normal" in heard["ana"]
    assert "Diamonds · Normal" in heard["bob"]
