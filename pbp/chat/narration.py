"""Tells a post's story from its talk out of character."""

import re

from pbp.chat.typed import clean
from pbp.game.characters import played_by
from pbp.game.state import State
from pbp.game.story import words_of

_OUT_OF_CHARACTER = re.compile(
    r"\s*(?://|[(\[]? ?(?:ooc|off ?rol|off ?topic|fdj)\b)", re.IGNORECASE
)
_ASIDE = re.compile(r" *\(\(.*?(?:\)\)+|\Z)", re.DOTALL)
_TRAILING = re.compile(r" //.*")


def in_character(text: str) -> str:
    """Without `((this))`, `// this` and `ooc: this`. A post that begins with `//` is all talk."""
    text = clean(text)
    if _OUT_OF_CHARACTER.match(text):
        return ""
    rows = _ASIDE.sub("", text).split("\n")
    return "\n".join(
        _TRAILING.sub("", row) for row in rows if not _OUT_OF_CHARACTER.match(row)
    ).strip()


def out_of_character(text: str, *, whole: bool) -> str:
    """What `in_character` leaves out."""
    text = clean(text).strip()
    rows = (row for row in _ASIDE.sub("", text).split("\n"))
    talk = (
        row if _OUT_OF_CHARACTER.match(row) else "".join(_TRAILING.findall(row)) for row in rows
    )
    return text if whole else " ".join(filter(None, map(str.strip, (*_ASIDE.findall(text), *talk))))


def speaker_of(state: State, member: int, text: str) -> str:
    """Of several characters, the one that the post names first. A director is the narrator."""
    own = played_by(state, member)
    words = words_of(text[:500])
    places = {
        one.name: [words.index(w) for w in words_of(one.name) if w[2:] and w in words]
        for one in own
    }
    named = sorted((min(found), name) for name, found in places.items() if found)
    if state.directs(member):
        return named[0][1] if named and named[0][0] == 0 else ""
    return named[0][1] if named else own[0].name if own else ""
