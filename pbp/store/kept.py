"""Messages delivered to a platform that has no server but ours to keep them."""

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


def newest(db: Connection, adapter: str, chat: str, game: int, most: int) -> list[Kept]:
    """Oldest first. A message that belongs to no game is shown with every game."""
    about = or_(kept.c.game_id == game, kept.c.game_id.is_(None))
    wanted = select(*(kept.c[name] for name in Kept._fields)).where(
        and_(kept.c.adapter == adapter, kept.c.chat == chat, about)
    )
    rows = db.execute(wanted.order_by(kept.c.id.desc()).limit(most)).all()
    return [Kept(*row) for row in reversed(rows)]


def remove(db: Connection, game: int, chat: str | None = None) -> None:
    """Those of one chat, or of all."""
    of_game = delete(kept).filter_by(game_id=game)
    db.execute(of_game if chat is None else of_game.filter_by(chat=chat))


def prune(db: Connection, before: datetime) -> None:
    db.execute(delete(kept).where(kept.c.at < before))
