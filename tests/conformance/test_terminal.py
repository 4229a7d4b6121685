import pytest

from pbp.conformance import SCENARIOS, run
from tests.conformance.terminal_driver import TerminalDriver


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_terminal_conforms(scenario):
    run(scenario, TerminalDriver())
