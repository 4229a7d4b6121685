"""Answers taps in the background, so that a slow answer never holds up the next update."""

import asyncio
import logging
from collections.abc import Sequence

from telegram import Bot
from telegram.constants import CallbackQueryLimit

from pbp.api import Toast
from pbp_adapters.background import Background
from pbp_adapters.backoff import Backoff
from pbp_adapters.telegram.errors import describe, is_passing, wait_asked
from pbp_adapters.telegram.timing import Timing

_log = logging.getLogger(__name__)

PARALLEL_ANSWERS = 8
_ATTEMPTS = 3


class Answers(Background):
    def __init__(self, bot: Bot, timing: Timing, secrets: Sequence[str]) -> None:
        super().__init__(timing.last_answers)
        self._bot = bot
        self._timing = timing
        self._secrets = secrets
        self._slots = asyncio.Semaphore(PARALLEL_ANSWERS)

    def give(self, query_id: str, toast: Toast) -> None:
        self._spawn(self._answer(query_id, toast))

    async def _answer(self, query_id: str, toast: Toast) -> None:
        text = toast.text[: CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH]
        backoff = Backoff(self._timing)
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                async with self._slots:
                    await self._bot.answer_callback_query(
                        query_id, text or None, show_alert=toast.refused or None
                    )
                return
            except Exception as error:
                if attempt == _ATTEMPTS or not is_passing(error):
                    _log.warning("A tap went unanswered: %s", describe(error, self._secrets))
                    return
                await backoff.wait(wait_asked(error))
