"""Inputs that once broke a promise."""

import asyncio

import pytest

from tests.fuzz import samples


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
