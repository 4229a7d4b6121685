"""The waits between an adapter's tries."""

import asyncio
from typing import Protocol


class Retries(Protocol):
    @property
    def first_retry(self) -> float: ...

    @property
    def slowest_retry(self) -> float: ...


class Backoff:
    """Waits that double while a fault lasts."""

    def __init__(self, timing: Retries) -> None:
        self._timing = timing
        self._next = timing.first_retry

    async def wait(self, asked: float | None = None) -> None:
        await asyncio.sleep(self._next if asked is None else asked)
        self._next = min(self._next * 2, self._timing.slowest_retry)

    def reset(self) -> None:
        self._next = self._timing.first_retry
