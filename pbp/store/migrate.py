"""Brings a database up to this release's tables."""

import sqlite3
from contextlib import closing
from enum import Enum, auto
from pathlib import Path

from sqlalchemy import URL, Connection, func, inspect, select

from pbp.data import folder
from pbp.game.text import Refusal, _
from pbp.store.database import connect

_LOCK = 0x7062706D


class Age(Enum):
    """A database's tables, next to this release's."""

    BLANK = auto()
    OLDER = auto()
    CURRENT = auto()
    NEWER = auto()


def revisions() -> list[str]:
    """Oldest first. Each migration's file is named after its revision."""
    files = (folder("migrations") / "versions").glob("[0-9]*.py")
    return sorted(file.name.partition("_")[0] for file in files)


def age_of(db: Connection) -> Age:
    current, known = _revision_of(db), revisions()
    if current is None:
        return Age.BLANK
    if current == known[-1]:
        return Age.CURRENT
    return Age.OLDER if current in known else Age.NEWER


def migrate(url: URL) -> None:
    """Copies a SQLite file aside first. A database from a newer release is left untouched."""
    sqlite = url.drivername == "sqlite"
    # With foreign keys on, rebuilding a SQLite table would delete the rows that point at it.
    engine = connect(url, foreign_keys=False)
    try:
        with engine.begin() as connection:
            age, current = age_of(connection), _revision_of(connection)
        if age is Age.CURRENT:
            return
        if age is Age.NEWER:
            raise Refusal(_("it was written by a newer release of pbp. Upgrade pbp to open it."))
        if current and sqlite and url.database:
            _back_up(Path(url.database), current)
        with engine.begin() as connection:
            if not sqlite:
                # Workers that start together take turns, and the later ones find nothing to do.
                connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
            _upgrade(connection)
            if sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise RuntimeError("the migration broke a foreign key, and was rolled back")
    finally:
        engine.dispose()


def _revision_of(db: Connection) -> str | None:
    if not inspect(db).has_table("alembic_version"):
        return None
    revision: str | None = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return revision


def _upgrade(db: Connection) -> None:
    # Imported late: Alembic is slow to load, and most starts have nothing for it to do.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(folder("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")


def _back_up(path: Path, revision: str) -> None:
    backup = path.with_name(f"{path.name}.{revision}.bak")
    backup.touch(0o600)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(backup)) as copy:
        source.backup(copy)
