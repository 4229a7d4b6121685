from collections.abc import Iterator

import pytest

from tests.telegram.bot_api import BotApi, Group, User
from tests.telegram.harness import RunningBot, running


@pytest.fixture
def api(monkeypatch: pytest.MonkeyPatch) -> Iterator[BotApi]:
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with BotApi() as api:
        yield api


@pytest.fixture
def bot(api: BotApi) -> Iterator[RunningBot]:
    with running(api) as bot:
        yield bot


@pytest.fixture
def ana(api: BotApi) -> User:
    return api.user("Ana Ruiz", username="ana", language="es-MX")


@pytest.fixture
def group(api: BotApi, bot: RunningBot, ana: User) -> Group:
    """A forum where the bot is an admin, and has already heard so."""
    group = api.group("Tombstone", ana, forum=True)
    group.add_bot(admin=True)
    bot.heard()
    return group
