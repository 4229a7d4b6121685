"""How long the adapter waits."""

import asyncio
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    request: float = 20
    """Generous, because a send that times out may have arrived, and its retry would repeat it."""
    long_poll: int = 25
    fetch: float = 10
    """For one file, retries included. Every later update waits for it."""
    first_retry: float = 0.25
    slowest_retry: float = 15
    """Well under the 150 seconds for which Telegram keeps a button press."""
    last_answers: float = 1
    """What closing allows for taps that are still being answered."""


class Backoff:
    """Waits that double while a fault lasts."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._next = timing.first_retry

    async def wait(self, asked: float | None = None) -> None:
        await asyncio.sleep(self._next if asked is None else asked)
        self._next = min(self._next * 2, self._timing.slowest_retry)

    def reset(self) -> None:
        self._next = self._timing.first_retry
