"""Tables, private chats, encryption and upgrades, on a real Synapse."""

import pytest

from pbp.api import Added, Chat, Left, Removed, Renumbered, Said, Unreachable, plain
from tests.matrix.people import ENCRYPTED, wait_for

pytestmark = pytest.mark.slow


def test_a_table_of_two_is_a_table_and_its_past_is_not_heard(bot, ana):
    room = ana.create()
    ana.say(room, "!roll d6")
    ana.invite(room, bot.user)
    added = bot.expect(Added, room)
    assert (added.chat, added.sender.id) == (Chat(room), ana.id)
    assert "exclamation mark" in plain(added.notice, "en")
    assert bot.heard(room, ana) == []
    assert isinstance(bot.deliver(Chat(room, private=True), "A secret"), Unreachable)


def test_comings_and_goings_at_a_table(bot, ana, bo, room):
    ana.invite(room, bo)
    bo.join(room)
    bo.leave(room)
    bot.user.call("PUT", f"rooms/{room}/state/m.room.member/{bot.user.id}", {"membership": "join"})
    [left] = bot.heard(room, ana)
    assert (type(left), left.sender.id, left.sender.name) == (Left, bo.id, "Bo")
    ana.kick(room, bot.user)
    assert bot.expect(Removed, room).chat == Chat(room)
    assert isinstance(bot.deliver(room, "Hello?"), Unreachable)
    ana.say(room, "!roll d6")
    ana.invite(room, bot.user)
    bot.expect(Added, room)
    assert bot.heard(room, ana) == []


def test_a_private_chat_begun_while_the_bot_is_down_lasts_until_its_person_leaves(bot, ana):
    bot.stop()
    room = ana.create(bot.user, is_direct=True)
    ana.say(room, "!pending")
    bot.start()
    chat = Chat(room, private=True)
    assert [(i.chat, i.text) for i in bot.heard(room, ana)] == [
        (chat, "/start"),
        (chat, "/pending"),
    ]
    bot.stop()
    bot.start()
    bot.post(chat, "A secret")
    ana.leave(room)
    assert bot.expect(Removed, room).chat == chat


@pytest.mark.parametrize(
    "expose",
    [
        lambda ana, bo, room: ana.invite(room, bo),
        lambda ana, bo, room: ana.set_state(room, "m.room.join_rules", {"join_rule": "public"}),
        lambda ana, bo, room: ana.set_state(
            room, "m.room.history_visibility", {"history_visibility": "world_readable"}
        ),
    ],
    ids=["a third person", "open to all", "readable by all"],
)
def test_a_chat_that_stops_being_private_gets_no_secret_even_before_the_bot_hears_of_it(
    bot, ana, bo, expose
):
    chat = bot.open_direct(ana)
    bot.host.stall_at = 1
    ana.say(chat.id, "Hold on.")
    wait_for(lambda: bot.host.heard)
    expose(ana, bo, chat.id)
    assert isinstance(bot.deliver(chat, "A secret"), Unreachable)
    bot.stop()
    bot.host.stall_at = None
    bot.start()
    assert bot.expect(Removed, chat.id).chat == chat
    [explanation] = ana.posts(chat.id, bot.user)
    assert "no place for secrets" in explanation.text


def test_a_private_chat_never_becomes_someone_elses(bot, ana, bo):
    chat = bot.open_direct(ana)
    ana.invite(chat.id, bo)
    bot.expect(Removed, chat.id)
    bo.join(chat.id)
    ana.leave(chat.id)
    invitation = {"membership": "invite", "is_direct": True}
    bo.call("PUT", f"rooms/{chat.id}/state/m.room.member/{bot.user.id}", invitation)
    bot.expect(Removed, chat.id)
    assert bot.host.heard == []
    assert isinstance(bot.deliver(chat, "Ana's secret"), Unreachable)


def test_an_encrypted_table_gets_one_message_in_each_language(bot, ana, room):
    ana.set_state(room, **ENCRYPTED)
    born_encrypted = ana.create(bot.user, initial_state=[ENCRYPTED])
    for encrypted in (room, born_encrypted):
        bot.expect(Removed, encrypted)
        [explanation] = ana.posts(encrypted, bot.user)
        assert "encryption turned off" in explanation.text
        assert "sin cifrado" in explanation.text
    assert bot.host.heard == []


def test_an_encrypted_private_chat_is_replaced_but_not_for_ever(bot, ana):
    encrypted = ana.create(bot.user, is_direct=True, initial_state=[ENCRYPTED])
    bot.expect(Removed, encrypted)
    [explanation] = ana.posts(encrypted, bot.user)
    assert "I will invite you" in explanation.text
    [readable] = ana.invitations()
    ana.join(readable)
    assert bot.expect(Said, readable).chat.private
    bot.user.set_state(readable, **ENCRYPTED)
    bot.expect(Removed, readable)
    assert ana.invitations() == []


@pytest.mark.parametrize("preset", ["public_chat", "private_chat"])
def test_an_upgraded_table_moves_once_the_bot_can_enter(bot, ana, preset):
    old = ana.create(bot.user, preset=preset)
    bot.expect(Added, old)
    new = ana.upgrade(old)
    if preset == "private_chat":
        assert bot.heard(old, ana) == []
        ana.invite(new, bot.user)
    assert bot.expect(Renumbered, old).new_id == new
    assert bot.expect(Added, new).chat == Chat(new)


def test_a_room_that_only_claims_to_replace_a_table_takes_nothing(bot, ana, bo, room):
    other = bo.create(
        bot.user, creation_content={"predecessor": {"room_id": room, "event_id": "$"}}
    )
    assert [type(one) for one in [bot.expect(Added, other), *bot.heard(other, bo)]] == [Added]


def test_an_upgraded_private_chat_is_still_private(bot, ana):
    new = ana.upgrade(bot.open_direct(ana).id)
    ana.invite(new, bot.user)
    assert bot.expect(Said, new).chat == Chat(new, private=True)
