"""Opens a database, and runs whole transactions on one thread."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url
from sqlalchemy.pool import StaticPool

T = TypeVar("T")

_GROUP_SECONDS = 0.01
"""How long the first job of a group may be kept waiting for its commit."""
_RACES = ("23505", "23503", "40P01")
"""PostgreSQL's codes for a duplicate key, a missing one, and a deadlock."""
_SQLITE_ERROR = 1
"""SQLite's code for a statement that is wrong, which it reports like a locked file."""


def is_fault(error: Exception) -> bool:
    """Whether it is the storage's rather than our code's, so that trying again makes sense."""
    mistake = getattr(getattr(error, "orig", None), "sqlite_errorcode", None) == _SQLITE_ERROR
    return (
        isinstance(error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError)
        and not mistake
    )


def is_race(error: Exception) -> bool:
    """Another worker wrote the same row first, so a second try will find it."""
    return getattr(getattr(error, "orig", None), "sqlstate", None) in _RACES


def parse_url(text: str) -> URL | None:
    """The URL with our driver in it, or None if it is neither SQLite's nor PostgreSQL's."""
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        return None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and not url.host:
        return url.set(drivername="sqlite")
    return None


def connect(url: URL, *, foreign_keys: bool = True) -> Engine:
    if url.drivername != "sqlite":
        return create_engine(
            url, pool_pre_ping=True, hide_parameters=True, connect_args={"connect_timeout": 10}
        )
    # One connection only: older SQLite can corrupt a WAL that two of them write and checkpoint.
    engine = create_engine(
        url, poolclass=StaticPool, hide_parameters=True, connect_args={"check_same_thread": False}
    )

    @event.listens_for(engine, "connect")
    def configure(driver: Any, _record: object) -> None:
        driver.isolation_level = None
        driver.execute("PRAGMA journal_mode = WAL")
        driver.execute("PRAGMA synchronous = FULL")
        driver.execute(f"PRAGMA foreign_keys = {int(foreign_keys)}")

    @event.listens_for(engine, "begin")
    def lock_from_the_first_read(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


class _Job(NamedTuple):
    work: Callable[[Connection], Any]
    future: Future[Any]


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.groups_commits = url.drivername == "sqlite"
        """Jobs that are waiting share a commit. Where games are locked one by one, they do not."""
        self._engine = connect(url)
        self._writer = ThreadPoolExecutor(1, "pbp-database")
        self._jobs: deque[_Job] = deque()

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Commits if `work` returns, and rolls back if it raises. It may be called again."""
        future: Future[T] = Future()
        self._jobs.append(_Job(work, future))
        self._writer.submit(self._work)
        return await asyncio.wrap_future(future)

    def run_blocking(self, work: Callable[[Connection], T]) -> T:
        return self._writer.submit(self._transact, work).result()

    def close(self) -> None:
        self._writer.shutdown()
        self._engine.dispose()

    def _transact(self, work: Callable[[Connection], T]) -> T:
        with self._engine.begin() as connection:
            try:
                return work(connection)
            except StopIteration as bug:
                # A future cannot carry it, so whoever awaits the transaction would wait forever.
                raise RuntimeError("a transaction raised StopIteration") from bug

    def _work(self) -> None:
        """If one job of a group fails, each is run again by itself."""
        taken: list[_Job] = []

        def take() -> bool:
            while self._jobs:
                if (job := self._jobs.popleft()).future.set_running_or_notify_cancel():
                    taken.append(job)
                    return True
            return False

        def run_group(db: Connection) -> list[Any]:
            until, results = time.monotonic() + _GROUP_SECONDS, [taken[0].work(db)]
            while self.groups_commits and time.monotonic() < until and take():
                results.append(taken[-1].work(db))
            return results

        try:
            for job, result in zip(taken, self._transact(run_group) if take() else (), strict=True):
                job.future.set_result(result)
        except BaseException as error:
            for job in taken:
                self._alone(job, error if len(taken) == 1 else None)

    def _alone(self, job: _Job, error: BaseException | None) -> None:
        try:
            if error is None:
                job.future.set_result(self._transact(job.work))
        except BaseException as again:
            error = again
        if error is not None:
            job.future.set_exception(error)
