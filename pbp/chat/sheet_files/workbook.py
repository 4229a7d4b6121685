"""XLSX workbooks. Every visible tab that has a header is read."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from pbp.chat.sheet_files.decoding import UNKNOWN_KIND
from pbp.chat.sheet_files.entry import Reading, SheetEntry, quoted
from pbp.chat.sheet_files.rows import TOO_MANY_CELLS, Row, find_header, no_header, read_rows
from pbp.chat.sheet_files.vocabulary import Vocabulary
from pbp.game import limits
from pbp.game.text import Phrase, Refusal, _

_MOST_UNPACKED = 5_000_000
_MOST_PARTS = 500
_MOST_CELLS = 1_500_000
"""Empty ones count, and so does an empty row: a few bytes can stand for millions of either."""


def read_workbook(content: bytes, words: Vocabulary) -> Reading:
    try:
        with warnings.catch_warnings(action="ignore"):
            tabs = list(_tabs(_unpacked(content)))
    except Refusal:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise Refusal(
            _("The workbook is damaged. Open it and save it again as XLSX or CSV.")
        ) from None
    entries: list[SheetEntry] = []
    notes: list[Phrase] = []
    headers = [find_header(rows, words) if visible else None for _title, visible, rows in tabs]
    if not any(headers):
        raise no_header(words)
    for (title, _visible, rows), header in zip(tabs, headers, strict=True):
        if header:
            reading = read_rows(rows, header, words)
            entries += reading.entries
            notes += reading.left_out
        elif rows:
            notes.append(_("The tab {title}", title=quoted(title)))
    return Reading(entries, notes)


def _unpacked(content: bytes) -> bytes:
    """The same archive with no compression, measured as it unpacks: stated sizes can lie."""
    room, unpacked = _MOST_UNPACKED, io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(unpacked, "w") as copy:
        parts = source.infolist()
        usual = all(
            one.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for one in parts
        )
        if not usual or "xl/workbook.xml" not in source.namelist():
            raise Refusal(UNKNOWN_KIND)
        for part in parts:
            with source.open(part) as stream:
                data = stream.read(room + 1)
            room -= len(data)
            if room < 0 or len(parts) > _MOST_PARTS:
                raise Refusal(
                    _("The workbook is too large once unpacked. Save its characters as CSV.")
                )
            copy.writestr(part.filename, data)
    return unpacked.getvalue()


def _tabs(content: bytes) -> Iterator[tuple[str, bool, list[Row]]]:
    """It is opened twice, since a formula that was never calculated has only an empty value."""
    from openpyxl import load_workbook

    def opened(*, values: bool) -> closing[Any]:
        file = io.BytesIO(content)
        return closing(load_workbook(file, read_only=True, data_only=values, keep_links=False))

    cells_left, rows_left = _MOST_CELLS, limits.SHEET_ROWS
    with opened(values=True) as values, opened(values=False) as formulas:
        for tab, twin in zip(values.worksheets, formulas.worksheets, strict=True):
            tab.reset_dimensions()
            twin.reset_dimensions()
            rows = []
            for number, (cells, written) in enumerate(zip(tab.rows, twin.values, strict=True), 1):
                cells_left -= len(cells) or 1
                if cells_left < 0 or rows_left < 0:
                    raise Refusal(TOO_MANY_CELLS)
                if cells and any(texts := list(map(_text, cells, written))):
                    place = _("{tab}, row {number}", tab=tab.title[: limits.NAME], number=number)
                    rows.append(Row(place, texts + [""] * (limits.SHEET_COLUMNS - len(texts))))
                    rows_left -= 1
            yield tab.title, tab.sheet_state == "visible", rows


def _text(cell: Any, written: object) -> str:
    value = written if cell.value is None and cell.data_type == "n" else cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()
