"""How long the adapter waits."""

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
