"""People who leave, and games that wait: for days, through outages and over a clock change."""

from datetime import UTC, datetime, timedelta

import pytest

from pbp.api import Chat, CheckRolled, Left, Sender

ASK = "marta> /check Jane spades; +1 Hat"


@pytest.mark.parametrize("how", ["bob> /leave", "marta> /remove bob", "the chat"])
def test_wounds_that_wait_for_a_chip_stay_with_the_character_of_one_who_leaves(street, how):
    street.play("marta> /award Doc red\nmarta> /attack Doc by Bart at 5 yards")
    assert "about to take 3" in street.play(":dice 5 2 20 5 4 3 2 5\nmarta> [Roll]")["bob"]
    red = street.button("bob", "Red")
    if how == "the chat":
        heard = street.hear(Left("left", Chat("#"), Sender("bob", "bob")))
    else:
        heard = street.play(how)
    assert "about to take 3" in heard["marta"]
    assert "✗" in street.tap(red).toast
    street.play("marta> [Red]")
    assert street.character("Doc").sheet.health.wounds == {"noggin": 1}


def five_days_and_two_restarts(table):
    table.play(":wait 2d")
    table.restart(after=timedelta(days=1))
    table.play(":wait 2d")
    table.restart()


@pytest.mark.parametrize("cancelled", [False, True])
@pytest.mark.parametrize(
    ("then", "who", "label"),
    [("", "ana", "Roll"), ("ana> [Hat]\nana> [Send]", "marta", "Approve")],
    ids=["an alert", "an approval"],
)
def test_the_first_button_still_answers_after_reminders_have_replaced_it(
    table, then, who, label, cancelled
):
    table.play(f"{ASK}\n{then}")
    button = table.button(who, label)
    five_days_and_two_restarts(table)
    if cancelled:
        table.play("marta> /cancel #1")
    heard = table.tap(button)
    assert ("cancelled" in heard.toast, "🎲 #1" in heard["table"]) == (cancelled, not cancelled)
    assert len(table.facts(CheckRolled)) == (not cancelled)


@pytest.mark.parametrize("outages", [[30], [15, 15], [23]])
def test_every_outage_extends_a_deadline_and_only_a_long_one_is_announced(table, outages):
    table.play(f"marta> /remind 4h\nmarta> /deadline 20h\n{ASK}\n:wait 1h")
    first, *rest = (table.restart(after=timedelta(hours=hours)) for hours in outages)
    assert len(first.notified("ana")) == 1
    told = "".join(heard["table"] for heard in (first, *rest))
    assert told.count("over 24 hours old") == (max(outages) > 24)
    assert "🎲" not in told + table.play(":wait 18h 59min")["table"]
    assert "🎲" in table.play(":wait 1min")["table"]


@pytest.mark.parametrize(
    ("city", "saturday", "hours"),
    [
        ("Madrid", datetime(2026, 10, 24, tzinfo=UTC), [7, 32, 56]),
        ("Madrid", datetime(2026, 3, 28, tzinfo=UTC), [8, 31, 55]),
        ("America/New_York", datetime(2026, 10, 31, tzinfo=UTC), [13, 38, 62]),
    ],
)
def test_a_digest_comes_once_a_day_at_nine_though_the_bot_restarts(table, city, saturday, hours):
    table.restart(after=saturday - table.stage.now())
    table.play(f"marta> /remind 30d\nana> /timezone {city}\nana> /digest 9:00\n{ASK}")
    for hour in hours:
        minutes = (saturday + timedelta(hours=hour) - table.stage.now()) // timedelta(minutes=1)
        assert not table.play(f":wait {minutes - 1}min").messages("ana")
        assert table.play(":wait 1min")["ana"].count("owe today") == 1
        assert not table.restart().shown


def test_whispers_wait_through_a_restart_and_arrive_once_in_order(new_table):
    table = new_table(strangers=["ana"])
    table.play("marta> /newgame Tombstone\nana> /character Jane")
    heard = table.play("""
        marta (private)> /whisper Jane First secret.
        marta (private)> /whisper Jane Second secret.
        ana> /recap
        ana> /search First
        :wait 5d
    """)
    call = heard.messages("table")[0]
    assert [run.account for run in call.runs if run.account] == ["ana"]
    assert [choice.data for row in call.choices for choice in row] == [None]
    assert "secret." not in heard.everything("table")
    table.restart()
    told = table.play("ana (private)> /start\nana (private)> /start")["ana"]
    assert [line.split()[0] for line in told.splitlines() if "secret." in line] == [
        "First",
        "Second",
    ]
