"""The recap and the search."""

import json
import re

import pytest


def test_a_recap_has_what_came_after_my_last_post_and_what_i_owe(table):
    table.play("""
        marta> Long ago.
        ana> Jane waits.
        bob> Doc coughs.
        marta> /check Doc hearts Stay upright
        :dice 1
        bob> [Roll]
        marta> /secret Jane diamonds The ambush
        marta> [Roll]
        marta> /check Jane spades
    """)
    heard = table.play("ana> /recap")
    assert re.search(
        "Doc Holliday: Doc coughs.*#1 Doc Holliday: Success.*Waiting for you.*#2",
        heard["ana"],
        re.DOTALL,
    )
    assert not re.search("Long ago|Jane waits|ambush|🎲", heard["ana"])
    assert "ambush" in table.play("marta (private)> /recap")["marta"]
    assert "Roll" in table.play("ana> [#2]").labels("ana")


def test_a_recap_of_the_scene_or_of_some_days(table):
    table.play("marta> First.\n:wait 5d\nmarta> Second.\nmarta> /scene Dawn\nmarta> Third.")
    for since, words in (("scene", ["Third"]), ("2 days", ["Second", "Third"])):
        assert re.findall("First|Second|Third", table.play(f"ana> /recap {since}")["ana"]) == words


def test_with_no_private_chat_a_recap_comes_to_the_table_without_secrets(new_table):
    table = new_table(strangers=["ana"])
    table.play("marta> /newgame X\nana> /character Jane\nmarta> Dawn.")
    told = table.play("marta (private)> /whisper Jane Psst.\nana> /recap")["table"]
    assert ("Dawn" in told, "Psst" in told) == (True, False)


def test_a_long_recap_keeps_its_newest_part_and_says_so(table):
    table.play("\n".join(f"marta> Post {n}. {'Dust. ' * 200}" for n in range(20)))
    told = table.play("ana> /recap")["ana"]
    assert ("only the latest" in told, "Post 19." in told, "Post 1." in told) == (True, True, False)


@pytest.mark.parametrize(
    "words", ["canon", "CAÑÓN", "agu cañ", '"cañón"*', "cañón: -águila", "Calamity águila"]
)
def test_a_search_is_blind_to_accents_case_and_punctuation(table, words):
    table.play("ana> El águila cruza el cañón.\nbob> Nada por aquí.")
    assert table.play(f"bob> /search {words}")["table"].endswith(
        "Calamity Jane: El águila cruza el cañón."
    )


@pytest.mark.parametrize(
    "words", ["NEAR(a b)", "a OR b", "'; DROP TABLE entries; --", "words:x", "g1"]
)
def test_a_search_is_text_and_never_a_query(table, words):
    table.play("ana> Only this.")
    assert "Only this" not in table.play(f"bob> /search {words}")["table"]


def test_a_search_shows_the_newest_and_offers_older_ones(table):
    table.play("\n".join(f"ana> Gold nugget n{n}." for n in range(20)))
    pages = [table.play(line)["table"] for line in ("bob> /search gold", *["bob> [Older]"] * 2)]
    assert [int(n) for n in re.findall(r"n(\d+)\.", "".join(pages))] == list(range(19, -1, -1))


def test_a_search_stays_within_its_game(table):
    table.play("ana> Gold.\nmarta> /endgame\nmarta> /newgame Another")
    assert "Nothing in the story" in table.play("ana> /search gold")["table"]


def test_a_hidden_target_shows_in_no_recap_search_or_export_of_a_players(new_table):
    table = new_table()
    table.play("""
        marta> /newgame deadlands X
        ana> /character Jane shootin 2
        marta> /award Jane white
        marta (private)> /check Jane shootin hidden 97 The rope
        :dice 2 3 4
        ana> [Roll]
        ana> [White]
    """)
    heard = table.play("ana (private)> /recap\nana (private)> /search rope")
    assert "The rope" in heard["ana"]
    game = json.loads(table.ask_export("ana", "json"))
    facts = [fact for event in game["events"] for fact in event["facts"] if "check" in fact]
    assert "97" not in heard["ana"] + table.ask_export("ana", "md") + str(
        [facts, [e["runs"] for e in game["story"]]]
    )
