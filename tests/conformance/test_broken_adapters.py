"""The suite can fail: each of these adapters has one fault, and the scenario for it says so."""

import subprocess
import sys
from dataclasses import replace
from uuid import uuid4

import pytest

from pbp.api import Chat, Delivered
from pbp.conformance import Nonconforming, run
from tests.conformance.terminal_driver import Terminal, TerminalDriver


class Indiscreet(Terminal):
    async def deliver(self, outgoing):
        return await super().deliver(replace(outgoing, chat=Chat("#")))


class Forgetful(Terminal):
    def hand_over(self, incoming):
        return super().hand_over(replace(incoming, key=uuid4().hex))


class NeverEdits(Terminal):
    async def deliver(self, outgoing):
        return await super().deliver(replace(outgoing, replaces=None))


class Credulous(Terminal):
    def tap(self, name, chat, choice):
        return super().tap("Marta", chat, choice)


class Lossy(Terminal):
    max_length = 2000

    async def deliver(self, outgoing):
        return (
            Delivered("0") if "w000" in outgoing.message.text else await super().deliver(outgoing)
        )


class Fragile(Terminal):
    async def deliver(self, outgoing):
        if "joins as" in outgoing.message.text:
            raise KeyError("a bug")
        return await super().deliver(outgoing)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("adapter", "scenario", "complaint"),
    [
        (Indiscreet, "private_messages_stay_private", "Bob can see “Lucky hat”"),
        (Forgetful, "a_repeated_input_counts_once", "Two messages made 3 rolls"),
        slow(NeverEdits, "a_card_is_edited_in_place", "Ana can see “50% success”"),
        slow(Credulous, "a_foreign_tap_is_refused", "not taken as Bob's"),
        slow(Lossy, "a_long_message_arrives_whole", "Parts of a long message were lost"),
        slow(Fragile, "a_four_suits_check", "KeyError: 'a bug'"),
    ],
)
def test_a_fault_fails_the_scenario_for_it(adapter, scenario, complaint):
    with pytest.raises(Nonconforming, match=complaint):
        run(scenario, TerminalDriver(adapter))


@pytest.mark.slow
def test_the_suite_imports_no_test_runner():
    script = "import sys, pbp.conformance; print(sorted({'pytest', 'tests'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
