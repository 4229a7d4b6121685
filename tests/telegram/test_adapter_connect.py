import asyncio
import traceback

import pytest

from pbp.api import BadSetting, Chat, CommandMenu, Delivered, Message, Outgoing, Run, TryLater
from tests.telegram.bot_api import TOKEN, BotApi, Raw, User
from tests.telegram.harness import RecordingHost, adapter_for, running

MENUS = [
    CommandMenu("en", False, (("roll", "Roll dice"),)),
    CommandMenu("en", True, (("game", "Pick a game"),)),
    CommandMenu("es", False, (("dados", "Tira dados"),)),
    CommandMenu("es", True, (("partida", "Elige partida"),)),
]


def test_a_refused_token_is_a_bad_setting_that_does_not_quote_it(api: BotApi) -> None:
    wrong = "424242:wrong"
    adapter = adapter_for(api, PBP_TELEGRAM_TOKEN=wrong)

    async def connect() -> None:
        try:
            await adapter.connect(RecordingHost())
        finally:
            await adapter.close()

    with pytest.raises(BadSetting, match="PBP_TELEGRAM_TOKEN") as refusal:
        asyncio.run(connect())
    assert wrong not in "".join(traceback.format_exception(refusal.value))


def test_connecting_waits_out_an_outage_without_logging_the_token(
    api: BotApi, caplog: pytest.LogCaptureFixture
) -> None:
    api.fail("getMe", 502)
    api.fail("getMe", "drop")
    api.fail("getMe", Raw(200, "{}"))
    api.fail("getMe", Raw(503, f"No upstream for /bot{TOKEN}/getMe"))
    with running(api):
        assert [call.status for call in api.calls("getMe")] == [502, None, 200, 503, 200]
    ours = [record.getMessage() for record in caplog.records if record.name.startswith("pbp")]
    assert "No upstream for /bot[token]/getMe" in ours[3]


@pytest.mark.parametrize("failures", [0, 2])
def test_a_leftover_webhook_is_cleared_and_its_updates_kept(
    api: BotApi, ana: User, failures: int
) -> None:
    api.world.webhook = "left over"
    api.fail("deleteWebhook", 500, times=failures)
    ana.start()
    with running(api) as bot:
        assert len(bot.heard()) == 1


def test_menus_go_out_per_language_and_scope_and_the_first_language_is_the_default(
    api: BotApi,
) -> None:
    api.fail("setMyCommands", 502, times=2)
    with running(api, RecordingHost(MENUS)):
        api.wait_for(lambda: len(api.menus) == 6)
    assert {key: commands[0][0] for key, commands in api.menus.items()} == {
        ("all_group_chats", ""): "roll",
        ("all_group_chats", "en"): "roll",
        ("all_group_chats", "es"): "dados",
        ("all_private_chats", ""): "game",
        ("all_private_chats", "en"): "game",
        ("all_private_chats", "es"): "partida",
    }


def test_a_menu_is_trimmed_to_what_telegram_can_list(api: BotApi) -> None:
    menu = CommandMenu("pt-BR", True, (("ação", "Age"), ("dados", "x" * 300)))
    with running(api, RecordingHost([menu])):
        commands = api.wait_for(lambda: api.menus.get(("all_private_chats", "pt")))
    assert commands == [("dados", "x" * 256)]


def test_a_refused_menu_does_not_cost_the_others(api: BotApi) -> None:
    api.fail("setMyCommands", 400)
    with running(api, RecordingHost(MENUS)):
        api.wait_for(lambda: len(api.menus) == 5)
    assert ("all_group_chats", "") not in api.menus


def test_a_hanging_menu_does_not_hold_up_the_bot(api: BotApi, ana: User) -> None:
    api.fail("setMyCommands", "hang")
    ana.start()
    with running(api, RecordingHost(MENUS)) as bot:
        assert len(bot.heard()) == 1
        assert isinstance(bot.deliver(ana.private, "Hello"), Delivered)


def test_an_adapter_cancelled_while_connecting_closes_and_delivers_nothing(api: BotApi) -> None:
    api.fail("getMe", "hang")
    adapter = adapter_for(api)

    async def give_up() -> object:
        connecting = asyncio.create_task(adapter.connect(RecordingHost()))
        await asyncio.to_thread(api.wait_for, lambda: api.calls("getMe"))
        connecting.cancel()
        await asyncio.wait([connecting])
        await adapter.close()
        return await adapter.deliver(Outgoing(1, Chat("1"), Message((Run("Hello"),))))

    assert isinstance(asyncio.run(give_up()), TryLater)
    assert not api.calls("sendMessage")


@pytest.mark.parametrize("bypassed", [False, True])
def test_a_proxy_in_the_environment_is_used_unless_the_server_is_exempt(api, monkeypatch, bypassed):
    asked = []

    async def proxy(reader, writer):
        asked.append(await reader.readline())
        writer.close()

    async def examine():
        async with await asyncio.start_server(proxy, "127.0.0.1", 0) as server:
            monkeypatch.setenv("http_proxy", f"127.0.0.1:{server.sockets[0].getsockname()[1]}")
            monkeypatch.setenv("no_proxy", "127.0.0.1" if bypassed else "other.invalid")
            return await adapter_for(api).examine()

    assert asyncio.run(examine())[0].verdict == ("ok" if bypassed else "failed")
    assert bool(asked) != bypassed
