"""Through python-telegram-bot, against the loopback Bot API."""

from collections import defaultdict

import pytest

from pbp.conformance import Driver, Seen, run
from pbp_adapters.telegram import TelegramAdapter
from tests.conformance.marks import MOSTLY_SLOW
from tests.telegram.bot_api import BotApi


class TelegramDriver(Driver):
    def __init__(self, api):
        self._api = api
        self._people = {}
        self._taps = defaultdict(list)
        self._unconfirmed = []
        owner = api.user("Owner")
        self._table = api.group("Saloon", owner)
        self._table.add_bot(admin=True)

    def adapter(self):
        world = self._api.world
        with world.changed:
            # The stopped bot's poll may still be open, and its offset would drop the repeat.
            world.newest_poll = next(world.serial)
            world.updates[:0] = self._unconfirmed
        return TelegramAdapter.configure(self._api.settings)

    def arrive(self, person, language):
        user = self._people[person] = self._api.user(person, language=language)
        self._table.add(user)
        user.start()

    def say(self, person, text, *, private=False):
        user = self._people[person]
        with self._api.world.changed:
            user.say(user.private if private else self._table, text)
            self._last = self._api.world.updates[-1]

    def repeat(self):
        """As if the poll that confirmed it had never arrived."""
        self._unconfirmed = [self._last]

    def tap(self, person, button):
        self._taps[person].append(self._people[person].tap(*button))

    def sees(self, person):
        with self._api.world.changed:
            posts = [*self._table.bot_messages, *self._people[person].private.bot_messages]
            answers = [self._api.world.answers[tap] for tap in self._taps[person]]
            return [
                *(Seen(p.text, {one.label: (p, one.data) for one in p.buttons}) for p in posts),
                *(Seen(answer.text) for answer in answers if answer and answer.text),
            ]

    def files(self, person):
        posts = self._people[person].private.bot_messages
        return dict(post.document for post in posts if post.document)


@pytest.mark.parametrize("scenario", MOSTLY_SLOW)
def test_telegram_conforms(scenario):
    with BotApi() as api:
        run(scenario, TelegramDriver(api))
    assert not [call for call in api.refused if call.method != "getUpdates"]
