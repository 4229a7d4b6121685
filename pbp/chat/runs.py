"""Turns wording into the styled runs of a message."""

from itertools import groupby
from operator import itemgetter
from typing import Self

from pbp.chat.language import stretches
from pbp.chat.message import Run
from pbp.game.story import someone
from pbp.game.text import Phrase, Style


class PersonName(str):
    """The name of someone at a table, which can be left out of what is stored."""

    member: int

    @classmethod
    def of(cls, name: str, member: int) -> Self:
        named = cls(name)
        named.member = member
        return named


def translate(phrase: Phrase, language: str, *, nameless: bool = False) -> tuple[Run, ...]:
    """If `nameless`, people appear only by their numbers."""
    pieces = stretches(phrase, language)
    if nameless:
        pieces = (_nameless(text, style) for text, style, _account in pieces)
    alike = groupby(filter(itemgetter(0), pieces), key=itemgetter(1, 2))
    return tuple(Run("".join(map(itemgetter(0), group)), *look) for look, group in alike)


def _nameless(text: str, style: Style) -> tuple[str, Style, str]:
    said = someone(text.member) if isinstance(text, PersonName) else text
    return said, Style.PLAIN if style is Style.MENTION else style, ""
