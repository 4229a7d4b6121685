"""From the bytes of a file to characters whose skills and gear go by id."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from pbp.chat.args.basic import tidy_name
from pbp.chat.sheet_files.decoding import text_of
from pbp.chat.sheet_files.delimited import read_delimited
from pbp.chat.sheet_files.document import read_document
from pbp.chat.sheet_files.entry import Reading, SheetEntry, at, each, ensure_few, quoted
from pbp.chat.sheet_files.vocabulary import Vocabulary
from pbp.chat.sheet_files.workbook import read_workbook
from pbp.chat.typed import clean
from pbp.game import limits
from pbp.game.text import Phrase, Refusal, _, joined
from pbp.game.words import fold

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".xls", ".ods")
"""The last two only to say how to save them instead."""
_JSON = re.compile(r'\s*(?:(?:```|//|#).*\n\s*){0,9}(?:\{|\[\s*[\[\]{"])')
"""Also under a comment or a code fence, so that the fault is told as the JSON's."""
_WHOLE = re.compile(r"['+]?0*([0-9]{1,9})(?:[.,]0{1,2}|(?:[.,]0+)?e\+?0+)?", re.IGNORECASE)
_DICE = re.compile(r"[0-9]* ?d ?[0-9]+", re.IGNORECASE)
_BLANK = ("", "-", "–", "—")
_MOST_NAMED = 30
_OPENING = 1000


def is_sheet_file(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def read_file(content: bytes, words: Vocabulary) -> Reading:
    """The content decides the format, whatever the file is called. Its remarks come as one list."""
    if len(content) > limits.SHEET_FILE:
        raise Refusal(
            _(
                "The file is over {most} MB. Save just the characters, as CSV.",
                most=limits.SHEET_FILE // 1_000_000,
            )
        )
    reading = _by_format(content, words)
    if not reading.entries:
        raise Refusal(_("The file has no characters. Each needs a name and at least one level."))
    ensure_few(len(reading.entries))
    names: set[str] = set()

    def resolve(entry: SheetEntry) -> SheetEntry:
        resolved = _resolved(entry, words)
        if fold(resolved.name) in names:
            raise Refusal(_("{name} is in the file twice. Rename one.", name=resolved.name))
        names.add(fold(resolved.name))
        return resolved

    entries = each(reading.entries, resolve, lambda entry: entry.place)
    own = [at(one.name, joined(", ", one.left_out)) for one in entries if one.left_out]
    return Reading(entries, [*reading.left_out, *own])


def _by_format(content: bytes, words: Vocabulary) -> Reading:
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_workbook(content, words)
    text = text_of(content)
    if not text.strip():
        return Reading(())
    return (
        read_document(text, words) if _JSON.match(text[:_OPENING]) else read_delimited(text, words)
    )


def _resolved(entry: SheetEntry, words: Vocabulary) -> SheetEntry:
    if not fold(entry.name):
        raise Refusal(_("The name is empty. Fill it in, or remove that character."))
    name = tidy_name(clean(entry.name))
    if len(entry.levels) + len(entry.status) + len(entry.gear) > limits.SHEET_COLUMNS:
        raise Refusal(
            _("It has more than {most} skills and items. Take some out.", most=limits.SHEET_COLUMNS)
        )
    levels, strays = _by_id(entry.levels, words, status=False)
    status, more = _by_id(entry.status, words, status=True)
    gear = {text: words.gear(clean(text)) for text in entry.gear}
    unknown = [*strays, *more, *(text for text, term in gear.items() if term is None)]
    left_out: list[Phrase] = [*(quoted(clean(text)) for text in unknown), *entry.left_out]
    return replace(
        entry,
        name=name,
        levels=levels,
        gear=tuple(dict.fromkeys(term.id for term in gear.values() if term)),
        player=limits.within(" ".join(clean(entry.player).split()), limits.NAME),
        status=status,
        left_out=[*left_out[:_MOST_NAMED], *(["…"] if left_out[_MOST_NAMED:] else [])],
    )


def _by_id(
    given: Mapping[str, str], words: Vocabulary, *, status: bool
) -> tuple[dict[str, str], list[str]]:
    """The values in the rule system's own order, and the keys that mean nothing."""
    found: dict[str, str] = {}
    unknown = []
    for key, text in given.items():
        term, value = words.term(clean(key)), _level(text)
        if term is None or (term in words.status) != status:
            unknown.append(key)
        elif value not in _BLANK and found.setdefault(term.id, value) != value:
            raise Refusal(_("{skill} is there twice. Give it one level.", skill=term.name))
    order = [term.id for term in (*words.system.stats(words.state, ""), *words.status)]
    return {id: found[id] for id in (*order, *sorted(found)) if id in found}, unknown


def _level(text: str) -> str:
    """A spreadsheet may write 3 as `3,0` or `03`. `3.000` could be thousands, so it stays."""
    text = unicodedata.normalize("NFKC", clean(text)).strip()[: limits.NAME]
    if whole := _WHOLE.fullmatch(text):
        return whole[1]
    return text.replace(" ", "").lower() if _DICE.fullmatch(text) else text
