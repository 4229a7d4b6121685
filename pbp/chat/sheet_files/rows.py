"""Characters from a grid of cells: a header, and then a row for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from pbp.chat.args.basic import is_word
from pbp.chat.sheet_files.entry import Reading, SheetEntry, at, each, ensure_few, quoted
from pbp.chat.sheet_files.vocabulary import Field, Meaning, Vocabulary, read_list, read_npc
from pbp.chat.typed import clean
from pbp.game import limits
from pbp.game.text import Phrase, Refusal, _, joined
from pbp.game.words import Term, fold

TOO_MANY_CELLS = _(
    "The file has too many rows or columns. Copy just the characters into a new one."
)

_TOTAL = _.words("row", "total, totals, sum, average")
_TITLE_ROWS = 50
_COLUMNS_SHOWN = 4


@dataclass(frozen=True)
class Row:
    """One that is not empty."""

    place: Phrase
    cells: Sequence[str]


@dataclass(frozen=True)
class Header:
    position: int
    meanings: Sequence[Meaning | None]

    @property
    def skills(self) -> int:
        return sum(isinstance(meaning, Term) for meaning in self.meanings)


def find_header(rows: Sequence[Row], words: Vocabulary) -> Header | None:
    """The first row with a name column and a skill. Whatever is above it is a title."""
    for position, row in enumerate(rows[:_TITLE_ROWS]):
        cells = row.cells[: limits.SHEET_COLUMNS]
        if any(map(words.is_name, cells)):
            header = Header(position, [words.heading(clean(cell)) for cell in cells])
            if header.skills:
                return header
    return None


def sample_header(words: Vocabulary) -> Phrase:
    skills = words.system.skills(words.state)[:_COLUMNS_SHOWN]
    return joined(",", [Field.NAME.value, *(skill.name for skill in skills)])


def no_header(words: Vocabulary) -> Refusal:
    return Refusal(
        _(
            "I found no header with a name column and a skill of {system}. "
            "Put one above the characters, such as: {header}",
            system=words.system.term.name,
            header=sample_header(words),
        )
    )


def read_rows(rows: Sequence[Row], header: Header, words: Vocabulary) -> Reading:
    top, *below = (_cleaned(row) for row in rows[header.position :])
    if any(any(row.cells[limits.SHEET_COLUMNS :]) for row in (top, *below)):
        raise Refusal(TOO_MANY_CELLS)
    _ensure_distinct(top, header)
    notes: list[Phrase] = [
        _("The column {heading}", heading=quoted(heading))
        for heading, meaning in zip(top.cells, header.meanings, strict=False)
        if heading and meaning is None
    ]
    kept, name = [], header.meanings.index(Field.NAME)
    for row in below:
        filled = [cell for cell in row.cells if cell]
        if not filled or _repeats(row, top):
            continue
        if _is_remark(row, filled, name):
            notes.append(at(row.place, quoted(" ".join(filled))))
        else:
            kept.append(row)
    ensure_few(len(kept))
    entries = each(kept, lambda row: _entry(row, top, header, words), lambda row: row.place)
    return Reading(entries, notes)


def _cleaned(row: Row) -> Row:
    return Row(row.place, [clean(cell).strip() for cell in row.cells])


def _repeats(row: Row, top: Row) -> bool:
    return all(fold(a) == fold(b) for a, b in zip_longest(row.cells, top.cells, fillvalue=""))


def _is_remark(row: Row, filled: Sequence[str], name: int) -> bool:
    """A subtitle, a footnote or a sum. A lone cell full of numbers is a badly separated row."""
    if len(filled) == 1:
        return sum(map(filled[0].count, ",;\t|")) < _COLUMNS_SHOWN - 1
    return name < len(row.cells) and is_word(row.cells[name].rstrip(":"), _TOTAL)


def _ensure_distinct(top: Row, header: Header) -> None:
    seen: dict[str, str] = {}
    for heading, meaning in zip(top.cells, header.meanings, strict=False):
        if meaning is None or meaning is Field.GEAR:
            continue
        key = meaning.id if isinstance(meaning, Term) else str(meaning)
        if key in seen:
            twice = _(
                "The columns {one} and {other} mean the same. Keep one of them.",
                one=quoted(seen[key]),
                other=quoted(heading),
            )
            raise Refusal(at(top.place, twice))
        seen[key] = heading


def _entry(row: Row, top: Row, header: Header, words: Vocabulary) -> SheetEntry:
    if sum(map(bool, row.cells)) == 1:
        raise Refusal(_("The whole row is in one cell. Separate it as the header is separated."))
    fields: dict[Field, str] = {}
    levels: dict[str, str] = {}
    gear: list[str] = []
    for cell, heading, meaning in zip_longest(row.cells, top.cells, header.meanings):
        if not cell:
            continue
        if not heading and (fields or levels):
            raise Refusal(
                _(
                    "{cell} is under no heading. Give its column one, "
                    "or put quotes around any text that has the separator in it.",
                    cell=quoted(cell),
                )
            )
        if meaning is Field.GEAR:
            gear += read_list(cell)
        elif isinstance(meaning, Field):
            fields[meaning] = cell
        elif meaning is not None:
            levels[meaning.id] = cell
    status = {term.id: levels.pop(term.id) for term in words.status if term.id in levels}
    missing = header.meanings[len(row.cells) :]
    short = any(isinstance(meaning, Term) for meaning in missing)
    return SheetEntry(
        fields.get(Field.NAME, ""),
        levels,
        gear,
        read_npc(fields.get(Field.NPC, "")),
        fields.get(Field.PLAYER, ""),
        status,
        [_("the last skills, because the row ends early")] if short else [],
        row.place,
    )
