"""How Deadlands words what happens, and what it asks."""

from pbp.rules.deadlands.views import (
    beats,
    body,
    chips,
    duel,
    healing,
    plans,
    rolls,
    sheets,
    tracker,
)

VIEWS = tuple(
    module.views for module in (beats, body, chips, duel, healing, plans, rolls, sheets, tracker)
)
