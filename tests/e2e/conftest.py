from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.e2e.postgresql import PostgreSQL
from tests.e2e.program import Program
from tests.e2e.tables import Game, open_game
from tests.telegram.bot_api import BotApi


@pytest.fixture(scope="session")
def shared_program(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Program]:
    with ExitStack() as stack:
        on_postgresql = request.config.getoption("--postgresql")
        url = stack.enter_context(PostgreSQL()).url if on_postgresql else None
        api, folder = stack.enter_context(BotApi()), tmp_path_factory.mktemp("shared")
        program = stack.enter_context(Program(api, folder, database_url=url))
        program.start()
        yield program


@pytest.fixture
def program(shared_program: Program) -> Iterator[Program]:
    """A running process that other tests use too, each with its own groups and people."""
    logged = len(shared_program.log)
    yield shared_program
    shared_program.api.release()
    try:
        shared_program.settle()
    finally:
        print(shared_program.log[logged:])
        shared_program.check()


@pytest.fixture
def api(program: Program) -> BotApi:
    return program.api


@pytest.fixture
def game(program: Program) -> Game:
    return open_game(program)


@pytest.fixture
def own_program(tmp_path: Path) -> Iterator[Program]:
    """Not started yet, with a server and a database to itself."""
    with BotApi() as api, Program(api, tmp_path) as program:
        yield program
