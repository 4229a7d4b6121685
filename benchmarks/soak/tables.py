"""People who play without pause. Each roll, post and check carries a mark to know it by."""

import itertools
import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import TypeAlias

from tests.e2e.tables import DIE, JANE, data_of
from tests.telegram.bot_api import BotApi, Place, Post, User

MARK = re.compile(r"\bmark(\d+)\b")
_RECENT = 20

Steps: TypeAlias = Generator[int, None, None]
"""Yields how many inputs it has just sent, which is 0 while it waits for the bot."""


class Kind(Enum):
    POST = auto()
    ROLL = auto()
    CHECK = auto()


@dataclass
class Sent:
    kind: Kind
    last_tap: int | None = None
    """The update that should make a check roll."""


@dataclass
class Table:
    api: BotApi
    random: Random
    hurried: bool = False
    """It has a deadline so short that the timer races the taps."""
    sent: dict[int, Sent] = field(default_factory=dict)
    """By mark, which is the number of its update."""
    between_turns: bool = False

    def __post_init__(self) -> None:
        self.marta, self.ana = self.api.user("Marta"), self.api.user("Ana")
        self.group = self.api.group("Tombstone", self.marta, self.ana)
        self.steps = self._play()

    def _play(self) -> Steps:
        self.group.add_bot(admin=True)
        for person in (self.marta, self.ana):
            person.start()
            yield from self._until(person.private, "/newgame")
        self.marta.say(self.group, "/newgame Tombstone")
        if self.hurried:
            self.marta.say(self.group, "/deadline 1s")
        self.ana.say(self.group, JANE)
        yield from self._until(self.group, "Calamity Jane")
        while True:
            self.between_turns = True
            yield 0
            self.between_turns = False
            yield from self._check() if self.random.random() < 0.4 else self._chatter()

    def _chatter(self) -> Steps:
        """Several at once, so that their order can go wrong."""
        kinds = [*self.random.choices([Kind.POST, Kind.ROLL], k=self.random.randrange(4))]
        for kind in (*kinds, Kind.ROLL):
            mark = self.say(self.ana, kind, "/roll d1000 {}" if kind is Kind.ROLL else "Jane {}.")
        yield len(kinds) + 1
        yield from self._until(self.group, f"mark{mark}")

    def _check(self) -> Steps:
        option = self.random.random() < 0.5
        text = "/check Calamity spades hard {}" + "; +1 Lucky hat" * option
        mark = self.say(self.marta, Kind.CHECK, text)
        yield 1
        taps = [(self.ana, "Lucky hat"), (self.ana, "Send"), (self.marta, "Approve")]
        taps = taps if option else [(self.ana, "Roll")]
        while not _shows(self.group, f"mark{mark}", DIE):
            if self.hurried and self.random.random() < 0.97:
                yield 0
                continue
            cards = [_latest(who.private, f"mark{mark}", label) for who, label in taps]
            # Unless a deadline has answered for someone, this is the first.
            step = next((step for step, card in enumerate(cards) if card), None)
            if step is None or not (card := cards[step]):
                yield 0
                continue
            (who, label), *taps = taps[step:]
            # At once, and from two chats, because a webhook gets one chat's updates one by one.
            posts = [card, card, next(_recent(self.group))][: self.random.randint(1, 3)]
            if not taps:
                self.sent[mark].last_tap = self.api.world.next_update_id
            for post in posts:
                who.tap(post, data_of(card, label))
            yield len(posts)

    def say(self, who: User, kind: Kind, text: str) -> int:
        mark = self.api.world.next_update_id
        self.sent[mark] = Sent(kind)
        who.say(self.group, text.format(f"mark{mark}"))
        return mark

    def _until(self, place: Place, *fragments: str) -> Steps:
        while not _shows(place, *fragments):
            yield 0


def _shows(place: Place, *fragments: str) -> bool:
    return any(all(one in post.text for one in fragments) for post in _recent(place))


def _recent(place: Place) -> Iterator[Post]:
    newest = (post for post in reversed(place.room.posts.values()) if post.from_bot)
    return itertools.islice(newest, _RECENT)


def _latest(place: Place, mark: str, label: str) -> Post | None:
    cards = (post for post in _recent(place) if mark in post.text and data_of(post, label))
    return next(cards, None)
