"""Exports that were asked for in a chat, and are still to be made."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from pbp.store.address import Address
from pbp.store.schema import errands


class Errand(NamedTuple):
    id: int
    game: int
    member: int
    format: str
    card: int | None
    """The message that shows its progress."""
    address: Address


def add(db: Connection, errand: Errand) -> None:
    values = (*errand[1:-1], *errand.address)
    db.execute(insert(errands), dict(zip(errands.c.keys()[1:], values, strict=True)))


def first(db: Connection, **where: int) -> Errand | None:
    row = db.execute(select(errands).filter_by(**where).order_by(errands.c.id).limit(1)).first()
    if row is None:
        return None
    address = Address(row.adapter, row.chat, row.thread, row.reader_id)
    return Errand(row.id, row.game_id, row.member, row.format, row.card_id, address)


def remove(db: Connection, id: int) -> None:
    db.execute(delete(errands).where(errands.c.id == id))
