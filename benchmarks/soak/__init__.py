"""Plays through a real `pbp run` while things break, then counts what went wrong."""
