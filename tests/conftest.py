import itertools
import logging
import shutil
import sqlite3
from contextlib import closing
from importlib.util import find_spec

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from pbp.cli.settings import open_database
from tests.e2e.postgresql import PostgreSQL
from tests.support.rewinding import BorrowedTable
from tests.support.table import Table

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Playwright comes with the `dev` extra, which the default tests do without.
if find_spec("playwright"):
    pytest_plugins = ["tests.web.browser"]
else:
    collect_ignore = ["web/test_browser.py", "e2e/test_across.py"]


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "pbp.sqlite3"
    open_database(f"sqlite:///{path}", "test").close()
    return path


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="play every table on PostgreSQL")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Starting a `pbp run` for one test alone takes seconds."""
    for item in items:
        if "own_program" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def postgresql_copier():
    """One function gives the URL of a new, migrated database, and the other drops them all."""
    with PostgreSQL() as server, psycopg.connect(server.url, autocommit=True) as admin:
        root, numbers = server.url.removesuffix("postgres"), itertools.count()
        for statement in ("ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()"):
            admin.execute(statement)
        admin.execute("CREATE DATABASE migrated")
        open_database(f"{root}migrated", "test").close()

        def copy():
            name = f"copy{next(numbers)}"
            admin.execute(f"CREATE DATABASE {name} TEMPLATE migrated STRATEGY FILE_COPY")
            made.append(name)
            return root + name

        made = []
        yield copy, lambda: [admin.execute(f"DROP DATABASE {made.pop()}") for _each in made[:]]


@pytest.fixture(scope="session")
def sqlite_lender(migrated, tmp_path_factory):
    """Gives the nth of some open databases, emptied. Nothing here needs to outlast a power cut."""
    folder, opened = tmp_path_factory.mktemp("lent"), {}

    def empty(db):
        driver = db.connection.driver_connection
        driver.execute("COMMIT")
        driver.execute("PRAGMA synchronous = OFF")
        with closing(sqlite3.connect(migrated)) as template:
            template.backup(driver)

    def lend(number):
        if number not in opened:
            path = shutil.copy(migrated, folder / f"{number}.db")
            opened[number] = open_database(f"sqlite:///{path}", "test")
        opened[number].run_blocking(empty)
        return opened[number]

    yield lend
    for database in opened.values():
        database.close()


@pytest.fixture
def table_maker(request):
    if request.config.getoption("--postgresql"):
        copy, drop_all = request.getfixturevalue("postgresql_copier")
        yield lambda **options: Table(copy(), **options)
        drop_all()
    else:
        lend, numbers = request.getfixturevalue("sqlite_lender"), itertools.count()
        yield lambda **options: BorrowedTable(lend(next(numbers)), **options)


@pytest.fixture
def new_table(table_maker, caplog):
    """Makes empty tables. The test fails if the engine had to apologise for a bug."""
    tables = []

    def make(**options):
        tables.append(table_maker(**options))
        return tables[-1]

    yield make
    for table in tables:
        table.close()
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors, logging.Formatter().format(errors[0])


def _tombstone(table):
    table.play("""
        marta> /newgame Tombstone
        ana> /character Calamity Jane spades 3 hearts 2 clubs 2 diamonds 1
        bob> /character Doc Holliday spades 2 hearts 1 clubs 1 diamonds 4
    """)


@pytest.fixture
def table(new_table):
    """Marta directs; Ana plays Calamity Jane, and Bob plays Doc Holliday."""
    yield (table := new_table().begin_with(_tombstone))
    table.assert_log_is_the_truth()
