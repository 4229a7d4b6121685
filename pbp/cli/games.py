"""`pbp games`."""

import json
from argparse import Namespace
from contextlib import closing

from pbp.chat.language import plain
from pbp.cli.settings import configured_database, read_settings
from pbp.game.text import _
from pbp.store import games


def main(arguments: Namespace, language: str) -> None:
    with closing(configured_database(read_settings())) as database:
        rows = database.run_blocking(games.every)
    if arguments.json:
        listed = [{"id": row.id, "name": row.name, "system": row.system} for row in rows]
        print(json.dumps(listed, ensure_ascii=False))
    elif not rows:
        print(plain(_("No games yet."), language))
    else:
        print("\n".join(f"{row.id}\t{row.name}\t{row.system}" for row in rows))
