"""Brings a database up to this release's tables."""

import sqlite3
from contextlib import closing
from enum import Enum, auto
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, func, select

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


def age_of(db: Connection) -> Age:
    scripts = ScriptDirectory.from_config(_config())
    current = MigrationContext.configure(db).get_current_revision()
    if current is None:
        return Age.BLANK
    if current == scripts.get_current_head():
        return Age.CURRENT
    return Age.OLDER if current in {one.revision for one in scripts.walk_revisions()} else Age.NEWER


def migrate(url: URL) -> None:
    """Copies a SQLite file aside first. A database from a newer release is left untouched."""
    config = _config()
    scripts = ScriptDirectory.from_config(config)
    # With foreign keys on, rebuilding a SQLite table would delete the rows that point at it.
    engine = connect(url, foreign_keys=False)
    try:
        with engine.begin() as connection:
            current = MigrationContext.configure(connection).get_current_revision()
        if current == scripts.get_current_head():
            return
        if current and current not in {script.revision for script in scripts.walk_revisions()}:
            raise Refusal(_("it was written by a newer release of pbp. Upgrade pbp to open it."))
        if current and url.drivername == "sqlite" and url.database:
            _back_up(Path(url.database), current)
        with engine.begin() as connection:
            if url.drivername != "sqlite":
                # Workers that start together take turns, and the later ones find nothing to do.
                connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            sqlite = url.drivername == "sqlite"
            if sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise RuntimeError("the migration broke a foreign key, and was rolled back")
    finally:
        engine.dispose()


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(folder("migrations")).replace("%", "%%"))
    return config


def _back_up(path: Path, revision: str) -> None:
    backup = path.with_name(f"{path.name}.{revision}.bak")
    backup.touch(0o600)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(backup)) as copy:
        source.backup(copy)
