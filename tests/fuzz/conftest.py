import pytest

from tests.fuzz.promises import OPENINGS, Game
from tests.support.rewinding import RewindingTable


@pytest.fixture(scope="session")
def games(tmp_path_factory):
    table = RewindingTable(tmp_path_factory.mktemp("promises") / "table.db")
    yield {system: Game(table, system) for system in OPENINGS}
    table.close()


@pytest.fixture(params=OPENINGS)
def game(games, request):
    return games[request.param]
