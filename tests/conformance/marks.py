import pytest

from pbp.conformance import SCENARIOS

_ALWAYS = ("a_four_suits_check",)

MOSTLY_SLOW = [
    pytest.param(name, marks=() if name in _ALWAYS else pytest.mark.slow) for name in SCENARIOS
]
"""Every scenario, of which the default run has a check."""
