import logging
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.discord.discord_api import DiscordApi
from tests.discord.fake.people import User
from tests.discord.fake.state import Channel
from tests.discord.harness import RunningBot, running
from tests.discord.party import Party
from tests.discord.program import DiscordProgram


@pytest.fixture
def api(caplog: pytest.LogCaptureFixture) -> Iterator[DiscordApi]:
    """The test fails if the adapter, discord.py or the stand-in logged a traceback."""
    with DiscordApi() as api:
        yield api
    crashes = [record for record in caplog.get_records("call") if record.exc_info]
    assert not crashes, logging.Formatter().format(crashes[0])


@pytest.fixture
def channel(api: DiscordApi) -> Channel:
    return api.server()


@pytest.fixture
def bot(api: DiscordApi, channel: Channel) -> Iterator[RunningBot]:
    """The adapter alone, in a server that it had already joined."""
    with running(api) as bot:
        yield bot


@pytest.fixture
def ana(api: DiscordApi) -> User:
    return api.user("Ana Ruiz")


@pytest.fixture(scope="session")
def shared_discord(tmp_path_factory: pytest.TempPathFactory) -> Iterator[DiscordProgram]:
    with DiscordApi() as api, DiscordProgram(api, tmp_path_factory.mktemp("discord")) as program:
        program.start()
        yield program


@pytest.fixture
def party(shared_discord: DiscordProgram) -> Iterator[Party]:
    """A server and people of its own, on a running process that other tests use too."""
    logged = len(shared_discord.log)
    yield Party(shared_discord)
    try:
        shared_discord.settle()
    finally:
        print(shared_discord.log[logged:])
        shared_discord.check()


@pytest.fixture
def own_program(api: DiscordApi, tmp_path: Path) -> Iterator[DiscordProgram]:
    """Not started yet, with a stand-in and a database to itself."""
    with DiscordProgram(api, tmp_path) as program:
        yield program
