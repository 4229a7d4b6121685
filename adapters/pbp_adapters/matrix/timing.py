"""How long the adapter waits."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    request: float = 60
    """Generous, because joining a room on another server is slow."""
    long_poll: float = 30
    fetch: float = 20
    """For one file. Every later input waits for it."""
    first_retry: float = 0.25
    slowest_retry: float = 15
    last_errands: float = 1
    """What closing allows for answers that are still being sent."""
