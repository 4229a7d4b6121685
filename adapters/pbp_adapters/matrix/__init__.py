"""The Matrix adapter: an ordinary account on any homeserver, through mautrix."""

from pbp_adapters.matrix.adapter import MatrixAdapter

__all__ = ["MatrixAdapter"]
