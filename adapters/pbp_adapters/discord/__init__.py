"""The Discord adapter: the gateway and the REST API, through discord.py."""

from pbp_adapters.discord.adapter import DiscordAdapter

__all__ = ["DiscordAdapter"]
