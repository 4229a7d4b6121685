"""The web table."""

from pbp_adapters.web.adapter import WebAdapter

__all__ = ["WebAdapter"]
