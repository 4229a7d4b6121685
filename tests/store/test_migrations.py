import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from pbp.api import BadSetting, plain
from pbp.cli.settings import open_database
from pbp.data import folder
from pbp.store.migrate import revisions
from pbp.store.schema import is_declared, metadata


def test_the_migrations_build_exactly_the_declared_tables(migrated):
    with closing(open_database(f"sqlite:///{migrated}", "test")) as database:
        differences = database.run_blocking(
            lambda db: compare_metadata(
                MigrationContext.configure(db, opts={"include_name": is_declared}), metadata
            )
        )
    assert differences == []


def test_each_migration_is_named_after_its_revision_and_they_sort_in_order():
    newest_first = ScriptDirectory(str(folder("migrations"))).walk_revisions()
    assert [script.revision for script in newest_first] == revisions()[::-1]


def test_a_database_from_a_newer_release_is_refused_untouched(migrated, tmp_path):
    path = shutil.copy(migrated, tmp_path / "newer.db")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(BadSetting) as refused:
        open_database(f"sqlite:///{path}", "test")
    assert "newer release" in plain(refused.value.reason, "en")
    assert path.read_bytes() == before


def test_a_new_file_is_durable_and_private(tmp_path):
    path = tmp_path / "new folder 100%" / "pbp.db"
    with closing(open_database(f"sqlite:///{path}", "test")) as database:
        pragmas = database.run_blocking(
            lambda db: [
                db.exec_driver_sql(f"PRAGMA {name}").scalar()
                for name in ("journal_mode", "synchronous", "foreign_keys")
            ]
        )
    assert pragmas == ["wal", 2, 1]
    assert path.stat().st_mode & 0o077 == 0
