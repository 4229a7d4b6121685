from collections.abc import Iterator
from pathlib import Path

import pytest

from pbp.api import Added
from tests.matrix.harness import Bot
from tests.matrix.people import User
from tests.matrix.synapse import Synapse
from tests.matrix.table import MatrixProgram, Table
from tests.telegram.bot_api import BotApi


@pytest.fixture(scope="session")
def synapse(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Synapse]:
    with Synapse(tmp_path_factory.mktemp("synapse")) as synapse:
        yield synapse


@pytest.fixture
def ana(synapse: Synapse) -> User:
    return synapse.user("Ana Ruiz")


@pytest.fixture
def bo(synapse: Synapse) -> User:
    return synapse.user("Bo")


@pytest.fixture
def bot(synapse: Synapse, caplog: pytest.LogCaptureFixture) -> Iterator[Bot]:
    """Running, on an account of its own. The test fails if it had to skip anything."""
    user = synapse.user("pbp")
    bot = Bot(user, {"PBP_MATRIX_HOMESERVER": synapse.url, "PBP_MATRIX_TOKEN": user.token})
    bot.start()
    yield bot
    bot.stop()
    logged = [record.getMessage() for record in caplog.get_records("call")]
    assert not [line for line in logged if line.startswith("Could not")]


@pytest.fixture
def room(bot: Bot, ana: User) -> str:
    """A table that Ana made, and that the bot has already joined."""
    room = ana.create(bot.user)
    bot.expect(Added, room)
    return room


@pytest.fixture
def program(synapse: Synapse, tmp_path: Path) -> Iterator[MatrixProgram]:
    """Not started yet, with an account and a database to itself."""
    with BotApi() as api, MatrixProgram(api, tmp_path, synapse) as program:
        yield program


@pytest.fixture
def matrix(program: MatrixProgram, synapse: Synapse) -> Table:
    """An empty table. The same process serves Telegram, at `matrix.program.api`."""
    program.start()
    return Table(program, synapse)
