"""Measurements. Run one from the repository's root, as in `python -m benchmarks.waits`."""
