"""The backups that `pbp run` makes by itself."""

import asyncio
import logging
import re
import shutil
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import URL

from pbp.api import BadSetting
from pbp.chat.durations import parse_duration
from pbp.chat.language import plain
from pbp.cli.backup import BACKUP_DIR, STAMP, back_up, backup_folder, new_name
from pbp.cli.settings import configured_url
from pbp.cli.storage import FAULTS
from pbp.game.text import Refusal, _
from pbp.store import seeds
from pbp.store.backups import UNFINISHED
from pbp.store.inspecting import snapshot, url_of
from pbp_adapters.settings import value_of

log = logging.getLogger(__name__)

EVERY, KEEP = "PBP_BACKUP_EVERY", "PBP_BACKUP_KEEP"
_KIND = "pbp-auto"
_LONGEST_SLEEP = timedelta(minutes=10)
"""Also the wait after a failure. It covers a machine that was suspended, or a clock that jumps."""
_ABANDONED = timedelta(days=1)


@dataclass(frozen=True)
class Schedule:
    url: URL = field(repr=False)
    folder: Path
    every: timedelta
    keep: int
    language: str


def read_schedule(settings: Mapping[str, str], language: str) -> Schedule | None:
    """None unless the settings ask for backups."""
    folder, every, keep = (value_of(settings, name) for name in (BACKUP_DIR, EVERY, KEEP))
    if every.lower() == "off" or not (folder or every or keep):
        return None
    if keep and not re.fullmatch("[1-9][0-9]{0,5}", keep):
        raise BadSetting(_("{setting} must be a whole number from 1, such as 7.", setting=KEEP))
    url, interval = configured_url(settings), _interval(every or "24h")
    return Schedule(url, backup_folder(settings), interval, int(keep or 7), language)


def _interval(text: str) -> timedelta:
    with suppress(Refusal):
        span, rest = parse_duration(text)
        if not rest.strip():
            return span
    raise BadSetting(_("{setting} must be a duration such as 6h or 1d, or off.", setting=EVERY))


async def keep_backing_up(schedule: Schedule | None) -> None:
    """Until cancelled, which abandons a backup under way. A failure is logged and tried again."""
    stopped = threading.Event()
    try:
        while schedule is not None:
            wait = schedule.every
            try:
                wait = await asyncio.to_thread(_back_up_if_due, schedule, stopped)
            except Refusal as refusal:
                log.error("backup: %s", plain(refusal.reason, schedule.language))
            except OSError as error:
                log.error("backup: %s", error)
            except Exception:
                log.exception("the backup failed")
            await asyncio.sleep(min(wait, _LONGEST_SLEEP).total_seconds())
    finally:
        stopped.set()


def _back_up_if_due(schedule: Schedule, stopped: threading.Event) -> timedelta:
    """How long to wait. The files' names say when the last one was, so a restart adds none."""

    def go_on() -> None:
        if stopped.is_set():
            raise asyncio.CancelledError

    earlier = made_in(schedule.folder)
    now = datetime.now(UTC)
    for moment in earlier:
        if moment <= now < moment + schedule.every:
            return moment + schedule.every - now
    for left in schedule.folder.glob(f"{UNFINISHED}*"):
        if time.time() - left.stat().st_mtime > _ABANDONED.total_seconds():
            shutil.rmtree(left, ignore_errors=True)
    path = new_name(schedule.folder, _KIND)
    back_up(schedule.url, path, go_on)
    for moment in sorted(earlier, reverse=True)[schedule.keep - 1 :]:
        if _games_in(earlier[moment]) - _games_in(path):
            log.warning("kept %s, which has a game that the database lacks", earlier[moment])
        else:
            earlier[moment].unlink(missing_ok=True)
    log.info("saved a backup as %s", path)
    return schedule.every


def _games_in(backup: Path) -> set[str]:
    """No game is ever deleted, so a missing one means a wrong database, or one that was lost."""
    with suppress(*FAULTS), snapshot(url_of(backup)) as db:
        return seeds.first_of_each_game(db)
    return set()


def made_in(folder: Path) -> dict[datetime, Path]:
    made = {}
    for path in folder.glob(f"{_KIND}-*.sqlite3"):
        with suppress(ValueError):
            made[datetime.strptime(path.stem, f"{_KIND}-{STAMP}").replace(tzinfo=UTC)] = path
    return made
