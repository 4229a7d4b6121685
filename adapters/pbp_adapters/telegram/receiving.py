"""Hands updates to the engine, whether they were polled for or came by webhook."""

import asyncio
import dataclasses
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from telegram import Bot, Document

from pbp.api import File, Host, Incoming, Said, Toast
from pbp_adapters.telegram.answers import Answers
from pbp_adapters.telegram.errors import describe
from pbp_adapters.telegram.files import Files
from pbp_adapters.telegram.updates import document_in, to_incoming

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Receiver:
    bot: Bot
    answers: Answers
    files: Files
    secrets: Sequence[str]

    async def hand_over(self, updates: Sequence[dict[str, Any]], host: Host) -> None:
        """Returns once all are committed. Each is offered without waiting for the one before."""
        async with asyncio.TaskGroup() as group:
            for update in updates:
                group.create_task(self._offer(await self._read(update, host), update, host))

    async def _read(self, update: dict[str, Any], host: Host) -> Incoming | None:
        try:
            incoming, document = to_incoming(update, self.bot.bot), document_in(update)
        except Exception as error:
            reason = describe(error, self.secrets)
            _log.warning("Skipped update %s, which is unreadable: %s", update["update_id"], reason)
            return None
        if isinstance(incoming, Said) and document is not None:
            return await self._with_file(incoming, document, host)
        return incoming

    async def _offer(self, incoming: Incoming | None, update: dict[str, Any], host: Host) -> None:
        toast = Toast() if incoming is None else await host.receive(incoming)
        query = update.get("callback_query")
        if isinstance(query, dict) and "id" in query:
            self.answers.give(str(query["id"]), toast)

    async def _with_file(self, said: Said, document: Document, host: Host) -> Said:
        name = document.file_name or ""
        limit = host.takes(name, said.text)
        if not limit:
            return said
        return dataclasses.replace(said, file=File(name, await self.files.fetch(document, limit)))


def is_update(update: object) -> bool:
    return isinstance(update, dict) and isinstance(update.get("update_id"), int)
