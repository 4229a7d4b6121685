"""Actors exported from Foundry VTT, by either of its two Deadlands Classic systems."""
