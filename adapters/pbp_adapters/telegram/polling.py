"""The getUpdates loop. PTB's own confirms updates while they are only queued in memory."""

import asyncio
import logging
from typing import Any

from telegram.error import Conflict, TelegramError

from pbp.api import Host
from pbp_adapters.backoff import Backoff
from pbp_adapters.telegram.errors import describe, is_revoked, wait_asked
from pbp_adapters.telegram.receiving import Receiver, is_update
from pbp_adapters.telegram.settings import Settings
from pbp_adapters.telegram.timing import Timing
from pbp_adapters.telegram.updates import ALLOWED_UPDATES

_log = logging.getLogger(__name__)

# Keeps the loop from spinning against a server that does not hold a poll open.
_SHORTEST_EMPTY_POLL = 0.1


class Poller:
    def __init__(self, receiver: Receiver, settings: Settings, timing: Timing) -> None:
        self._settings = settings
        self._receiver = receiver
        self._bot = receiver.bot
        self._timing = timing
        self._secrets = receiver.secrets

    async def clear_webhook(self) -> None:
        """One attempt is enough: if a webhook remains, polling says so and this is tried again."""
        try:
            await self._bot.delete_webhook(drop_pending_updates=False)
        except Exception as error:
            _log.warning("Could not clear the webhook: %s", describe(error, self._secrets))

    async def run(self, host: Host) -> None:
        clock = asyncio.get_running_loop().time
        backoff = Backoff(self._timing)
        offset = None
        while True:
            started = clock()
            try:
                updates = await self._fetch(offset)
            except Exception as error:
                await self._recover(error)
                await backoff.wait(wait_asked(error))
                continue
            backoff.reset()
            # The offset has done its work. Kept, it would discard updates if ids restart below it.
            await self._receiver.hand_over(updates, host)
            offset = updates[-1]["update_id"] + 1 if updates else None
            if not updates:
                await asyncio.sleep(started + _SHORTEST_EMPTY_POLL - clock())

    async def _fetch(self, offset: int | None) -> list[dict[str, Any]]:
        # `Bot.get_updates` fails a whole batch for one update that it cannot parse, so this asks
        # for plain JSON. PTB sends the odd spelling as getUpdates, without its warning to use that.
        batch = await self._bot.do_api_request(
            "get_Updates",
            {
                "offset": offset,
                "timeout": self._timing.long_poll,
                "allowed_updates": list(ALLOWED_UPDATES),
            },
            read_timeout=self._timing.long_poll + self._timing.request,
        )
        if not isinstance(batch, list):
            raise TelegramError("The response is not a list of updates")
        updates = list(filter(is_update, batch))
        if batch and not updates:
            raise TelegramError("No update in the response has an id")
        return updates

    async def _recover(self, error: Exception) -> None:
        reason = describe(error, self._secrets)
        if isinstance(error, Conflict) and "webhook" in reason.lower():
            _log.error("A webhook is taking this bot's updates. Removing it in order to poll.")
            await self.clear_webhook()
        elif isinstance(error, Conflict):
            _log.error(
                "Another program is polling Telegram with this bot's token, and each will miss "
                "what the other gets. Stop one of them."
            )
        elif await is_revoked(self._bot, error):
            raise self._settings.token_refused() from None
        else:
            _log.warning("Could not get updates from Telegram; trying again: %s", reason)
