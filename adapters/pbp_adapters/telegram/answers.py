"""Answers taps in the background, so that a slow answer never holds up the next update."""

import asyncio
import logging
from collections.abc import Sequence

from telegram import Bot
from telegram.constants import CallbackQueryLimit

from pbp.api import Toast
from pbp_adapters.backoff import Backoff
from pbp_adapters.telegram.errors import describe, is_passing, wait_asked
from pbp_adapters.telegram.timing import Timing

_log = logging.getLogger(__name__)

PARALLEL_ANSWERS = 8
_ATTEMPTS = 3


class Answers:
    def __init__(self, bot: Bot, timing: Timing, secrets: Sequence[str]) -> None:
        self._bot = bot
        self._timing = timing
        self._secrets = secrets
        self._slots = asyncio.Semaphore(PARALLEL_ANSWERS)
        self._running: set[asyncio.Task[None]] = set()

    def give(self, query_id: str, toast: Toast) -> None:
        task = asyncio.create_task(self._answer(query_id, toast))
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def close(self) -> None:
        if not self._running:
            return
        try:
            await asyncio.wait(self._running, timeout=self._timing.last_answers)
        finally:
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)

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
