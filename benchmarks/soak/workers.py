"""A `pbp run` that is cheap to kill and start again."""

import os
import resource
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path

from tests.e2e.program import environment

_NURSERY = Path(__file__).with_name("nursery.py")


class Worker:
    def __init__(self, folder: Path, settings: Mapping[str, str]) -> None:
        self.exits = 0
        """Those that nobody asked for."""
        self._pid: int | None = None
        self._nursery = subprocess.Popen(
            [sys.executable, "-P", _NURSERY],
            cwd=folder,
            env=environment(folder) | dict(settings),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        # Through a pipe, so that it can still log while it may write no file.
        self._logging = threading.Thread(target=self._keep_log, args=[folder / "pbp.log"])
        self._logging.start()

    def start(self) -> None:
        assert self._nursery.stdin is not None
        self._nursery.stdin.write(b"\n")
        self._pid = self._read()

    def kill(self) -> None:
        if self._pid is not None and not self.ended():
            os.kill(self._pid, signal.SIGKILL)
            self._read()
        self._pid = None

    def ended(self) -> bool:
        """True once, if it has exited by itself."""
        assert self._nursery.stdout is not None
        if self._pid is None or not select.select([self._nursery.stdout], [], [], 0)[0]:
            return False
        self._read()
        self._pid = None
        self.exits += 1
        return True

    def limit_files(self, size: int) -> None:
        if self._pid is not None:
            resource.prlimit(self._pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def close(self) -> None:
        self.kill()
        assert self._nursery.stdin is not None
        self._nursery.stdin.close()
        self._nursery.wait()
        self._logging.join()

    def _read(self) -> int:
        assert self._nursery.stdout is not None
        return int(self._nursery.stdout.readline())

    def _keep_log(self, path: Path) -> None:
        assert self._nursery.stderr is not None
        with path.open("ab", buffering=0) as log:
            while chunk := self._nursery.stderr.read(65536):
                log.write(chunk)
