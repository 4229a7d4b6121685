"""`pbp games`."""

import json
from argparse import Namespace

from pbp.chat.language import plain
from pbp.cli.environment import read_settings
from pbp.cli.settings import configured_url
from pbp.cli.storage import named, stored_games
from pbp.game.text import _
from pbp.store import games
from pbp.store.inspecting import is_absent


def main(arguments: Namespace, language: str) -> None:
    url, rows = configured_url(read_settings()), []
    if not is_absent(url):
        with stored_games() as database:
            rows = database.run_blocking(games.every)
    if arguments.json:
        listed = [{"id": row.id, "name": row.name, "system": row.system} for row in rows]
        print(json.dumps(listed, ensure_ascii=False))
    elif not rows:
        print(plain(_("There are no games in {name}.", name=named(url)), language))
    else:
        print("\n".join(f"{row.id}\t{row.name}\t{row.system}" for row in rows))
