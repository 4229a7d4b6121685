import logging
import shutil

import pytest
from hypothesis import HealthCheck, settings

from pbp.cli.settings import open_database
from tests.support.table import Table

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "pbp.sqlite3"
    open_database(f"sqlite:///{path}", "test").close()
    return path


@pytest.fixture
def new_table(migrated, tmp_path, caplog):
    """Makes empty tables. The test fails if the engine had to apologise for a bug."""
    tables = []

    def make(**options):
        tables.append(Table(shutil.copy(migrated, tmp_path / f"{len(tables)}.db"), **options))
        return tables[-1]

    yield make
    for table in tables:
        table.close()
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors, logging.Formatter().format(errors[0])


@pytest.fixture
def table(new_table):
    """Marta directs; Ana plays Calamity Jane, and Bob plays Doc Holliday."""
    table = new_table()
    table.play("""
        marta> /newgame Tombstone
        ana> /character Calamity Jane spades 3 hearts 2 clubs 2 diamonds 1
        bob> /character Doc Holliday spades 2 hearts 1 clubs 1 diamonds 4
    """)
    yield table
    table.assert_log_is_the_truth()
