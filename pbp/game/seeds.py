"""Revealing a seed, which starts a new one."""

from msgspec.structs import replace

from pbp.game.dice import Stream
from pbp.game.draft import Draft
from pbp.game.events import Tally
from pbp.game.records import Aside
from pbp.game.state import State


class SeedRenewed(Aside, frozen=True, tag="seed.renewed/1"):
    stream: Stream
    fingerprint: str
    """Of the new seed."""
    revealed: str = ""
    """The old seed in hexadecimal. It is empty if the game was moved here without it."""


def drawn_from(state: State, stream: Stream) -> int:
    return state.get(Tally).counts.get(stream.value, 0)


def renew(draft: Draft, stream: Stream, old: bytes | None, new: str) -> None:
    draft.put(replace(draft.game, hashes={**draft.game.hashes, stream.value: new}))
    draft.tell(SeedRenewed(stream, new, old.hex() if old else ""))
