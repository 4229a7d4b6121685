"""Another rule system's flow: two prompts at once, then a nested check."""

import pytest

from pbp.api import Access, Domain, Note, Record, command
from pbp.game.flows import Frame, Prompt
from pbp.game.records import decode, encode, upgrade
from tests.support.showdown import Showdown
from tests.support.table import SYSTEMS


@pytest.fixture
def table(new_table):
    table = new_table(systems={**SYSTEMS, "showdown": Showdown()})
    table.play("""
        marta> /newgame showdown High Noon
        ana> /character Jane nerve 3
        bob> /character Doc nerve 2
        marta> /item Jane; Lucky hat
    """)
    return table


def test_a_flow_goes_on_from_the_database_at_every_step(table):
    def step(line):
        table.restart()
        return table.play(line)

    asked = step("marta> /showdown Jane, Doc")
    assert asked.labels("ana") == asked.labels("bob") == ["Bold", "Wary"]
    assert step("ana> [Bold]").messages("ana") == []
    assert "50%" in step("bob> [Wary]")["ana"]
    step("ana> [Lucky hat]")
    assert "67%" in step("ana> [Send]")["marta"]
    told = step(":dice 4\n:cards RJ\nmarta> [Approve]")["table"]
    assert "🎲 #1 Jane: hit" in told
    assert told.endswith("Jane takes RJ.")
    assert table.state.all(Frame) == table.state.all(Prompt) == []
    table.assert_log_is_the_truth()


def test_a_foregone_answer_is_never_asked_for(table):
    heard = table.play("bob> /character Doc nerve 0\nmarta> /showdown Jane, Doc\nana> [Bold]")
    assert heard.everything("bob") == ""
    assert "Roll" in heard.labels("ana")


def test_a_flow_hears_that_its_check_was_cancelled_and_undo_brings_both_back(table):
    table.play("marta> /showdown all\nana> [Bold]\nbob> [Wary]")
    assert "Nobody wins" in table.play("marta> /cancel 1")["table"]
    assert "Jane takes" in table.play("marta> /undo\n:dice 1\nana> [Roll]")["table"]


def test_a_bare_newgame_asks_which_rules_when_there_is_a_choice(new_table):
    table = new_table(systems={**SYSTEMS, "showdown": Showdown()})
    table.play("marta> /newgame\nmarta> [Showdown]\nmarta> High Noon")
    assert (table.game.name, table.game.system) == ("High Noon", "showdown")


class Purse(Record, frozen=True, tag="test.purse/2"):
    cents: int


class Saddle(Record, frozen=True, tag="test.saddle/1"):
    purses: tuple[Purse, ...]


upgrade("test.purse/1", lambda old: {"$": "test.purse/2", "cents": old["dollars"] * 100})


def test_a_record_stored_under_an_older_version_is_upgraded_wherever_it_is():
    old = '{"$":"test.purse/1","dollars":3}'
    assert decode(old, Record) == Purse(300)
    assert decode(f'{{"$":"test.saddle/1","purses":[{old}]}}', Record) == Saddle((Purse(300),))


def test_a_record_that_could_not_be_read_back_is_never_written():
    class Forgetful(Record, frozen=True):
        pass

    with pytest.raises(TypeError, match="Forgetful"):
        encode(Saddle((Forgetful(),)))


def test_an_upgrade_that_keeps_its_tag_is_an_error_and_not_a_hang():
    upgrade("test.stuck/1", lambda old: {**old, "n": 1})
    with pytest.raises(TypeError, match="later tag"):
        decode('{"$":"test.stuck/1"}', object)


def test_a_rule_system_that_takes_an_alias_leaves_the_core_its_command(new_table):
    @command(Domain("test").words("command", "cast"), "Cast a spell", Access.TABLE)
    def cast(call):
        return Note("Abracadabra")

    class Magic(Showdown):
        commands = (cast,)

    table = new_table(systems={"showdown": Magic()})
    table.play("marta> /newgame Tower\nana> /character Jane")
    assert table.play("ana> /cast")["table"] == "Abracadabra"
    assert "Jane" in table.play("ana> /who")["table"]
    assert "Cast a spell" in table.play("ana> /help cast")["table"]
