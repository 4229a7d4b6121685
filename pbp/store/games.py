"""Games: where each is played, its log and its live documents."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, or_, select, update

from pbp.game.events import Event
from pbp.game.records import Document, decode, encode
from pbp.store.address import Address, Lane
from pbp.store.schema import documents, events, games


class GameRow(NamedTuple):
    id: int
    name: str
    system: str
    adapter: str
    chat: str | None
    thread: str
    reachable: bool
    second_adapter: str | None = None
    second_chat: str | None = None
    second_thread: str | None = None

    @property
    def second(self) -> Address | None:
        """A chat that shares its posts and results."""
        if self.second_adapter is None or self.second_chat is None:
            return None
        return Address(self.second_adapter, self.second_chat, self.second_thread or "")

    @property
    def table(self) -> Address:
        assert self.chat is not None, "a game with no chat is never loaded"
        return Address(self.adapter, self.chat, self.thread)


_GAME = select(*(games.c[name] for name in GameRow._fields))
# A game's row is its lock. SQLite ignores FOR UPDATE, but there the whole file is locked.
_BY_ID = _GAME.where(games.c.id == bindparam("id")).with_for_update()
_IN_LANE = _GAME.where(games.c.adapter == bindparam("adapter"), games.c.chat == bindparam("chat"))
_AT = _IN_LANE.where(games.c.thread == bindparam("thread")).with_for_update()
_HEARING = _GAME.where(
    or_(
        *(
            (games.c[f"{which}adapter"] == bindparam("adapter"))
            & (games.c[f"{which}chat"] == bindparam("chat"))
            & (games.c[f"{which}thread"] == bindparam("thread"))
            for which in ("", "second_")
        )
    )
).with_for_update()
_DOCUMENTS = select(documents.c.key, documents.c.body).where(documents.c.game_id == bindparam("id"))
_DROP = delete(documents).where(
    documents.c.game_id == bindparam("id"), documents.c.key == bindparam("dropped")
)
_ADD_EVENT, _PUT = insert(events), insert(documents)


def by_id(db: Connection, id: int) -> GameRow | None:
    """None also for a game that no longer has a chat."""
    row = db.execute(_BY_ID, {"id": id}).first()
    return GameRow(*row) if row and row.chat is not None else None


def exists(db: Connection, id: int) -> bool:
    return db.execute(_BY_ID, {"id": id}).first() is not None


def stored(db: Connection, id: int) -> GameRow:
    """Even if it has no chat."""
    return GameRow(*db.execute(_BY_ID, {"id": id}).one())


def heard_in(db: Connection, address: Address) -> GameRow | None:
    """The game whose table or second chat it is."""
    row = db.execute(_HEARING, address._asdict()).first()
    return GameRow(*row) if row else None


def at(db: Connection, address: Address) -> GameRow | None:
    row = db.execute(_AT, address._asdict()).first()
    return GameRow(*row) if row else None


def in_lane(db: Connection, lane: Lane) -> list[GameRow]:
    return [GameRow(*row) for row in db.execute(_IN_LANE.with_for_update(), lane._asdict())]


def count(db: Connection) -> int:
    return db.scalar(select(func.count()).select_from(games)) or 0


def every(db: Connection) -> list[GameRow]:
    return [GameRow(*row) for row in db.execute(_GAME.order_by(games.c.id))]


def create(db: Connection, name: str, system: str, table: Address) -> GameRow:
    place = {"adapter": table.adapter, "chat": table.chat, "thread": table.thread}
    new = insert(games).values(name=name, system=system, reachable=True, **place)
    id = db.execute(new.returning(games.c.id)).scalar_one()
    return GameRow(id, name, system, table.adapter, table.chat, table.thread, reachable=True)


def park(db: Connection, name: str, system: str, timers: str) -> int:
    """A game with no chat yet."""
    new = insert(games).values(name=name, system=system, reachable=True, adapter="", thread="")
    id: int = db.execute(new.values(parked=timers).returning(games.c.id)).scalar_one()
    return id


def parked(db: Connection, id: int) -> str | None:
    timers: str | None = db.scalar(select(games.c.parked).where(games.c.id == id))
    return timers


def unpark(db: Connection, id: int, table: Address) -> str:
    """Gives it a chat, and returns its timers."""
    timers, place = (
        parked(db, id),
        {"adapter": table.adapter, "chat": table.chat, "thread": table.thread},
    )
    db.execute(update(games).where(games.c.id == id).values(parked=None, **place))
    return timers or "[]"


def move(db: Connection, id: int, chat: str | None) -> None:
    db.execute(update(games).where(games.c.id == id).values(chat=chat))


def set_second(db: Connection, id: int, address: Address | None) -> None:
    place = zip(GameRow._fields[-3:], address or [None] * 3, strict=False)
    db.execute(update(games).where(games.c.id == id).values(dict(place)))


def move_seconds(db: Connection, lane: Lane, chat: str) -> None:
    there = update(games).filter_by(second_adapter=lane.adapter, second_chat=lane.chat)
    db.execute(there.values(second_chat=chat))


def set_reachable(db: Connection, id: int, reachable: bool) -> None:
    db.execute(update(games).where(games.c.id == id).values(reachable=reachable))


def documents_of(db: Connection, id: int) -> dict[str, Document]:
    return {key: decode(body, Document) for key, body in db.execute(_DOCUMENTS, {"id": id})}


def append(db: Connection, id: int, event: Event) -> None:
    add_events(db, id, [event])
    db.execute(_DROP, [{"id": id, "dropped": key} for key in event.changes])
    put_documents(db, id, {key: one for key, one in event.changes.items() if one is not None})


def add_events(db: Connection, id: int, added: Sequence[Event]) -> None:
    db.execute(_ADD_EVENT, [{"game_id": id, "number": e.number, "body": encode(e)} for e in added])


def put_documents(db: Connection, id: int, put: Mapping[str, Document]) -> None:
    db.execute(_PUT, [{"game_id": id, "key": k, "body": encode(d)} for k, d in put.items()])


def bodies(db: Connection, id: int, first: int, last: int) -> Sequence[str]:
    """Events as they are stored."""
    wanted = select(events.c.body).where(
        events.c.game_id == id, events.c.number.between(first, last)
    )
    return db.scalars(wanted.order_by(events.c.number)).all()


def newest(db: Connection, id: int, most: int) -> list[Event]:
    """Oldest first."""
    bodies = select(events.c.body).where(events.c.game_id == id).order_by(events.c.number.desc())
    return [decode(body, Event) for body in reversed(db.scalars(bodies.limit(most)).all())]


def event(db: Connection, id: int, number: int) -> Event:
    wanted = select(events.c.body).where(events.c.game_id == id, events.c.number == number)
    return decode(db.execute(wanted).scalar_one(), Event)


def log(db: Connection, id: int) -> Iterator[Event]:
    stored = select(events.c.body).where(events.c.game_id == id).order_by(events.c.number)
    return (decode(body, Event) for body in db.scalars(stored))
