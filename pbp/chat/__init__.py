"""Reads commands and taps, and words what happened for each reader."""
