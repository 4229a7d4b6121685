"""Abilities, items and the situation."""

import pytest

from pbp.api import Character


def offered(table, skill):
    return table.play(f"marta> /check Jane {skill}").labels("ana")[:-3]


@pytest.mark.parametrize(
    "given",
    [
        "/item Jane; Lucky hat +2 spades",
        "/item jane Lucky hat +2 on Spades",
        "/objeto Jane; +2 Lucky hat picas",
        "/ability @ana; Lucky hat (+2) shoot",
        "/item all; “Lucky hat” + 2 ♠",
    ],
)
def test_an_option_tied_to_a_skill_is_offered_only_on_it(table, given):
    table.play(f"marta> {given}")
    assert offered(table, "spades") == ["⬜ Lucky hat +2"]
    assert offered(table, "hearts") == []


def test_an_option_with_no_modifier_or_skill_is_plus_one_on_every_check(table):
    table.play("marta> /item Jane; Ace of Spades")
    assert offered(table, "hearts") == ["⬜ Ace of Spades +1"]


def test_an_ability_may_swap_the_skill(table):
    table.play("""
        marta> /ability Jane; Cold stare spades for hearts
        marta> /check Jane hearts
        ana> [Cold stare]
        ana> [Send]
        marta> [Approve]
    """)
    assert (table.result.skill, table.odds) == ("violence", (70, 84))


@pytest.mark.parametrize("given", ["/item Jane; revolver", "/ability Jane; Deadeye +1 damage"])
def test_what_does_not_change_the_roll_is_not_offered_on_a_plain_check(table, given):
    table.play(f"marta> {given}")
    assert len(table.state.get(Character, 1).perks) == 1
    assert offered(table, "spades") == []


def test_giving_it_again_replaces_it_and_dropping_it_ends_it(table):
    table.play("marta> /item Jane; Hat +1\nmarta> /item Jane; hat +2")
    assert offered(table, "spades") == ["⬜ hat +2"]
    table.play("ana> [hat]\nmarta> /drop Jane; hat\nana> [Roll]")
    assert table.odds == (70, 84)


def test_the_situation_counts_for_everyone_until_it_is_ended(table):
    table.play("marta> /situation -1 Darkness\nmarta> /check Doc spades\nbob> [Roll]")
    assert table.odds == (30, 50)
    table.play("marta> /situation\nmarta> [End: Darkness]\nmarta> /check Doc spades\nbob> [Roll]")
    assert table.odds == (50, 70)


def test_a_new_character_gets_gear_for_one_approval(table):
    asked = table.play("ana> [Cowboy]\nana> [Revolver]\nana> [Dynamite]\nana> [Ask the director]")
    assert len(asked.notified("marta")) == 1
    table.play("marta> [Dynamite]\nmarta> [Approve]")
    assert [perk.known for perk in table.state.get(Character, 1).perks] == ["cowboy", "revolver"]


def test_the_offer_of_gear_keeps_nobody_waiting(table):
    assert "Nothing is pending" in table.play("marta> /pending")["table"]


def test_after_a_swap_it_is_the_new_skills_penalties_that_are_imposed(table):
    table.play("""
        marta> /ability Jane; Stare spades for hearts
        marta> /ability Jane; Stutter -2 hearts, Bad arm -1 spades
        marta> /check Jane hearts
        marta> [Answer for them]
        marta> [Stare]
        marta> [Roll]
    """)
    assert [option.name for option in table.result.options] == ["Bad arm", "Stare"]


def test_an_item_dropped_after_it_was_sent_for_approval_does_not_count(table):
    table.play("marta> /item Jane; Hat +2\nmarta> /check Jane spades\nana> [Hat]\nana> [Send]")
    table.play("marta> /drop Jane; Hat\nmarta> [Approve]")
    assert table.odds == (70, 84)


def test_a_condition_weighs_on_every_check_until_its_time_is_up(table):
    table.play("marta> /condition Jane; Poisoned -1 for 2 days\nmarta> /condition Jane; enferma")
    assert "Conditions: Poisoned −1 for 2 days, Ill" in table.play("ana> /sheet")["table"]
    table.play("marta> /check Jane spades\nana> [Roll]")
    assert table.odds == (50, 70)
    assert "rid of: Poisoned" in table.play(":wait 2d")["table"]
    assert [perk.known for perk in table.character("Jane").perks] == ["ill"]
