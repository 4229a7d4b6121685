"""What a commit means for those who deliver, wake timers and watch games, in any worker."""

import secrets
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from pbp.service.work import Work
from pbp.store import leadership

_THIS_WORKER = secrets.token_hex(4)


class News(Struct, frozen=True, omit_defaults=True):
    lanes: tuple[tuple[str, str], ...] = ()
    changed: tuple[int, ...] = ()
    soonest: datetime | None = None
    export_jobs: bool = False
    everything: bool = False
    """Anything at all may have happened."""
    worker: str = ""

    def with_that_of(self, work: Work) -> "News":
        soonest = min(filter(None, (self.soonest, work.soonest)), default=None)
        lanes, changed = (*self.lanes, *work.lanes), (*self.changed, *work.changed)
        return News(lanes, changed, soonest, self.export_jobs or work.export_jobs)

    def announce(self, db: Connection, *, leading: bool) -> None:
        """To the other workers, once the transaction commits. A leader tells only watchers."""
        told = News(changed=self.changed) if leading else self
        if leadership.is_shared(db) and told != News():
            payload = msgspec.json.encode(replace(told, worker=_THIS_WORKER))
            if len(payload) > leadership.LONGEST_NOTICE:
                payload = msgspec.json.encode(News(everything=True, worker=_THIS_WORKER))
            leadership.notify(db, payload.decode())


def news_from_others(payload: str | None) -> News:
    """None means that some may have been missed."""
    news = msgspec.json.decode(payload, type=News) if payload else News(everything=True)
    return News() if news.worker == _THIS_WORKER else news
