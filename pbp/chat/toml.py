"""Reads a TOML file that a person has edited, and words any fault with its line."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from pbp.chat.typed import clean
from pbp.game import limits
from pbp.game.text import Phrase, Refusal, _, listed
from pbp.game.words import fold

T = TypeVar("T")
Path = Sequence[str]

_CURLY = str.maketrans("“”„«»−", '"""""-')
_FENCE = re.compile(r"^```\w*[ ]*$", re.MULTILINE)
_KEY = re.compile(r"[a-z][a-z0-9-]{0,23}")
_LONGEST_LIST = 200
_MOST_ENTRIES = 40


@dataclass(frozen=True)
class TomlFile:
    text: str
    data: dict[str, Any]

    def convert(self, data: Mapping[str, Any], kind: type[T]) -> T:
        """Checks this file's data, perhaps merged with more, against a struct's annotations."""
        return msgspec.convert(self._checked(data, inspect.type_info(kind), ()), kind)

    def fault(self, path: Path, cause: Phrase) -> Refusal:
        key = ".".join(part[: limits.NAME] for part in path)
        return _fault(self._line_of(path), _("{key}: {cause}", key=key, cause=cause))

    def _checked(self, value: Any, wanted: inspect.Type, path: Path) -> Any:
        match wanted:
            case inspect.UnionType(types):
                table = isinstance(value, dict)
                fitting = (one for one in types if isinstance(one, inspect.DictType) == table)
                return self._checked(value, next(fitting, types[0]), path)
            case inspect.StructType(fields=fields) if isinstance(value, dict):
                known = {field.name: field.type for field in fields}
                if unknown := [key for key in value if key not in known]:
                    raise self.fault((*path, unknown[0]), _not_one_of(unknown[0], list(known)))
                if missing := [f.name for f in fields if f.required and f.name not in value]:
                    raise self.fault(path, _("it lacks {keys}.", keys=listed(missing)))
                return {k: self._checked(item, known[k], (*path, k)) for k, item in value.items()}
            case inspect.DictType(keys, values, least) if isinstance(value, dict):
                if not (least or 0) <= len(value) <= _MOST_ENTRIES:
                    raise self.fault(path, _entries(least or 0, _MOST_ENTRIES))
                if odd := [key for key in value if not _KEY.fullmatch(key)]:
                    cause = _("a key has up to 24 small letters, digits or dashes, and no accents.")
                    raise self.fault((*path, odd[0]), cause)
                return {
                    self._checked(key, keys, (*path, key)): self._checked(
                        item, values, (*path, key)
                    )
                    for key, item in value.items()
                }
            case inspect.VarTupleType(items, least, most) if isinstance(value, list):
                if not (least or 0) <= len(value) <= (most or _LONGEST_LIST):
                    raise self.fault(path, _entries(least or 0, most or _LONGEST_LIST))
                return [self._checked(item, items, path) for item in value]
        value = _as_meant(value, wanted)
        if misfit := _misfit(value, wanted):
            raise self.fault(path, misfit)
        return value

    def _line_of(self, path: Path) -> int:
        """The line at which the key starts to exist, or else the nearest table around it."""
        while path and not _has(self.data, path):
            path = path[:-1]
        lines = self.text.split("\n")
        low, high = 0, len(lines)
        while path and high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if _has(_parsed_from(lines, middle), path) else (middle, high)
        return high if path else 1


def read_toml(text: str) -> TomlFile:
    """Takes a word processor's curly quotes for straight ones, if that makes it readable."""
    text = _FENCE.sub("", text)
    try:
        return TomlFile(text, _lowered(tomllib.loads(text)))
    except (ValueError, RecursionError) as error:
        if (straight := text.translate(_CURLY)) != text:
            return read_toml(straight)
        lines, place = text.rstrip().split("\n"), re.search(r"at line (\d+)", str(error))
        number = min(int(place[1]), len(lines)) if place else len(lines)
        cause = _(
            "I cannot read “{text}”. Check its quotes, commas and brackets, "
            "and that no key is there twice.",
            text=lines[number - 1].strip()[: limits.NAME],
        )
        raise _fault(number, cause) from None


def _lowered(value: Any) -> Any:
    return (
        {key.lower(): _lowered(item) for key, item in value.items()}
        if isinstance(value, dict)
        else value
    )


def _fault(line: int, cause: Phrase) -> Refusal:
    return Refusal(
        _(
            "Line {line} of the file: {cause} Nothing has changed; fix it and send it again.",
            line=line,
            cause=cause,
        )
    )


def _as_meant(value: Any, wanted: inspect.Type) -> Any:
    """A number or a truth value in quotes, or a keyword in another case, is still clear."""
    word = fold(value).rstrip(".") if isinstance(value, str) else ""
    match wanted:
        case inspect.IntType() if re.fullmatch(r"[-+]?[0-9]{1,9}", word):
            return int(word)
        case inspect.BoolType() if word in ("true", "false"):
            return word == "true"
        case inspect.LiteralType(values) if word in values:
            return word
    return value


def _misfit(value: Any, wanted: inspect.Type) -> Phrase | None:
    match wanted:
        case inspect.IntType(ge=least, le=most):
            fits = type(value) is int and (least or 0) <= value <= (most or 0)
            cause = _(
                "it must be a whole number from {least} to {most}.",
                least=least or 0,
                most=most or 0,
            )
        case inspect.BoolType():
            fits, cause = isinstance(value, bool), _("it must be true or false, with no quotes.")
        case inspect.LiteralType(values):
            return None if value in values else _not_one_of(str(value), list(map(str, values)))
        case inspect.StrType():
            fits = (
                isinstance(value, str)
                and 0 < len(value.strip()) <= limits.NAME
                and clean(value) == value
                and "\n" not in value
            )
            cause = _("it must be text in quotes, of 1 to {most} characters.", most=limits.NAME)
        case inspect.VarTupleType():
            fits, cause = False, _("it must be a list in square brackets.")
        case _:
            fits, cause = False, _("it must be a table of keys and values.")
    return None if fits else cause


def _not_one_of(typed: str, known: list[str]) -> Phrase:
    if close := get_close_matches(typed, known, n=1):
        return _(
            "I do not know “{text}”. Did you mean {word}?", text=typed[: limits.NAME], word=close[0]
        )
    return _(
        "I do not know “{text}”. I know {words}.", text=typed[: limits.NAME], words=listed(known)
    )


def _entries(least: int, most: int) -> Phrase:
    return _("it must have from {least} to {most} entries.", least=least, most=most)


def _has(data: Any, path: Path) -> bool:
    return not path or (
        isinstance(data, dict) and path[0] in data and _has(data[path[0]], path[1:])
    )


def _parsed_from(lines: list[str], count: int) -> dict[str, Any]:
    """The first lines, with an array that they leave open closed."""
    for ending in ("", "]"):
        try:
            parsed: dict[str, Any] = _lowered(tomllib.loads("\n".join([*lines[:count], ending])))
        except tomllib.TOMLDecodeError:
            continue
        return parsed
    return {}
