"""Questions say what they are for, and offer only what can be done."""

import pytest

from tests.rules.deadlands.steps import MISS, rolled
from tests.rules.deadlands.test_duels import duel, stare


def choices(heard):
    return [label for label in heard.labels("table") if "Cancel" not in label]


@pytest.mark.parametrize("line", ["/cash", "/spend", "/assist Doc"])
def test_only_the_colours_that_are_held_are_offered(table, line):
    assert "Jane has no chips. Chips come with each /chapter" in table.refuses(f"ana> {line}")
    assert choices(table.play(f"marta> /award Jane 2 red\nana> {line}")) == ["red"]


def test_chips_offers_only_what_they_can_pay_for(table):
    heard = table.play("ana> /chips")
    assert ("/chapter" in heard["table"], choices(heard)) == (True, [])
    assert choices(table.play("marta> /award Jane red\nana> /chips")) == ["Cash one…"]
    table.play("marta> /award Jane red\nmarta> /award Jane bounty")
    assert len(choices(table.play("ana> /chips"))) == 3


def test_assist_offers_only_the_other_players_characters(street):
    assert choices(street.play("ana> /assist")) == ["Doc"]
    assert "no other player" in street.play("bob> /retire Doc\nana> /assist")["table"]


def test_a_bare_treat_offers_whoever_is_hurt(table):
    assert table.play("marta> /wound Jane 1 guts\nbob> /treat").labels("table") == ["Jane"]
    assert "Treats Jane" in table.play("bob> [Jane]")["bob"]


def test_a_bare_duel_asks_for_each_side_in_turn(street):
    assert "Who calls the other out?" in street.play("marta> /duel")["table"]
    heard = street.play("marta> [Jane]")
    assert "Whom does Jane face?" in heard.card("table").text
    assert choices(heard) == ["Doc", "Bart"]


def test_a_duel_that_hurts_nobody_is_not_called_decided(street):
    duel(street, "KS", "QC")
    assert "Both are still standing" in stare(street, f"5 4 {MISS} 2 3")["marta"]


def test_the_marshal_is_told_who_gave_way(street):
    duel(street, "9S", "KC", "staredown")
    stare(street, "6 6 3 3", bart=["Overawe"])
    assert "Jane has given way" in street.play("ana> [Flee]")["marta"]


@pytest.mark.parametrize(("word", "target"), [("normal", 5), ("complicada", 7), ("onerosa", 7)])
def test_everyday_words_for_target_numbers(table, word, target):
    rolled(table, "2 2", f"marta> /check Doc vigor {word}\nbob> [Roll]")
    assert (table.result.roll.target, table.result.check.reason) == (target, "")


def test_tn_7_is_complicada_in_spanish(table):
    table.play("marta> /idioma es\nmarta> /tirada Doc vigor 7")
    assert "Complicada (7)" in table.play("bob> /pendiente")["table"]
