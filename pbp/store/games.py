"""Games: where each is played, its seeds, its log and its live documents."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from pbp.game.dice import Stream
from pbp.game.events import Event
from pbp.game.records import Document, decode, encode
from pbp.store.address import Address, Lane
from pbp.store.schema import documents, events, games, seeds


class GameRow(NamedTuple):
    id: int
    name: str
    system: str
    adapter: str
    chat: str | None
    thread: str
    reachable: bool

    @property
    def table(self) -> Address:
        assert self.chat is not None, "a game with no chat is never loaded"
        return Address(self.adapter, self.chat, self.thread)


# A game's row is its lock. SQLite ignores FOR UPDATE, but there the whole file is locked.
_BY_ID = select(games).where(games.c.id == bindparam("id")).with_for_update()
_IN_LANE = select(games).where(
    games.c.adapter == bindparam("adapter"), games.c.chat == bindparam("chat")
)
_AT = _IN_LANE.where(games.c.thread == bindparam("thread")).with_for_update()
_DOCUMENTS = select(documents.c.key, documents.c.body).where(documents.c.game_id == bindparam("id"))
_DROP = delete(documents).where(
    documents.c.game_id == bindparam("id"), documents.c.key.in_(bindparam("keys", expanding=True))
)


def by_id(db: Connection, id: int) -> GameRow | None:
    """None also for a game that no longer has a chat."""
    row = db.execute(_BY_ID, {"id": id}).first()
    return GameRow(*row) if row and row.chat is not None else None


def at(db: Connection, address: Address) -> GameRow | None:
    row = db.execute(_AT, address._asdict()).first()
    return GameRow(*row) if row else None


def in_lane(db: Connection, lane: Lane) -> list[GameRow]:
    return [GameRow(*row) for row in db.execute(_IN_LANE.with_for_update(), lane._asdict())]


def every(db: Connection) -> list[GameRow]:
    return [GameRow(*row) for row in db.execute(select(games).order_by(games.c.id))]


def create(
    db: Connection, name: str, system: str, table: Address, secrets: Mapping[Stream, bytes]
) -> GameRow:
    place = {"adapter": table.adapter, "chat": table.chat, "thread": table.thread}
    new = insert(games).values(name=name, system=system, reachable=True, **place)
    id = db.execute(new.returning(games.c.id)).scalar_one()
    row = GameRow(id, name, system, table.adapter, table.chat, table.thread, reachable=True)
    db.execute(
        insert(seeds),
        [{"game_id": row.id, "stream": s.value, "secret": secret} for s, secret in secrets.items()],
    )
    return row


def move(db: Connection, id: int, chat: str | None) -> None:
    db.execute(update(games).where(games.c.id == id).values(chat=chat))


def set_reachable(db: Connection, id: int, reachable: bool) -> None:
    db.execute(update(games).where(games.c.id == id).values(reachable=reachable))


def seeds_of(db: Connection, id: int) -> dict[Stream, bytes]:
    rows = db.execute(select(seeds.c.stream, seeds.c.secret).where(seeds.c.game_id == id))
    return {Stream(stream): secret for stream, secret in rows}


def documents_of(db: Connection, id: int) -> dict[str, Document]:
    return {key: decode(body, Document) for key, body in db.execute(_DOCUMENTS, {"id": id})}


def append(db: Connection, id: int, event: Event) -> None:
    db.execute(insert(events), {"game_id": id, "number": event.number, "body": encode(event)})
    db.execute(_DROP, {"id": id, "keys": list(event.changes)})
    kept = [(key, document) for key, document in event.changes.items() if document is not None]
    db.execute(insert(documents), [{"game_id": id, "key": k, "body": encode(d)} for k, d in kept])


def event(db: Connection, id: int, number: int) -> Event:
    wanted = select(events.c.body).where(events.c.game_id == id, events.c.number == number)
    return decode(db.execute(wanted).scalar_one(), Event)


def log(db: Connection, id: int) -> Iterator[Event]:
    bodies = select(events.c.body).where(events.c.game_id == id).order_by(events.c.number)
    return (decode(body, Event) for body in db.scalars(bodies))
