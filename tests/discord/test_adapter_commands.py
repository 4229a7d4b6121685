"""Slash commands: what is published, what is heard, and what is suggested."""

from dataclasses import replace

import pytest

from pbp.api import Chat, Said, Sender, Suggestion
from tests.discord.fake.limits import ApiError, localized
from tests.discord.fake.state import INVITED, SEND, SEND_IN_THREADS, VIEW
from tests.discord.harness import QUICK, RecordingHost, menus_of, running


@pytest.mark.parametrize(
    ("locale", "name", "summary", "option"),
    [
        ("en-GB", "roll", "en: roll", "details"),
        ("es-ES", "dados", "es: dados", "detalles"),
        ("es-419", "dados", "es: dados", "detalles"),
        ("ja", "roll", "en: roll", "details"),
    ],
)
def test_a_command_is_localized(api, bot, channel, locale, name, summary, option):
    ana = api.user("Ana Ruiz", locale)
    assert localized(ana.menu[name], "description", locale) == summary
    assert localized(ana.menu[name]["options"][0], "name", locale) == option
    ran = ana.run(channel, f"/{name} 2d6")
    sender = Sender(ana.id, "Ana Ruiz", "ana_ruiz", locale, ana.id)
    said = Said(ran.id, Chat(channel.id), sender, "/roll 2d6", "", addressed=True, unseen=True)
    assert replace(bot.heard(), message_id="") == said
    ran.wait_until_answered()
    assert (ran.notes, channel.posts) == ([], [])


def test_a_name_that_two_systems_share_in_one_language_is_registered_once(api):
    menus = menus_of(
        ("attack", "atacar"),
        ("attack", "disparar"),
        ("draw", "sacar"),
        ("deal", "sacar"),
        ("pass", "draw"),
        ("heal", "curar"),
        ("hex", "no vale"),
        ("Not A Name", "tampoco"),
    )
    with running(api, RecordingHost(menus)):
        spanish = {name: one["name"] for name, one in api.user("Ana", "es-ES").menu.items()}
    assert spanish == {"atacar": "attack", "curar": "heal"} | {
        name: name for name in ("draw", "deal", "pass", "hex", "pbp")
    }


def test_commands_past_the_hundredth_are_suggested_and_run_by_pbp(api, channel, ana):
    menus = menus_of(*((f"do{n}", f"haz{n}") for n in range(130)))
    with running(api, RecordingHost(menus)) as bot:
        assert list(ana.menu) == [*(f"do{n}" for n in range(99)), "pbp"]
        assert ana.suggestions(channel, "/pbp do129") == ["do129"]
        assert len(ana.suggestions(channel, "/pbp")) == 25
        ana.run(channel, "/pbp /haz129 this and that")
        assert bot.heard().text == "/haz129 this and that"
        ana.run(channel, "/pbp")
        assert bot.heard().text == "/help"


def test_publishing_is_tried_again_after_an_outage(api, ana):
    api.fail("publish", ApiError(503, 0, "Service Unavailable"))
    with running(api):
        assert list(ana.menu) == ["roll", "pbp"]


def test_suggestions_begin_with_what_was_typed_and_keep_to_the_limits(bot, channel, ana):
    many = [Suggestion(f"d{n}", "a long hint " * 20) for n in range(30)]
    bot.host.suggestions = [Suggestion("x" * 101), *many]
    assert ana.suggestions(channel, "/roll d") == ["d", *(f"d{n}" for n in range(24))]
    assert ana.suggestions(channel, f"/roll {'d' * 101}") == []
    assert bot.host.heard == []


def test_a_busy_engine_costs_the_suggestions_but_not_the_answer(api, channel, ana):
    with running(api, timing=replace(QUICK, suggest=0.01)) as bot:
        bot.host.suggestions, bot.host.stalled = [Suggestion("d6")], True
        assert ana.suggestions(channel, "/roll d") == []


@pytest.mark.parametrize(
    ("in_thread", "lacking", "warned"),
    [(False, VIEW, 1), (False, SEND, 1), (True, SEND_IN_THREADS, 1), (True, SEND, 0)],
)
def test_a_command_where_the_bot_may_not_write_says_what_to_allow(
    api, bot, channel, ana, in_thread, lacking, warned
):
    place = api.thread(channel) if in_thread else channel
    place.permissions = INVITED & ~lacking
    ran = ana.run(place, "/roll")
    ran.wait_until_answered()
    assert ["Send Messages" in note for note in ran.notes] == [True] * warned
