"""The conformance suite on the folder adapter. With both packages installed, run `pytest`."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

import pytest
from pbp_folder import TABLE, FolderAdapter

from pbp.api import Adapter
from pbp.conformance import SCENARIOS, Driver, Seen, run


class FolderDriver(Driver):
    def __init__(self, root: Path) -> None:
        self.root = root

    def adapter(self) -> Adapter:
        return FolderAdapter(self.root)

    def arrive(self, person: str, language: str) -> None:
        (self.root / person).mkdir(parents=True)
        (self.root / person / "language").write_text(language, "utf-8")

    def say(self, person: str, text: str, *, private: bool = False) -> None:
        self._last = (f"{person if private else TABLE}/{person}.say", text, time.time_ns())
        self._drop(*self._last)

    def repeat(self) -> None:
        self._drop(*self._last)

    def tap(self, person: str, button: object) -> None:
        place, data = str(button).split("\t")
        self._drop(f"{place}/{person}.tap", data, time.time_ns())

    def sees(self, person: str) -> Sequence[Seen]:
        files = (file for place in (TABLE, person) for file in (self.root / place).glob("*.txt"))
        return [Seen(file.read_text("utf-8"), _buttons(file)) for file in sorted(files)]

    def _drop(self, name: str, text: str, at: int) -> None:
        """Waits until the bot has taken any earlier file of that name."""
        file, draft = self.root / name, self.root / "draft"
        draft.write_text(text, "utf-8")
        os.utime(draft, ns=(at, at))
        deadline = time.monotonic() + 30
        while file.exists():
            assert time.monotonic() < deadline, f"{name} was never taken"
            time.sleep(0.01)
        draft.replace(file)


def _buttons(message: Path) -> dict[str, str]:
    try:
        lines = message.with_suffix(".buttons").read_text("utf-8").splitlines()
    except FileNotFoundError:
        return {}
    pairs = (line.split("\t") for line in lines)
    return {label: f"{message.parent.name}\t{data}" for data, label in pairs}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_conformance(scenario: str, tmp_path: Path) -> None:
    run(scenario, FolderDriver(tmp_path))
