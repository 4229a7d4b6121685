"""`pbp run` on a real PostgreSQL server."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.e2e.program import LONG_PATIENCE, Program
from tests.e2e.scenario import play_a_check_through_crashes
from tests.telegram.bot_api import BotApi

pytestmark = pytest.mark.slow


def server_programs() -> Path:
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if found is None:
        pytest.fail("Install PostgreSQL: initdb is neither on PATH nor under /usr/lib/postgresql")
    return Path(found).resolve().parent


def unprivileged_user() -> str | None:
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return None
    return "postgres" if any(user.pw_name == "postgres" for user in pwd.getpwall()) else "nobody"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def database_url() -> Iterator[str]:
    programs, user = server_programs(), unprivileged_user()
    # Not under `tmp_path`, which another user cannot enter.
    with tempfile.TemporaryDirectory(prefix="pbp-postgresql-") as folder:
        log = Path(folder, "log")

        def run(program: str, *arguments: str) -> None:
            done = subprocess.run(
                [programs / program, "--pgdata", "data", *arguments],
                cwd=folder,
                user=user,
                capture_output=True,
                text=True,
                timeout=LONG_PATIENCE,
            )
            assert done.returncode == 0, (done.stderr, log.exists() and log.read_text())

        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=pbp", "--auth=trust", "--encoding=UTF8", "--no-locale", "-N")
        port = free_port()
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories=''"
        run("pg_ctl", "start", "--wait", "--log", str(log), "-o", options)
        try:
            yield f"postgresql://pbp@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


def test_a_check_survives_a_kill_between_every_two_steps(database_url: str, tmp_path: Path) -> None:
    with BotApi() as api, Program(api, tmp_path, database_url=database_url) as program:
        play_a_check_through_crashes(program)
        assert not program.sqlite_file.exists()
