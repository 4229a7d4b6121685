"""Fights and duels: who declares what, and the order in which it happens."""
