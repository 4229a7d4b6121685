"""A game as it stands: its live documents, and the rules that it is played by."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import timedelta
from enum import StrEnum
from typing import TYPE_CHECKING, TypeVar, cast

from pbp.game.records import Document
from pbp.game.text import Name

if TYPE_CHECKING:
    from pbp.game.rules import Rules

D = TypeVar("D", bound=Document)


class Status(StrEnum):
    PLAYING = "playing"
    PAUSED = "paused"
    ENDED = "ended"


class Game(Document, frozen=True, tag="game/1"):
    """People appear in a game's documents and events only as member numbers, from 1."""

    name: str
    setting: str
    language: str
    directors: tuple[int, ...]
    hashes: dict[str, str]
    """The SHA-256 of each stream's seed."""
    language_chosen: bool = False
    status: Status = Status.PLAYING
    trusts_all: bool = False
    trusted: tuple[Name, ...] = ()
    """Options that never need approval."""
    remind: timedelta | None = timedelta(hours=24)
    """The wait before each reminder."""
    deadline: timedelta | None = None


class State:
    def __init__(self, rules: Rules, documents: Mapping[str, Document]) -> None:
        self.rules = rules
        self.documents = dict(documents)

    @property
    def game(self) -> Game:
        return self.get(Game)

    def find(self, kind: type[D], id: int = 0) -> D | None:
        return cast(D | None, self.documents.get(kind.key_of(id)))

    def get(self, kind: type[D], id: int = 0) -> D:
        return cast(D, self.documents[kind.key_of(id)])

    def all(self, kind: type[D]) -> list[D]:
        found = (document for document in self.documents.values() if isinstance(document, kind))
        return sorted(found, key=lambda document: document.id)

    def directs(self, member: int | None) -> bool:
        return member in self.game.directors
