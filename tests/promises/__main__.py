"""`python -m tests.promises VERSION` keeps what a release promises, in a folder of that name."""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.promises.games import GAMES, HOUSE
from tests.promises.shapes import shapes
from tests.promises.surface import api, names
from tests.support.table import Table


def keep_game(name, game, folder, scratch):
    (house := scratch / "house.toml").write_text(HOUSE, "utf-8")
    played = scratch / f"{name}.sqlite3"
    with closing(Table(played, language=game.language, strangers=["cy"])) as table:
        table.play(game.script.format(house=house))
        (folder / f"{name}.json").write_text(table.export("json"), "utf-8")
        buttons = {label: table.button("marta", label).data for label in game.buttons}
    (folder / f"{name}.buttons").write_text(json.dumps(buttons) + "\n", "utf-8")
    with closing(sqlite3.connect(played)) as db:
        db.execute("VACUUM INTO ?", [str(folder / f"{name}.sqlite3")])


def keep(version):
    (folder := Path(__file__).with_name("released") / version).mkdir(parents=True)
    for lines in (api, names, shapes):
        (folder / f"{lines.__name__}.txt").write_text("\n".join(lines()) + "\n", "utf-8")
    with TemporaryDirectory() as scratch:
        for name, game in GAMES.items():
            keep_game(name, game, folder, Path(scratch))


if __name__ == "__main__":
    keep(sys.argv[1])
