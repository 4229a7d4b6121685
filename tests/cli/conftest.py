from typing import NamedTuple

import pytest

from pbp.cli.main import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def pbp(capsys, monkeypatch, tmp_path):
    """Runs the program in an empty folder, with no settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("HOME", str(tmp_path))
    for setting in ("PBP_DATABASE_URL", "PBP_TELEGRAM_TOKEN", "PBP_DISCORD_TOKEN"):
        monkeypatch.delenv(setting, raising=False)

    def run(*arguments):
        return Ran(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run
