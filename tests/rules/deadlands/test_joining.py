"""The ways into a game, and what the table is told of whoever is in it."""

import pytest

from pbp.api import Character, Scene, plain
from pbp.rules.deadlands.creation import ARCHETYPES
from tests.support.table import START


def test_a_bare_character_offers_an_archetype_and_a_deal_first(table):
    assert table.play("eve> /character").labels("table")[:2] == [
        "Pick a ready-made character",
        "Draw twelve cards for the traits",
    ]
    assert "Peacemaker" in table.play("eve> [ready-made]\neve> [Gunslinger]\neve> Kid")["table"]


def test_an_archetype_is_not_asked_for_gear(table):
    heard = table.play("eve> /archetype scout Kid")
    assert "Gear and abilities" not in heard["eve"] + heard["table"]
    assert table.character("Kid").has("winchester")


def test_a_deal_says_what_comes_next(table):
    told = table.play("eve> /deal Kid")["table"]
    assert "First give each trait a card" in told
    assert "/character" not in told
    assert "2d6 ·" not in told


def test_a_latecomer_is_told_of_chips_and_the_marshal_deals_them_once(table):
    assert "fate chips" not in table.play("eve> /archetype scout Early")["table"]
    told = table.play("marta> /chapter\neve> /archetype scout Kid")["table"]
    assert told.count("has no fate chips yet") == 1
    button = table.button("marta", "Deal three chips")
    assert "Only the director" in table.tap(button, by="eve").toast
    table.tap(button)
    assert "already drawn" in table.tap(button).toast
    assert [len(table.character(name).sheet.chips) for name in ("Kid", "Jane")] == [3, 3]


@pytest.mark.parametrize(
    ("script", "condition"),
    [
        ("marta> /wound Doc 2 wind", None),
        ("marta> /wound Doc 1 guts\nmarta> /wound Doc 2 left arm", "heavy wound"),
        ("marta> /wound Doc 1 guts\nmarta> /wound Doc stun", "light wound, stunned"),
        ("marta> /wound Doc 5 guts\nmarta> [Confirm the death]", "dead"),
    ],
)
def test_a_condition_is_a_few_public_words(table, script, condition):
    table.play(script)
    scene = Scene(table.state, table.state.rules, {}, START)
    words = scene.system.word_condition(scene, table.character("Doc"))
    assert (words and plain(words, "en")) == condition


@pytest.mark.parametrize("model", [term.id for term in ARCHETYPES])
@pytest.mark.parametrize("die", ["1d4", "4d12"])
def test_two_taps_spend_every_aptitude_point_within_the_limits(table, model, die):
    table.play(f"eve> /character Kid cognition {die} knowledge {die} smarts {die}")
    heard = table.play(f"eve> [Spend the aptitude points]\neve> /train {model}")
    sheet = table.state.all(Character)[-1].sheet
    assert sheet.points_spent == sheet.points == 3 * int(die[2:])
    assert max(sheet.aptitudes.values()) <= 5
    assert "Spend the aptitude points" not in heard.labels("table")
    assert "no aptitude points left" in table.play("eve> /train")["table"]


def test_nobody_else_spends_a_newcomers_points(table):
    table.play("eve> /character Kid deftness 3d8")
    assert "not your character" in table.play("ana> [Spend the aptitude points]").toast


def test_points_wait_for_the_cards_and_buy_nothing_that_is_already_covered(table):
    assert "First give each trait" in table.play("eve> /deal Kid\neve> /train gambler")["table"]
    table.play("bob> /train gunslinger")
    doc = table.state.all(Character)[1].sheet
    assert doc.kin("shootin") == {"shootin": 5}
    assert table.state.all(Character)[1].has("peacemaker")
