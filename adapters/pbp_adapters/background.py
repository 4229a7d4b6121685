"""Tasks that nobody awaits, and that get a moment to finish when an adapter closes."""

import asyncio
from collections.abc import Coroutine
from typing import Any


class Background:
    def __init__(self, last_seconds: float) -> None:
        self._last_seconds = last_seconds
        self._running: set[asyncio.Task[None]] = set()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._running.add(task := asyncio.create_task(work))
        task.add_done_callback(self._running.discard)
        return task

    async def close(self) -> None:
        if not self._running:
            return
        try:
            await asyncio.wait(self._running, timeout=self._last_seconds)
        finally:
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)
