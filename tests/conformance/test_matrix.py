"""Through mautrix, against a real Synapse."""

import html
import re

import pytest

from pbp.conformance import SCENARIOS, Driver, Seen, run
from pbp_adapters.matrix import MatrixAdapter
from tests.matrix.people import wait_for
from tests.matrix.synapse import Synapse

pytestmark = pytest.mark.slow


class MatrixDriver(Driver):
    def __init__(self, synapse):
        self._synapse = synapse
        self._bot, self._owner = synapse.user("pbp"), synapse.user("Owner")
        self._room = self._owner.create(self._bot)
        self._people = {}
        self._place = f"user/{self._bot.id}/account_data/pbp.sync"
        self._rewind_to = None

    def adapter(self):
        if self._rewind_to:
            self._bot.call("PUT", self._place, self._rewind_to)
        return MatrixAdapter.configure(
            {"PBP_MATRIX_HOMESERVER": self._synapse.url, "PBP_MATRIX_TOKEN": self._bot.token}
        )

    def started(self, url):
        self._owner.read(self._room, self._bot, "!newgame")

    def arrive(self, person, language):
        user = self._synapse.user(person)
        self._owner.invite(self._room, user)
        user.join(self._room)
        direct = user.create(self._bot, is_direct=True)
        wait_for(lambda: user.posts(direct, self._bot))
        self._people[person] = user, direct

    def say(self, person, text, *, private=False):
        user, direct = self._people[person]
        self._before = self._bot.call("GET", self._place)
        user.say(direct if private else self._room, re.sub("^/", "!", text))

    def repeat(self):
        """As if the bot had crashed before it saved its place."""
        self._rewind_to = self._before

    def tap(self, person, button):
        self._people[person][0].reply(*button)

    def sees(self, person):
        user, direct = self._people[person]
        return [seen(post) for room in (self._room, direct) for post in user.posts(room, self._bot)]

    def files(self, person):
        user, direct = self._people[person]
        sent = [post.content for post in user.posts(direct, self._bot) if "url" in post.content]
        return {one.get("filename", one["body"]): user.download(one["url"]) for one in sent}


def seen(post):
    """A client shows the HTML if there is any. Without `m.mentions`, "@room" in the text pings."""
    text, mentions = post.text, post.content.get("m.mentions", {"room": "@room" in post.text})
    if formatted := post.content.get("formatted_body"):
        text = html.unescape(re.sub("<[^>]*>", "", re.sub("<(br|li|p)\\b[^>]*>", "\n", formatted)))
    listed = re.findall(r"^(\d+)\. (.*)", post.text, re.MULTILINE)
    buttons = {label: (post.room, post.id, number) for number, label in listed}
    return Seen(text, buttons, pings_everyone=bool(mentions.get("room")))


@pytest.fixture(scope="module")
def synapse(tmp_path_factory):
    with Synapse(tmp_path_factory.mktemp("synapse")) as synapse:
        yield synapse


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_matrix_conforms(scenario, synapse):
    run(scenario, MatrixDriver(synapse))
