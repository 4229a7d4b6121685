"""Work done in the background, so that a slow or throttled request holds up no input."""

import asyncio
from collections.abc import Awaitable, Callable

from pbp_adapters.matrix.errors import attempt
from pbp_adapters.matrix.timing import Timing


class Errands:
    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._running: set[asyncio.Task[None]] = set()
        self._newest: dict[str, asyncio.Task[None]] = {}

    def start(self, room: str, what: str, step: Callable[[], Awaitable[object]]) -> None:
        """The errands of one room run in order."""
        earlier = self._newest.get(room)

        async def run() -> None:
            if earlier is not None:
                await asyncio.wait([earlier])
            await attempt(f"{what} {room}", step, self._timing)
            if self._newest[room] is task:
                del self._newest[room]

        task = self._newest[room] = asyncio.create_task(run())
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def close(self) -> None:
        if not self._running:
            return
        try:
            await asyncio.wait(self._running, timeout=self._timing.last_errands)
        finally:
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)
