"""Messages delivered to a platform that has no server but ours to keep them."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, and_, delete, insert, or_, select, update

from pbp.store.schema import kept


class Kept(NamedTuple):
    id: int
    at: datetime
    chat: str
    body: str


def put(db: Connection, row: Kept, adapter: str, game: int | None) -> None:
    """A repeat changes nothing."""
    if db.scalar(select(kept.c.id).where(kept.c.id == row.id)) is None:
        db.execute(insert(kept).values(adapter=adapter, game_id=game, **row._asdict()))


def rewrite(db: Connection, id: int, body: str) -> bool:
    return bool(db.execute(update(kept).where(kept.c.id == id).values(body=body)).rowcount)


def newest(
    db: Connection, adapter: str, chats: Collection[str], game: int, most: int
) -> list[Kept]:
    """Oldest first. A message that belongs to no game is shown with every game."""
    about = or_(kept.c.game_id == game, kept.c.game_id.is_(None))
    wanted = select(*(kept.c[name] for name in Kept._fields)).where(
        and_(kept.c.adapter == adapter, kept.c.chat.in_(chats), about)
    )
    rows = db.execute(wanted.order_by(kept.c.id.desc()).limit(most)).all()
    return [Kept(*row) for row in reversed(rows)]


def prune(db: Connection, before: datetime) -> None:
    db.execute(delete(kept).where(kept.c.at < before))
