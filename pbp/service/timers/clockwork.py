"""What happens to a game with nobody asking: its timers, and catching up after an outage."""

from collections.abc import Sequence
from datetime import timedelta

from pbp.api.adapter import Adapter
from pbp.chat.notes import Note
from pbp.game import schedule
from pbp.game.absence import come_back, is_covered
from pbp.game.clock import Clock
from pbp.game.flows import next_alarm
from pbp.game.schedule import Kind
from pbp.game.state import Status
from pbp.game.text import _
from pbp.service.outputs import mail, telling
from pbp.service.sitting import Sitting, load_by_id
from pbp.service.timers import timing
from pbp.service.work import Work
from pbp.store import timers
from pbp.store.outbox import Letter

BETWEEN_BEATS = timedelta(seconds=20)
_MISSED_BEATS = timedelta(minutes=3)
_BRIEF = timedelta(hours=1)
"""An outage that is not worth rewriting a timer of every game for."""


def ring(work: Work, game: int) -> None:
    """Fires all of a game's due timers as one event, so that the table hears of them once."""
    sitting = load_by_id(work, game)
    if sitting is None:
        raise LookupError(f"game {game} has timers but cannot be loaded")
    due = [row for row in timers.of_game(work.db, game) if row.due and row.due <= work.now]
    due = [row for row in due if row.person is None]
    draft = sitting.draft(None)
    for row in sorted(due, key=lambda row: row.due or work.now):
        schedule.ring(draft, Kind(row.kind), row.prompt, row.member)
    timers.remove(work.db, [row.id for row in due])
    telling.commit(sitting, draft)


def arrive(sitting: Sitting, member: int) -> None:
    """Before anyone's input: what is overdue comes first, and they are plainly not away."""
    state = sitting.state
    if state.game.status is not Status.PLAYING:
        return
    timing.heard(sitting)
    alarm = next_alarm(state)
    overdue = alarm is not None and alarm.at <= state.get(Clock).reading(sitting.work.now)
    if overdue or is_covered(state, member):
        draft = sitting.draft(None)
        if is_covered(state, member):
            come_back(draft, member)
        telling.commit(sitting, draft)


def keep_time(work: Work, adapters: Sequence[Adapter]) -> None:
    """A suspended machine or a locked database is an outage too, though nothing restarts."""
    alive = timers.last_beat(work.db)
    if alive is None or work.now - alive > _MISSED_BEATS:
        recover(work, adapters)
    else:
        timers.beat(work.db, work.now)


def recover(work: Work, adapters: Sequence[Adapter]) -> None:
    """The time that the engine was down counts for no deadline or silence."""
    alive = timers.last_beat(work.db)
    outage = max(work.now - alive, timedelta()) if alive else timedelta()
    silences = timers.of_kind(work.db, Kind.SILENCE) if outage > _BRIEF else []
    for row in (*timers.of_kind(work.db, Kind.DEADLINE), *silences):
        timers.reschedule(work.db, row.id, row.stage, row.due and row.due + outage)
    timers.beat(work.db, work.now)
    for adapter in adapters:
        if adapter.keeps_input and outage > adapter.keeps_input:
            _warn_of_gap(work, adapter.name, adapter.keeps_input)


def _warn_of_gap(work: Work, adapter: str, kept: timedelta) -> None:
    """Tells the tables that were active before an outage that outlasted the platform's memory."""
    warning = _(
        "I was offline for a while, and may have missed messages over {duration} old. "
        "If a command went unanswered, send it again.",
        duration=_.plural("{count} hour", "{count} hours", kept // timedelta(hours=1)),
    )
    for game in dict.fromkeys(row.game for row in timers.of_kind(work.db, Kind.SILENCE)):
        sitting = load_by_id(work, game)
        if sitting is not None and sitting.row.adapter == adapter:
            message = mail.compose(Note(warning), sitting.state.game.language)
            mail.post(work, Letter(sitting.row.table, mail.pack(message), game))
