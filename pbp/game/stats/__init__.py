"""Figures drawn from a stretch of a game's log."""
