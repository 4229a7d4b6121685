"""A PostgreSQL server of the tests' own."""

import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Self

from tests.e2e.program import LONG_PATIENCE, free_port


class PostgreSQL:
    def __enter__(self) -> Self:
        self._programs, self._user, self._port = _server_programs(), _unprivileged(), free_port()
        # Not under `tmp_path`, which another user cannot enter.
        self._folder = tempfile.TemporaryDirectory(prefix="pbp-postgresql-")
        self._log = Path(self._folder.name, "log")
        self.url = f"postgresql://pbp@127.0.0.1:{self._port}/postgres"
        if self._user:
            shutil.chown(self._folder.name, self._user)
        self._run(
            "initdb", "--username=pbp", "--auth=trust", "--encoding=UTF8", "--no-locale", "-N"
        )
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._folder:
            if self._running:
                self.crash()

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "--log", str(self._log), "-o", options)
        self._running = True

    def crash(self) -> None:
        """With no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")
        self._running = False

    def _run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [self._programs / program, "--pgdata", "data", *arguments],
            cwd=self._folder.name,
            user=self._user,
            capture_output=True,
            text=True,
            timeout=LONG_PATIENCE,
        )
        assert done.returncode == 0, (done.stderr, self._log.exists() and self._log.read_text())


def _server_programs() -> Path:
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    assert found, "Install PostgreSQL: initdb is neither on PATH nor under /usr/lib/postgresql"
    return Path(found).resolve().parent


def _unprivileged() -> str | None:
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return None
    return "postgres" if any(user.pw_name == "postgres" for user in pwd.getpwall()) else "nobody"
