"""The `pbp` program: configuration and wiring."""
