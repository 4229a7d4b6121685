"""A game ready to be played, and ways to read a chat."""

import re
from dataclasses import dataclass

from tests.e2e.program import Program
from tests.telegram.bot_api import Group, Place, Post, User

JANE = "/character Calamity Jane spades 3 hearts 2 clubs 2 diamonds 1"
CHECK = "/check Calamity spades hard Shoot the rope; +1 Steady rest; +1 Lucky hat"
DIE = "🎲"


@dataclass(frozen=True)
class Game:
    """Marta directs, and Ana plays Calamity Jane."""

    table: Group
    marta: User
    ana: User


def open_game(program: Program, *, ana_in_private: bool = True) -> Game:
    marta, ana = program.api.user("Marta"), program.api.user("Ana")
    table = program.api.group("Tombstone", marta, ana)
    table.add_bot(admin=True)
    marta.start()
    if ana_in_private:
        ana.start()
    marta.say(table, "/newgame Tombstone")
    ana.say(table, JANE)
    table.wait_for("Calamity Jane")
    program.settle()
    return Game(table, marta, ana)


def having(place: Place, fragment: str, *, after: Post | None = None) -> list[Post]:
    since = after.order if after else 0
    return [post for post in place.bot_messages if fragment in post.text and post.order > since]


def results(place: Place) -> list[Post]:
    return having(place, DIE)


def free_rolls(place: Place) -> list[Post]:
    """The answers to `/roll`."""
    return [post for post in place.bot_messages if re.search(r"\dd\d+ = \d", post.text)]


def with_button(place: Place, label: str, *, after: Post | None = None) -> Post:
    """The newest message with a button whose label contains the text, as soon as there is one."""

    def newest() -> Post | None:
        posts = reversed(having(place, "", after=after))
        return next((post for post in posts if data_of(post, label)), None)

    return place.world.wait_for(newest, 10, f"a button {label!r} in {place.room.title}")


def data_of(post: Post, label: str) -> str | None:
    return next((button.data for button in post.buttons if label in button.label), None)
