"""Keeps the rows of timers in step with what a game's state calls for."""

from collections.abc import Collection
from datetime import datetime

from pbp.game.schedule import SILENCE, Kind, timers
from pbp.service.sitting import Sitting
from pbp.service.work import Work
from pbp.store import timers as rows
from pbp.store.people import PersonRow
from pbp.store.timers import TimerRow


def synchronise(sitting: Sitting) -> None:
    """A wait that already has its row keeps it, however far its reminders have got."""
    work, stored = sitting.work, rows.of_game(sitting.work.db, sitting.id)
    wanted = {(t.kind.value, t.prompt, t.member): t.when for t in timers(sitting.state)}

    def holds(row: TimerRow) -> bool:
        when = wanted.get((row.kind, row.prompt, row.member))
        return when is not None and (not isinstance(when, datetime) or when == row.due)

    rows.remove(work.db, [row.id for row in stored if not holds(row)])
    kept = {(row.kind, row.prompt, row.member) for row in stored if holds(row)}
    # Without this, deadlines would play an abandoned game for ever.
    abandoned = any(row.kind == Kind.SILENCE and row.due is None for row in stored)
    for (kind, prompt, member), when in wanted.items():
        if (kind, prompt, member) not in kept and not (abandoned and kind == Kind.DEADLINE):
            personal = kind in (Kind.NUDGE, Kind.SILENCE)
            person = sitting.seats[member].person.id if personal else None
            due = when if isinstance(when, datetime) else work.now + when
            add(work, TimerRow(0, sitting.id, kind, prompt, member, person, 0, due))


def heard(sitting: Sitting) -> None:
    """Someone has written or tapped, so the table is not silent."""
    rows.break_silence(sitting.work.db, sitting.id, sitting.work.now + SILENCE)
    sitting.work.due(sitting.work.now + SILENCE)


def start_over(
    sitting: Sitting, members: Collection[int], prompt: int | None, due: datetime
) -> bool:
    """Takes some members' reminders back to the first. False if there are none."""
    nudges = [
        row
        for row in rows.of_game(sitting.work.db, sitting.id)
        if row.kind == Kind.NUDGE and row.member in members and prompt in (None, row.prompt)
    ]
    rows.remove(sitting.work.db, [row.id for row in nudges])
    for row in {(row.prompt, row.member): row for row in nudges}.values():
        person = sitting.seats[row.member].person.id
        add(sitting.work, row._replace(person=person, stage=0, due=due))
    return bool(nudges)


def plan_digest(work: Work, person: PersonRow, due: datetime | None) -> None:
    old = (row for row in rows.of_people(work.db, [person.id]) if row.kind == Kind.DIGEST)
    rows.remove(work.db, [row.id for row in old])
    if due is not None:
        add(work, TimerRow(0, None, Kind.DIGEST.value, 0, 0, person.id, 0, due))


def add(work: Work, row: TimerRow) -> None:
    rows.add(work.db, row)
    work.due(row.due)
