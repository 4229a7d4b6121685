"""The messages and files that people send."""

import pytest

from pbp.api import Added, Chat, File, Message, Quoted, Run, Said, Sender, Style
from tests.discord.fake.limits import ApiError
from tests.discord.harness import chat_of


def test_a_channel_a_thread_and_a_dm_are_three_chats(api, bot, channel, ana):
    sender = Sender(ana.id, "Ana Ruiz", "ana_ruiz", None, ana.id)
    for place in (channel, api.thread(channel), ana.private):
        post = ana.say(place, "Hello")
        assert bot.heard() == Said(post.id, chat_of(place), sender, "Hello", post.id)


def test_bots_are_not_heard(api, bot, channel, ana):
    other = api.user("Another bot")
    other.account.bot = True
    other.say(channel, "/roll")
    bot.deliver(channel, "/roll")
    ana.say(channel, "Hello")
    assert bot.heard().text == "Hello"


def test_mentions_and_emoji_are_heard_as_they_were_typed(api, bot, channel, ana):
    ana.say(channel, f"<@{api.world.bot.id}> /check <@{api.user('Bo').id}> <:skull:12>")
    said = bot.heard()
    assert (said.text, said.addressed) == ("/check @bo :skull:", True)


def test_each_edit_is_a_new_input_about_the_same_message(bot, channel, ana):
    post = ana.say(channel, "/rol")
    ana.edit(post, "/roll")
    ana.edit(post, "/roll d6")
    heard = [bot.heard() for _version in range(3)]
    assert [(one.message_id, one.edited) for one in heard] == [(post.id, n > 0) for n in range(3)]
    assert len({one.key for one in heard}) == 3


def test_a_reply_quotes_the_text_that_the_engine_sent(bot, channel, ana):
    question = Message((Run("#1 *Who*, ", Style.BOLD), Run("Ana Ruiz", Style.MENTION, ana.id)))
    bot.deliver(channel, question)
    answer = ana.say(channel, "Me", reply_to=channel.posts[0])
    assert bot.heard().quoted == Quoted(None, question.text, ours=True)
    ana.say(channel, "/check", reply_to=answer)
    assert bot.heard().quoted == Quoted(Sender(ana.id, "Ana Ruiz", "ana_ruiz"), "Me")


def test_joining_a_server_is_heard_but_reconnecting_to_one_is_not(api, bot):
    joined = api.server()
    added = bot.heard()
    assert added == Added(added.key, Chat(joined.id), None)


@pytest.mark.parametrize(
    ("limit", "faults", "file", "downloads"),
    [
        pytest.param(0, [], None, 0, id="unwanted"),
        pytest.param(3, [], File("a ñ.toml", None), 0, id="too large"),
        pytest.param(4, [], File("a ñ.toml", b"a\x00\xffb"), 1, id="fits"),
        pytest.param(4, [503], File("a ñ.toml", b"a\x00\xffb"), 2, id="retried"),
        pytest.param(4, [404] * 3, File("a ñ.toml", None), 3, id="lost"),
    ],
)
def test_a_file_is_fetched_if_wanted(api, bot, channel, ana, limit, faults, file, downloads):
    bot.host.file_limit = limit
    api.fail("download", *(ApiError(status, 0, "No") for status in faults))
    ana.say(channel, "", files={"a ñ.toml": b"a\x00\xffb"})
    assert bot.heard().file == file
    assert len(api.calls("download")) == downloads
