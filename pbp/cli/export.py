"""`pbp export`."""

import sys
from argparse import Namespace
from functools import partial

from sqlalchemy import Connection

from pbp.archive.exporting import export
from pbp.archive.snapshot import Pages, Snapshot, snapshot_of
from pbp.cli import plugins
from pbp.cli.main import Failure
from pbp.cli.storage import stored_games
from pbp.game.state import State
from pbp.game.text import _
from pbp.store import games


def main(arguments: Namespace, language: str) -> None:
    with stored_games() as database:
        snapshot = database.run_blocking(partial(_snapshot, arguments.id))
        pages = Pages(database.run_blocking, _progress)
        export(snapshot, arguments.format, pages, sys.stdout.buffer, snapshot.state.game.language)
        sys.stdout.buffer.flush()


def _snapshot(id: int, db: Connection) -> Snapshot:
    if not 0 < id < 2**31 or not games.exists(db, id):
        raise Failure(_("There is no game {id}. See pbp games.", id=id))
    row, systems = games.stored(db, id), plugins.rule_systems()
    if row.system not in systems:
        raise Failure(
            _("That game needs the rule system {system}. Install it first.", system=row.system)
        )
    return snapshot_of(db, row, State(systems[row.system], games.documents_of(db, id)), None)


def _progress(percent: int) -> None:
    """Only for a person who is watching, and never in the middle of the export itself."""
    if sys.stderr.isatty() and not sys.stdout.isatty():
        print(f"\r{percent}%", end="\n" * (percent == 100), file=sys.stderr, flush=True)
