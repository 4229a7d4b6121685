"""CSV and its kin. The separator is whichever makes a header appear."""

import csv
import io

from pbp.chat.sheet_files.entry import Reading, at
from pbp.chat.sheet_files.rows import TOO_MANY_CELLS, Row, find_header, no_header, read_rows
from pbp.chat.sheet_files.vocabulary import Vocabulary
from pbp.game import limits
from pbp.game.text import Refusal, _

_SEPARATORS = ",;\t|"


def read_delimited(text: str, words: Vocabulary) -> Reading:
    tries = [_split(text, separator) for separator in _SEPARATORS]
    found = [(rows, fault, header) for rows, fault in tries if (header := find_header(rows, words))]
    if not found:
        faults = [fault for _rows, fault in tries if fault]
        raise faults[0] if len(faults) == len(tries) else no_header(words)
    rows, fault, header = max(found, key=lambda one: one[2].skills)
    if fault:
        raise fault
    return read_rows(rows, header, words)


def _split(text: str, separator: str) -> tuple[list[Row], Refusal | None]:
    """The rows up to any fault, which matters only if this turns out to be the separator."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                rows.append(Row(_("Line {number}", number=line), cells))
            if len(rows) > limits.SHEET_ROWS:
                return rows, Refusal(TOO_MANY_CELLS)
            line = reader.line_num + 1
    except csv.Error:
        cause = _("A quotation mark is unclosed or misplaced, or a cell is too long. Correct it.")
        return rows, Refusal(at(_("Line {number}", number=line), cause))
    return rows, None
