"""Tells a post's story from its talk out of character."""

import re

from pbp.chat.desks import Story
from pbp.chat.typed import clean
from pbp.game.characters import played_by
from pbp.game.state import State
from pbp.game.story import EntryKind, words_of

_OUT_OF_CHARACTER = re.compile(
    r"\s*(?://|[(\[]? ?(?:ooc|off ?rol|off ?topic|fdj)\b)", re.IGNORECASE
)
_ASIDE = re.compile(r" *\(\(.*?(?:\)\)+|\Z)", re.DOTALL)
_TRAILING = re.compile(r' //(?![^"“«]*(?:[”»]|\S"(?!\w))).*')
"""Not inside a quotation, where it may part lines of verse."""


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


def speaker_of(state: State, member: int, text: str, story: Story) -> str:
    """Of several characters, the one named first, or the last to speak. A director narrates."""
    own = played_by(state, member)
    words = words_of(text[:500])
    places = {
        one.name: [words.index(w) for w in words_of(one.name) if w[2:] and w in words]
        for one in own
    }
    named = sorted((min(found), name) for name, found in places.items() if found)
    if state.directs(member):
        return named[0][1] if named and named[0][0] == 0 else ""
    if named or len(own) < 2:
        return named[0][1] if named else own[0].name if own else ""
    last = story.newest(1, [EntryKind.POST], author=member)
    return last[0].speaker if last and last[0].speaker in places else own[0].name


def unlabelled(text: str, speaker: str) -> str:
    """Without a `Jane:` at the start, when the post is Jane's anyway."""
    label, _colon, rest = text.partition(": ")
    words = set(words_of(label[:200]))
    return rest.strip() if rest.strip() and words and words <= set(words_of(speaker)) else text
