"""What the words of a file mean in one game: its headings, skills and gear."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import TypeAlias

from pbp.chat.language import every_spelling
from pbp.chat.rule_system import RuleSystem
from pbp.game import limits
from pbp.game.options import Option, Source
from pbp.game.state import State
from pbp.game.text import Refusal, _
from pbp.game.words import Term, fold


class Field(Enum):
    NAME = _.words("column", "name, character, character name")
    PLAYER = _.words("column", "player, player name, owner")
    NPC = _.words("column", "npc, non-player character")
    GEAR = _.words("column", "gear, equipment, items, weapons, weapon, abilities")


Meaning: TypeAlias = Field | Term

_YES = _.words("cell", "yes, y, true, x, 1")
_NO = _.words("cell", "no, n, false, 0")
_GAPS = re.compile(r"[\s_:*.()-]+")
_LIST_BREAK = re.compile(r"[,;|\n]")


class Vocabulary:
    """Only whole names count: a file is not there to be asked what a prefix meant."""

    def __init__(self, system: RuleSystem, state: State) -> None:
        self.system, self.state = system, state
        self.status = system.status_terms()
        self._fields = {_key(word): one for one in Field for word in every_spelling(one.value)}
        self._terms = _index([*system.stats(state, ""), *self.status])
        self._ids = {term.id for term in self._terms.values()}
        known = [one for one in system.catalogue(state) if one[1].source is not Source.CONDITION]
        self._gear = _index(term for term, _option in known)
        self.options: dict[str, Option] = {term.id: option for term, option in known}

    def heading(self, text: str) -> Meaning | None:
        return self._fields.get(_key(text)) or self.term(text)

    def is_name(self, text: str) -> bool:
        return len(text) <= limits.NAME and self._fields.get(_key(text)) is Field.NAME

    def term(self, text: str) -> Term | None:
        """A skill, anything else that has a level, or a status."""
        key = _key(text)
        if key in self._terms or len(text) > limits.NAME:
            return self._terms.get(key)
        terms = self.system.stats(self.state, text)
        return _index(one for one in terms if one.id not in self._ids).get(key)

    def gear(self, text: str) -> Term | None:
        return self._gear.get(_key(text))


def read_list(text: str) -> list[str]:
    return [piece.strip() for piece in _LIST_BREAK.split(text) if piece.strip()]


def read_npc(text: str) -> bool:
    for meaning, words in ((True, _YES), (True, Field.NPC.value), (False, _NO)):
        if fold(text) in map(fold, every_spelling(words)):
            return meaning
    if text:
        raise Refusal(_("For npc write yes or no, not “{text}”.", text=text[: limits.NAME]))
    return False


def _key(text: str) -> str:
    return _GAPS.sub(" ", fold(text)).strip()


def _index(terms: Iterable[Term]) -> dict[str, Term]:
    """An id always means its own term, so that our JSON reads back the same."""
    listed = list(terms)
    named = {
        _key(form): term
        for term in reversed(listed)
        for name in term.names
        for form in (name, f"{term.icon} {name}", f"{name} {term.icon}")
    }
    return {**named, **{_key(term.id): term for term in listed}}
