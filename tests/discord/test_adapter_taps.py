"""Buttons and menus, and acknowledging interactions."""

import pytest

from pbp.api import Choice, Message, Pressed, Rejected, Run, Toast
from tests.discord.harness import chat_of, running


def card(*rows):
    choices = tuple(tuple(Choice(label, f"data:{label}") for label in row) for row in rows)
    return Message((Run("Pick"),), choices)


def test_interactions_are_acknowledged_while_the_engine_is_busy_and_keep_their_order(
    api, bot, channel, ana
):
    bot.deliver(channel, card(["Roll"]))
    bot.host.stalled = True
    waiting = [ana.run(channel, "/roll"), ana.press("Roll", channel), ana.run(channel, "/roll d4")]
    for interaction in waiting:
        interaction.wait_until_acknowledged()
    assert bot.host.heard == []
    bot.host.stalled = False
    assert [bot.heard().key for _one in waiting] == [one.id for one in waiting]


def test_buttons_and_menus_work_for_an_adapter_that_did_not_send_them(api, channel, ana):
    with running(api) as first:
        first.deliver(channel, card(map(str, range(30)), ["Send"]))
    with running(api) as second:
        for label in ("29", "Send"):
            ana.press(label, channel)
            assert second.heard().data == f"data:{label}"


def test_a_tap_that_discord_gave_up_on_is_not_carried_out(api, bot, channel, ana):
    bot.deliver(channel, card(["Roll"]))
    with api.world.changed:
        ana.press("Roll", channel).age = 3.1
    again = ana.press("Roll", channel)
    assert bot.heard().key == again.id


def test_an_answer_that_outlives_its_token_harms_nothing(api, bot, channel, ana):
    bot.host.stalled = True
    late = ana.run(channel, "/roll")
    late.wait_until_acknowledged()
    late.age, bot.host.stalled = 16 * 60, False
    assert bot.heard().key == late.id
    api.wait_for(lambda: api.calls("delete_answer"))
    ana.run(channel, "/roll d4").wait_until_answered()
    assert bot.heard().text == "/roll d4"


@pytest.mark.parametrize("private", [False, True])
def test_a_toast_is_for_the_one_who_tapped(bot, channel, ana, private):
    place = ana.private if private else channel
    bot.deliver(place, card(["Roll"]))
    bot.host.toast = Toast("Not *yours*, @everyone", refused=True)
    tap = ana.press("Roll", place)
    assert tap.wait_for_note() == "⚠️ Not *yours*, @everyone"
    pressed = bot.heard()
    assert pressed == Pressed(tap.id, chat_of(place), pressed.sender, "data:Roll")
    assert len(place.posts) == 1


@pytest.mark.parametrize("columns", [1, 2, 8])
@pytest.mark.parametrize("number", [4, 20, 24, 61, 124])
def test_every_one_of_many_choices_can_be_made(bot, channel, ana, number, columns):
    labels = [f"Option {n}." for n in range(number)]
    rows = [labels[start : start + columns] for start in range(0, number, columns)]
    bot.deliver(channel, card(*rows, ["Send"]))
    (post,) = channel.posts
    assert post.labels == [*labels, "Send"]
    assert ("values" in post.choices[-1][1]) == (number > 100)
    for label in (labels[0], labels[-1], "Send"):
        ana.press(label, post)
        assert bot.heard().data == f"data:{label}"


def test_more_choices_than_a_message_holds_are_rejected(bot, channel):
    assert isinstance(bot.deliver(channel, card(map(str, range(126)))), Rejected)
    assert channel.posts == []


def test_clearing_a_menu_chooses_nothing(bot, channel, ana):
    bot.deliver(channel, card(map(str, range(30))))
    (post,) = channel.posts
    ana.tap(post, post.choices[0][1] | {"values": []}).wait_until_acknowledged()
    ana.press("7", post)
    assert bot.heard().data == "data:7"


def test_long_or_blank_labels_and_repeated_data_are_made_to_fit(bot, channel, ana):
    data = "x" * 64
    bot.deliver(channel, Message((Run("Pick"),), ((Choice("🎲" * 50, data), Choice(" ", data)),)))
    assert channel.posts[0].labels == ["🎲" * 39 + "…", "·"]
    ana.press("·", channel)
    assert bot.heard().data == data
