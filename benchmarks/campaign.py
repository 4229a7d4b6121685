"""Long campaigns for benchmarks: a short one really played, and its log then repeated."""

import random
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial

from msgspec.structs import replace
from sqlalchemy import Connection

from pbp.api import State, Style
from pbp.cli.plugins import rule_systems
from pbp.cli.script import parse_line
from pbp.cli.stage import Stage
from pbp.game.events import Event, Tally
from pbp.game.story import Entry, EntryKind
from pbp.store import games, story
from pbp.store.database import Database
from pbp.store.story import StoryFilter
from pbp_adapters.terminal import Shown, TerminalAdapter

START = datetime(2026, 1, 1, tzinfo=UTC)
OPENING = """
marta> /newgame Tombstone
ana> /character Calamity Jane spades 3 hearts 2 clubs 2 diamonds 1
bob> /character Doc Holliday spades 2 hearts 1 clubs 1 diamonds 4
"""
CHECK = """
marta> /check Jane spades hard Shoot the rope; +1 Steady rest
ana> [Steady rest]
ana> [Send]
marta> [Approve]
"""
_SYLLABLES = (
    "ca",
    "ñón",
    "sher",
    "iff",
    "mi",
    "na",
    "gold",
    "dust",
    "ro",
    "pe",
    "sa",
    "loon",
    "tra",
    "il",
)


def play(stage: Stage, script: str) -> list[Shown]:
    lines = filter(None, map(parse_line, script.splitlines()))
    return [shown for line in lines for shown in stage.act(line)]


def prose(chance: random.Random) -> str:
    """Forty words, from a vocabulary of about three thousand."""
    return " ".join("".join(chance.choices(_SYLLABLES, k=chance.randint(1, 3))) for _n in range(40))


def lengthen(database: Database, events: int) -> int:
    """Makes a game with at least so many events, and a post for every other one. Gives its id."""
    with closing(Stage(database, rule_systems(), TerminalAdapter(), START)) as stage:
        play(stage, OPENING + CHECK)
    return database.run_blocking(partial(_repeat, events))


def _repeat(wanted: int, db: Connection) -> int:
    id, chance = games.every(db)[-1].id, random.Random(0)
    log = list(games.log(db, id))
    check, result = log[-4:], story.newest(db, StoryFilter(id), 1)[0]
    number, told = len(log), story.last_number(db, id)
    while number < wanted:
        page = [replace(one, number=number + n) for n, one in enumerate(check * 250, 1)]
        posts = (
            Entry(
                0,
                START + timedelta(minutes=number),
                EntryKind.POST,
                ((prose(chance), Style.PLAIN),),
                2,
                "Jane",
            )
            for _each in range(500)
        )
        entries = [*posts, *[result] * 250]
        games.add_events(db, id, page)
        story.add(db, id, [replace(one, number=told + n) for n, one in enumerate(entries, 1)])
        number, told = number + len(page), told + len(entries)
    tally = State(rule_systems()["four-suits"], games.documents_of(db, id)).get(Tally)
    last = replace(tally, counts={**tally.counts, "event": number + 1}, last_step=None)
    games.append(db, id, Event(number + 1, START, None, {last.key: last}))
    return id
