"""The seeds of a game's dice. Each stream has one live seed, after any that were revealed."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from pbp.game.dice import Stream, fingerprint
from pbp.store.schema import seeds

_BYTES = 32


class SeedRow(NamedTuple):
    stream: str
    first: int
    """The number of its first draw."""
    fingerprint: str
    secret: bytes | None
    """None if the game was moved here without it."""
    live: bool


_OF_GAME = select(*(seeds.c[name] for name in SeedRow._fields)).where(
    seeds.c.game_id == bindparam("game")
)
_LIVE = _OF_GAME.where(seeds.c.live)


def live_seeds(db: Connection, game: int) -> dict[Stream, bytes]:
    return {Stream(row.stream): row.secret for row in db.execute(_LIVE, {"game": game})}


def every_seed(db: Connection, game: int) -> list[SeedRow]:
    return [SeedRow(*row) for row in db.execute(_OF_GAME.order_by(seeds.c.id), {"game": game})]


def add_seed(db: Connection, game: int, seed: SeedRow) -> None:
    db.execute(insert(seeds), {"game_id": game, **seed._asdict()})


def new_seed(db: Connection, game: int, stream: Stream, first: int) -> str:
    """A new live seed in place of any other. Returns its fingerprint."""
    db.execute(update(seeds).filter_by(game_id=game, stream=stream.value).values(live=False))
    secret = secrets.token_bytes(_BYTES)
    add_seed(db, game, SeedRow(stream.value, first, fingerprint(secret), secret, live=True))
    return fingerprint(secret)


def first_of_each_game(db: Connection) -> set[str]:
    """Their fingerprints, which tell games apart better than ids that a new database reuses."""
    first = select(func.min(seeds.c.id)).group_by(seeds.c.game_id)
    return set(db.scalars(select(seeds.c.fingerprint).where(seeds.c.id.in_(first))))
