"""Messages delivered to a platform that has no server but ours to keep them."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, and_, delete, insert, or_, select, update

from pbp.store.schema import page_messages

SPENT = ""
"""The body of one that is no longer shown. Its row stays, so that an edit does not resend it."""


class PageMessage(NamedTuple):
    id: int
    at: datetime
    chat: str
    body: str


def put(db: Connection, row: PageMessage, adapter: str, game: int | None) -> None:
    """A repeat changes nothing."""
    if db.scalar(select(page_messages.c.id).where(page_messages.c.id == row.id)) is None:
        db.execute(insert(page_messages).values(adapter=adapter, game_id=game, **row._asdict()))


def rewrite(db: Connection, id: int, body: str) -> None:
    db.execute(update(page_messages).filter_by(id=id).values(body=body))


def body_of(db: Connection, id: int) -> str | None:
    body: str | None = db.scalar(select(page_messages.c.body).filter_by(id=id))
    return body


def newest(db: Connection, adapter: str, chat: str, game: int, most: int) -> list[PageMessage]:
    """Oldest first. A message that belongs to no game is shown with every game."""
    about = or_(page_messages.c.game_id == game, page_messages.c.game_id.is_(None))
    wanted = select(*(page_messages.c[name] for name in PageMessage._fields)).where(
        and_(page_messages.c.adapter == adapter, page_messages.c.chat == chat, about)
    )
    wanted = wanted.where(page_messages.c.body != SPENT)
    rows = db.execute(wanted.order_by(page_messages.c.id.desc()).limit(most)).all()
    return [PageMessage(*row) for row in reversed(rows)]


def remove(db: Connection, game: int, chat: str | None = None) -> None:
    """Those of one chat, or of all."""
    of_game = delete(page_messages).filter_by(game_id=game)
    db.execute(of_game if chat is None else of_game.filter_by(chat=chat))


def prune(db: Connection, before: datetime) -> None:
    db.execute(delete(page_messages).where(page_messages.c.at < before))
