"""Rows of buttons that can be read on a phone."""

from collections.abc import Iterable

from pbp.api import Button, as_name

_HALF_A_ROW = 18
"""The characters of a label that show when two buttons share a row."""


def paired(buttons: Iterable[Button]) -> list[list[Button]]:
    """Two to a row, but for those whose label would be cut in some language."""
    rows: list[list[Button]] = []
    has_room = False
    for button in buttons:
        short = max(map(len, as_name(button.label).values())) <= _HALF_A_ROW
        if short and has_room:
            rows[-1].append(button)
        else:
            rows.append([button])
        has_room = short and len(rows[-1]) == 1
    return rows
