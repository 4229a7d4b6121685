"""The package as a user gets it: installed in a venv of its own, and run from another folder."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.e2e.program import Program, environment
from tests.e2e.scenario import play_a_check_through_crashes
from tests.support.scripts import SCRIPT
from tests.telegram.bot_api import BotApi

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


def run(folder: Path, *command: str | Path, **settings: str) -> str:
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment(folder) | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def pbp(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        # By way of the source distribution, as a release is built.
        run(folder, sys.executable, "-m", "build", "--outdir", folder, CHECKOUT)
        (source,) = map(str, folder.glob("*.whl"))
    else:
        head = run(folder, "git", "-C", CHECKOUT, "rev-parse", "HEAD").strip()
        source = f"git+{CHECKOUT.as_uri()}@{head}"
    run(folder, sys.executable, "-m", "venv", "venv")
    python = folder / "venv" / "bin" / "python"
    run(folder, python, "-m", "pip", "install", source)
    imported = run(folder, python, "-c", "import pbp; print(pbp.__file__)")
    assert Path(imported.strip()).resolve().is_relative_to(folder.resolve())
    return python.with_name("pbp")


def test_the_contracts_script_plays_and_its_game_is_listed(pbp: Path, tmp_path: Path) -> None:
    (tmp_path / "script.txt").write_text(SCRIPT, encoding="utf-8")
    url = f"sqlite:///{tmp_path / 'kept.sqlite3'}"
    played = run(tmp_path, pbp, "play", "script.txt", "--db", url)
    assert played.count("🎲") == 1
    assert re.search(r"\[table\] 🎲 #1 .*Partial success.*70% / 84%", played, re.DOTALL)
    (game,) = json.loads(run(tmp_path, pbp, "games", "--json", PBP_DATABASE_URL=url))
    assert (game["id"], game["name"], game["system"]) == (1, "Tombstone", "four-suits")


def test_the_demo_plays_in_spanish(pbp: Path, tmp_path: Path) -> None:
    played = run(tmp_path, pbp, "demo", "--lang", "es")
    assert all(word in played for word in ("[Tirar]", "[Enviar]", "[Aprobar]", "Picas"))
    assert re.search("🎲 #1 .*(Éxito|Fracaso)", played)


def test_odds_are_worked_out(pbp: Path, tmp_path: Path) -> None:
    question = ["four-suits", "--skill", "3", "--difficulty", "hard", "--modifier", "1", "--json"]
    odds = json.loads(run(tmp_path, pbp, "odds", *question))
    assert odds == pytest.approx({"success": 0.70, "partial": 0.14, "failure": 0.16})


def test_a_check_survives_a_kill_between_every_two_steps(pbp: Path, tmp_path: Path) -> None:
    with BotApi() as api, Program(api, tmp_path, executable=pbp) as program:
        play_a_check_through_crashes(program)
