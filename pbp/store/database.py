"""Opens a database, and runs whole transactions on one thread."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url
from sqlalchemy.pool import StaticPool

T = TypeVar("T")

_SQLITE_ERROR = 1
"""SQLite's code for a statement that is wrong, which it reports like a locked file."""


def is_fault(error: Exception) -> bool:
    """Whether it is the storage's rather than our code's, so that trying again makes sense."""
    mistake = getattr(getattr(error, "orig", None), "sqlite_errorcode", None) == _SQLITE_ERROR
    return (
        isinstance(error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError)
        and not mistake
    )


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


class Database:
    def __init__(self, url: URL) -> None:
        self._engine = connect(url)
        self._writer = ThreadPoolExecutor(1, "pbp-database")

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Commits if `work` returns, and rolls back if it raises."""
        return await asyncio.wrap_future(self._writer.submit(self._transact, work))

    def run_blocking(self, work: Callable[[Connection], T]) -> T:
        return self._writer.submit(self._transact, work).result()

    def close(self) -> None:
        self._writer.shutdown()
        self._engine.dispose()

    def _transact(self, work: Callable[[Connection], T]) -> T:
        with self._engine.begin() as connection:
            return work(connection)
