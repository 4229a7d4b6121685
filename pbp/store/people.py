"""People, their accounts, and their seats at tables."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from pbp.store.address import Address, Lane
from pbp.store.schema import accounts, people, seats


class PersonRow(NamedTuple):
    id: int
    name: str
    language: str | None
    client_language: str | None
    current_game: int | None
    preferences: str | None
    adapter: str
    account: str
    username: str | None
    private_chat: str | None

    @property
    def address(self) -> Address:
        return Address(self.adapter, self.private_chat or "", reader=self.id)


class SeatRow(NamedTuple):
    person: PersonRow
    present: bool


_PERSON = select(
    people, accounts.c.adapter, accounts.c.account, accounts.c.username, accounts.c.private_chat
).join_from(people, accounts)
_BY_ACCOUNT = _PERSON.where(
    accounts.c.adapter == bindparam("adapter"), accounts.c.account == bindparam("account")
)
_SEATED = (
    _PERSON.add_columns(seats.c.member, seats.c.present)
    .join_from(people, seats)
    .where(seats.c.game_id == bindparam("game"))
    .order_by(seats.c.member)
)


def by_account(db: Connection, adapter: str, account: str) -> PersonRow | None:
    row = db.execute(_BY_ACCOUNT, {"adapter": adapter, "account": account}).first()
    return PersonRow(*row) if row else None


def by_id(db: Connection, id: int) -> PersonRow:
    return PersonRow(*db.execute(_PERSON.where(people.c.id == id)).one())


def by_private_chat(db: Connection, lane: Lane) -> PersonRow | None:
    wanted = _PERSON.where(accounts.c.adapter == lane.adapter, accounts.c.private_chat == lane.chat)
    row = db.execute(wanted).first()
    return PersonRow(*row) if row else None


def create(db: Connection, adapter: str, account: str, name: str) -> PersonRow:
    id = db.execute(insert(people).values(name=name).returning(people.c.id)).scalar_one()
    db.execute(insert(accounts).values(adapter=adapter, account=account, person_id=id))
    return PersonRow(id, name, None, None, None, None, adapter, account, None, None)


def save(db: Connection, person: PersonRow) -> None:
    db.execute(
        update(people)
        .where(people.c.id == person.id)
        .values(
            name=person.name,
            language=person.language,
            client_language=person.client_language,
            current_game_id=person.current_game,
            preferences=person.preferences,
        )
    )
    db.execute(
        update(accounts)
        .where(accounts.c.adapter == person.adapter, accounts.c.account == person.account)
        .values(username=person.username, private_chat=person.private_chat)
    )


def seated_at(db: Connection, game: int) -> dict[int, SeatRow]:
    rows = db.execute(_SEATED, {"game": game})
    return {row.member: SeatRow(PersonRow(*row[:-2]), row.present) for row in rows}


def games_of(db: Connection, person: int) -> list[int]:
    theirs = select(seats.c.game_id).where(seats.c.person_id == person, seats.c.present)
    return list(db.scalars(theirs.order_by(seats.c.game_id)))


def seat(db: Connection, game: int, person: int) -> int:
    last = db.scalar(select(func.max(seats.c.member)).where(seats.c.game_id == game)) or 0
    db.execute(insert(seats).values(game_id=game, member=last + 1, person_id=person, present=True))
    return last + 1


def set_present(db: Connection, game: int, member: int, present: bool) -> None:
    theirs = update(seats).where(seats.c.game_id == game, seats.c.member == member)
    db.execute(theirs.values(present=present))
