"""The scenarios that every adapter must pass. They need no particular test runner.

@pytest.mark.parametrize("scenario", SCENARIOS)
def test_conformance(scenario):
    with MyChatServer() as server:
        run(scenario, MyDriver(server))
"""

from pbp.conformance.driver import Driver, Nonconforming, Seen
from pbp.conformance.scenarios import SCENARIOS, run

__all__ = ["SCENARIOS", "Driver", "Nonconforming", "Seen", "run"]
