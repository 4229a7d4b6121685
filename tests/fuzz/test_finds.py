"""Inputs that once broke a promise."""

import asyncio

import pytest


def test_no_time_at_all_is_refused_rather_than_asked_about(table):
    table.play("marta> /language es")
    assert "no es una duración" in table.refuses("marta> /tiempo +0s")


def test_a_stray_stop_iteration_fails_its_transaction_rather_than_hang(table):
    with pytest.raises(RuntimeError, match="StopIteration"):
        asyncio.run(table.database.run(lambda db: next(iter(()))))
