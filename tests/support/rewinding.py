"""Tables that go back to a saved moment, far faster than they could be set again."""

import copy
import logging
import sqlite3
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from pbp.cli.stage import Stage
from tests.support.table import Table


class _Saving(Table):
    staging = Stage

    def save(self):
        database = sqlite3.connect(":memory:")
        self._file.backup(database)
        return database, _copied(self.terminal), self.stage.now()

    def rewind(self, saved):
        """The database, the chats and the time as they were, with a new engine."""
        database, terminal, now = saved
        self.stage.close()
        database.backup(self._file)
        self.terminal = _copied(terminal)
        self.stage = self.staging(self.database, self._systems, self.terminal, now)

    @property
    def _file(self):
        return self.database.run_blocking(lambda db: db.connection.driver_connection)


class RewindingTable(_Saving):
    def __init__(self, path):
        super().__init__(path)
        self._file.execute("PRAGMA synchronous = OFF")
        self.empty = self.save()

    @contextmanager
    def at(self, saved):
        self.rewind(saved)
        with _no_apology():
            yield self


class BorrowedTable(_Saving):
    """On a database that stays open, whose statements are therefore compiled already."""

    _openings = {}

    def __init__(self, database, **options):
        self.database = database
        super().__init__(database.url, **options)

    def begin_with(self, opening):
        """Each is played once, for all the tests that begin with it."""
        if opening in self._openings:
            self.rewind(self._openings[opening])
        else:
            self._openings[opening] = super().begin_with(opening).save()
        return self

    def _open(self, now):
        self.stage = Stage(self.database, self._systems, self.terminal, now)

    def close(self):
        self.stage.close()


def _copied(terminal):
    twin = copy.copy(terminal)
    vars(twin).update({name: copy.copy(value) for name, value in vars(terminal).items()})
    return twin


@contextmanager
def _no_apology():
    """Raises what the engine caught and apologised for."""
    caught = BufferingHandler(capacity=10_000)
    caught.setLevel(logging.ERROR)
    logging.getLogger("pbp").addHandler(caught)
    try:
        yield
    finally:
        logging.getLogger("pbp").removeHandler(caught)
        for record in caught.buffer:
            raise record.exc_info[1] if record.exc_info else AssertionError(record.getMessage())
