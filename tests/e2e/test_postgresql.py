"""`pbp run` on a real PostgreSQL server."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.e2e.postgresql import PostgreSQL
from tests.e2e.program import Program
from tests.e2e.scenario import play_a_check_through_crashes
from tests.telegram.bot_api import BotApi

pytestmark = pytest.mark.slow


@pytest.fixture
def database_url() -> Iterator[str]:
    with PostgreSQL() as server:
        yield server.url


def test_a_check_survives_a_kill_between_every_two_steps(database_url: str, tmp_path: Path) -> None:
    with BotApi() as api, Program(api, tmp_path, database_url=database_url) as program:
        play_a_check_through_crashes(program)
        assert not program.sqlite_file.exists()
