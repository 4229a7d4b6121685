"""The Telegram adapter: long polling against the Bot API, through python-telegram-bot."""

from pbp_adapters.telegram.adapter import TelegramAdapter

__all__ = ["TelegramAdapter"]
