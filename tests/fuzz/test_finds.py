"""Inputs that once broke a promise."""

import asyncio
import json

import pytest

from tests.fuzz import promises, samples


def test_no_time_at_all_is_refused_rather_than_asked_about(table):
    table.play("marta> /language es")
    assert "no es una duración" in table.refuses("marta> /tiempo +0s")


def test_a_stray_stop_iteration_fails_its_transaction_rather_than_hang(table):
    with pytest.raises(RuntimeError, match="StopIteration"):
        asyncio.run(table.database.run(lambda db: next(iter(()))))


@pytest.mark.parametrize("method", samples.ZIP_METHODS)
def test_a_damaged_zip_is_refused_however_it_was_compressed(games, method):
    game = games["four-suits"]
    whole = samples.zipped(game.exported.encode(), method)
    assert not game.export(whole[:60] + b"\xff" * 8 + whole[68:])


def imports(games, path, value):
    """A path may start with a document's key, for the last that the log has of it."""
    game = games["four-suits"]
    if ":" in path[0]:
        events = json.loads(game.exported)["events"]
        last = max(n for n, event in enumerate(events) if path[0] in event["changes"])
        path = ("events", last, "changes", *path)
    return game.export(promises.edited(game.exported, [(path, value)]))


@pytest.mark.parametrize(
    ("path", "value"), [(("frame:8", "pending", 0), "x"), (("prompt:6", "frame"), 99)]
)
def test_an_export_with_a_prompt_or_flow_that_nothing_waits_for_is_refused(games, path, value):
    assert not imports(games, path, value)


@pytest.mark.parametrize("zone", ["Nowhere", "Europe", "", "+99:99"])
def test_an_export_with_an_unknown_time_zone_is_refused(games, zone):
    assert not imports(games, ("people", 1, "preferences", "zone"), zone)


@pytest.mark.parametrize("setting", ["nowhere", "../settings/generic"])
def test_an_export_with_an_unknown_setting_is_refused(games, setting):
    assert not imports(games, ("game:0", "setting"), setting)


@pytest.mark.parametrize("field", ["prompt", "member", "stage"])
def test_an_export_with_a_timer_that_cannot_be_stored_is_refused(games, field):
    assert not imports(games, ("timers", 0, field), 2**63)


@pytest.mark.parametrize("path", [("events", -1, "at"), ("prompt:6", "opened_at")])
def test_an_export_with_a_time_in_no_zone_is_refused(games, path):
    assert not imports(games, path, "2026-03-02T12:00:00")


@pytest.mark.parametrize("path", [("game:0", "remind"), ("prompt:6", "deadline")])
def test_an_export_with_a_wait_of_over_a_year_is_refused(games, path):
    assert not imports(games, path, "P999999999D")


def test_an_export_whose_last_step_is_not_in_its_log_is_refused(games):
    assert not imports(games, ("tally:0", "last_step"), 99)
