"""Faults that no restart announces."""

import asyncio
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from pbp.cli.settings import open_database
from pbp.service.engine import Engine
from pbp.store import inbox
from tests.support.table import START, SYSTEMS, Table


@pytest.mark.parametrize("input_first", [False, True])
def test_a_deadline_stands_still_while_the_machine_is_suspended(table, input_first):
    table.play("marta> /deadline 20h\nmarta> /check Jane climb")
    engine = Engine(table.database, SYSTEMS, lambda: START + timedelta(hours=21))

    async def wake_up():
        if input_first:
            host = await engine.attach(table.terminal)
            await host.receive(table.terminal.say("sam", "/help", private=True))
        await engine.waker.fire_due(watching=True)

    asyncio.run(wake_up())
    deadlines = [row.due for row in table.timers if row.kind == "deadline"]
    assert deadlines == [START + timedelta(hours=41)]


def test_an_input_that_meets_a_damaged_page_is_not_acknowledged(tmp_path):
    with closing(Table(path := tmp_path / "db")) as table:
        table.play("marta> /newgame T")
    with closing(sqlite3.connect(path)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'entries'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    said = table.terminal.say("marta", "Night falls.")

    async def offer(engine):
        host = await engine.attach(table.terminal)
        receiving = asyncio.create_task(host.receive(said))
        while not (engine.stalled or receiving.done()):
            await asyncio.sleep(0.01)
        return receiving.done()

    with closing(open_database(f"sqlite:///{path}", "test")) as database:
        assert not asyncio.run(offer(Engine(database, SYSTEMS)))
        assert database.run_blocking(lambda db: inbox.mark(db, "terminal", said.key, START))
