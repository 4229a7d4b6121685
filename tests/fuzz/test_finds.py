"""Inputs that once broke a promise."""


def test_no_time_at_all_is_refused_rather_than_asked_about(table):
    table.play("marta> /language es")
    assert "no es una duración" in table.refuses("marta> /tiempo +0s")
