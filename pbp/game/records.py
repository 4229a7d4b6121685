"""Everything that is stored is a frozen record, tagged with its kind and version."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar

import msgspec

T = TypeVar("T")

Moment: TypeAlias = Annotated[datetime, msgspec.Meta(tz=True)]


class _AnyRecord:
    __slots__ = ()


if TYPE_CHECKING:
    Nested: TypeAlias = Annotated[T, "any subclass"]
else:

    class Nested:
        """`Nested[Fact]` types a field that holds any subclass of `Fact`, told apart by its tag."""

        def __class_getitem__(cls, base):
            return _AnyRecord


class Record(msgspec.Struct, _AnyRecord, frozen=True, omit_defaults=True, tag_field="$"):
    """Declare one as `class Wound(Record, frozen=True, tag="my-system.wound/1")`.

    A new field with a default needs no new version. For any other change, keep the old class,
    add one tagged `/2`, and convert in the old one's `upgraded`.
    """

    def upgraded(self) -> Record:
        return self


class Document(Record, frozen=True):
    """One small piece of a game's live state. A kind that a game has only one of uses id 0."""

    id: int

    @classmethod
    def key_of(cls, id: int) -> str:
        return f"{str(cls.__struct_config__.tag).partition('/')[0]}:{id}"

    @property
    def key(self) -> str:
        return self.key_of(self.id)


class Fact(Record, frozen=True):
    """Something that happened, with all that is needed to tell it later."""

    @property
    def undoable(self) -> bool:
        """Whether a person who causes it has taken a step that `/undo` can take back."""
        return True


class Aside(Fact, frozen=True):
    """A fact that is no step, so `/undo` passes over it."""

    @property
    def undoable(self) -> bool:
        return False


def encode(record: Record) -> str:
    return msgspec.json.encode(record).decode()


def decode(text: str, expected: type[T]) -> T:
    record = _revive(_AnyRecord, msgspec.json.decode(text))
    if not isinstance(record, expected):
        raise TypeError(f"expected a {expected.__name__}, found a {type(record).__name__}")
    return record


_BY_TAG: dict[object, type[Record]] = {}


def _revive(_annotation: type, fields: Any) -> Record:
    if fields["$"] not in _BY_TAG:
        _index_tags()
    record: Record = msgspec.convert(fields, _BY_TAG[fields["$"]], dec_hook=_revive, str_keys=True)
    while (newer := record.upgraded()) is not record:
        record = newer
    return record


def _index_tags() -> None:
    for kind in _descendants(Record):
        tag = kind.__struct_config__.tag
        if "/" in str(tag) and _BY_TAG.setdefault(tag, kind) is not kind:
            raise TypeError(f"{kind} and {_BY_TAG[tag]} are both tagged {tag}")


def _descendants(base: type[Record]) -> Iterator[type[Record]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _descendants(kind)
