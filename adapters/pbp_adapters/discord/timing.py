"""How long the adapter waits."""

import asyncio
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    acknowledge: float = 5
    """Discord allows 3, so an attempt that is still going after this has failed."""
    suggest: float = 2
    """Suggestions cannot be deferred: with none by then, an empty list is sent in time."""
    fetch: float = 10
    """For one file, retries included. Later input from its chat waits for it."""
    first_retry: float = 0.5
    slowest_retry: float = 120
    """Discord resets the token of a bot that opens 1,000 sessions in a day."""
    last_inputs: float = 1
    """What closing allows for input that is still being handled."""


class Backoff:
    """Waits that double while a fault lasts."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._next = timing.first_retry

    async def wait(self, asked: float | None = None) -> None:
        await asyncio.sleep(self._next if asked is None else asked)
        self._next = min(self._next * 2, self._timing.slowest_retry)
