"""The parts of `pbp verify`."""
