"""Turns, absences and deadlines."""

import pytest

from pbp.api import Character, CheckRolled, Prompt
from pbp.rules.four_suits.fight import Fight


def waited_for(table):
    state = table.state
    return [state.get(Character, p.character).name for p in state.all(Prompt) if p.owed]


def test_the_table_waits_for_everyone_named_and_then_tells_the_director(table):
    heard = table.play("marta> /turn all")
    assert heard.notified("ana")
    assert heard.notified("bob")
    assert table.play("ana> Jane lights a cigar.").messages("marta") == []
    assert waited_for(table) == ["Doc Holliday"]
    assert "story is yours" in table.play("bob> /done").notified("marta")[0]


@pytest.mark.parametrize(
    "talk", ["ana> ((brb))", "ana> // who has the map?", "ana> /sheet", "marta> Well?"]
)
def test_only_their_own_post_in_character_ends_someones_turn(table, talk):
    table.play(f"marta> /turn Jane\n{talk}")
    assert waited_for(table) == ["Calamity Jane"]


def test_a_rotation_goes_round_until_it_is_ended(table):
    table.play("marta> /turn rotation Doc, Jane\nana> Out of turn.")
    for who, character in [("bob", "Doc Holliday"), ("ana", "Calamity Jane")] * 2:
        assert waited_for(table) == [character]
        assert len(table.play(f"{who}> A post.").notified("ana" if who == "bob" else "bob")) == 1
    table.play("marta> /turn end")
    assert waited_for(table) == []


def test_a_rotation_passes_over_the_absent_and_the_retired_and_stops_with_nobody_left(table):
    table.play(
        "eve> /character Kid\nmarta> /turn\nmarta> [rotation]\nana> /retire Jane\nbob> /away 2d"
    )
    assert waited_for(table) == ["Kid"]
    assert "No more turns" in table.play("eve> /away 2d")["table"]


def test_a_turn_is_nudged_like_any_prompt(table):
    table.play("marta> /turn Jane")
    assert "Done" in table.play(":wait 1d").labels("ana")
    assert "not your turn" in table.refuses("bob> /done")


def test_going_away_tells_the_table_and_stops_nudges_until_it_is_over(table):
    assert (
        "ana is away for 5 days"
        in table.play("marta> /check Jane spades\nana> /ausente 5 días")["table"]
    )
    assert table.play("ana> Bye!\n:wait 119h").shown == []
    assert "ana is back" in table.play(":wait 1h")["table"]
    assert "Roll" in table.play(":wait 1d").labels("ana")


def test_a_lent_character_is_played_by_the_borrower_until_its_owner_is_back(table):
    table.play("ana> /away 5d\nana> [Lend]\nana> [bob]")
    assert "Roll" in table.play("marta> /check Jane spades").labels("bob")
    assert "not your character" in table.refuses("bob> /retire Jane")
    assert "Roll" in table.play("ana> /back").labels("ana")


def test_the_director_answers_for_someone_marked_away_until_they_next_write(table):
    heard = table.play("marta> /away ana\nmarta> /check Jane spades")
    assert "Roll" in heard.labels("marta")
    assert "#1" not in heard.everything("ana")
    heard = table.play("ana> I am here!")
    assert "ana is back" in heard["table"]
    assert "Roll" in heard.labels("ana")
    assert "Only the director" in table.refuses("bob> /away ana")


def test_a_round_does_not_wait_for_someone_away(table):
    table.play("marta> /npc Thug\nmarta> /fight\nmarta> /away bob\nana> /done\nmarta> /done")
    assert table.state.get(Fight).round == 2
    assert "Round 2: Doc Holliday" in table.play("bob> Back.")["bob"]


def test_with_no_deadline_nothing_ever_answers_itself(table):
    table.play("marta> /check Jane spades\n:wait 90d")
    assert not table.facts(CheckRolled)


def test_at_a_deadline_a_check_rolls_and_says_so(table):
    table.play("marta> /deadline 2d\nmarta> /check Jane spades; +1 Hat")
    told = table.play(":wait 2d")["table"]
    assert "Time is up" in told
    assert "🎲 #1" in told
    assert table.odds == (70, 84)


def test_a_directors_deadline_grants_what_was_offered_but_not_what_was_written(table):
    table.play("marta> /deadline 1d\nmarta> /check Jane spades hard; +1 Hat")
    table.play("ana> [Hat]\nana> /option +9 Luck\nana> [Send]\n:wait 1d")
    assert table.odds == (70, 84)


def test_a_default_never_kills_a_players_character(table):
    table.play(
        "marta> /deadline 1h\nmarta> /npc Thug spades 5\n"
        "marta> /attack Jane with rifle\n:dice 1\n:wait 2h"
    )
    assert "Unconscious" in table.play("ana> /sheet")["table"]
    table.play("marta> /attack Jane with rifle\n:wait 2h")
    assert len(table.facts(CheckRolled)) == 1


def test_deadlines_do_not_play_an_abandoned_game_for_ever(table):
    table.play("marta> /deadline 2d\nmarta> /npc Thug\nmarta> /fight\n:wait 20d")
    assert table.play(":wait 300d").shown == []


def test_turning_deadlines_off_lifts_those_that_are_running(table):
    table.play("marta> /deadline 2d\nmarta> /check Jane spades\nmarta> /deadline off\n:wait 9d")
    assert not table.facts(CheckRolled)


def test_every_setting_can_be_changed_with_buttons_alone(table):
    table.play("""
        marta> /settings
        marta> [Reminders]
        marta> [12 hours]
        marta> [Deadlines]
        marta> [3 days]
        ana (private)> /settings
        ana> [Quiet hours]
        ana> [23:00]
        ana> [Set my time zone]
        ana (private)> Lima
        ana> [Daily digest]
        ana> [20:00]
    """)
    assert "after 12 hours.\nDeadlines: after 3 days" in table.play("bob> /settings game")["table"]
    assert table.play("ana (private)> /settings").labels("ana")[1:4] == [
        "Time zone: America/Lima", "Quiet hours: 23:00–09:00", "Daily digest: 20:00",
    ]  # fmt: skip
    assert "Only the director" in table.refuses("ana> [Reminders]")


def test_skipping_grants_nothing_that_the_player_priced_themselves(table):
    table.play("marta> /check Jane spades hard\nana> /option +3 Luck\nmarta> /skip Jane")
    assert table.odds == (50, 70)


def test_deadlines_come_back_when_a_silent_table_wakes(table):
    table.play("marta> /deadline 2d\nmarta> /turn rotation\n:wait 12d\nmarta> Hello?")
    assert "Time is up" in table.play(":wait 2d")["table"]
