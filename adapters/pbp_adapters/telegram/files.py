"""Fetches the documents that people send. PTB's own download reads a body of any size."""

import asyncio
import logging
from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import quote

from telegram import Bot, Document
from telegram.error import TelegramError

from pbp_adapters.backoff import Backoff
from pbp_adapters.telegram.errors import describe, is_passing, wait_asked
from pbp_adapters.telegram.timing import Timing
from pbp_adapters.telegram.transport import Transport

_log = logging.getLogger(__name__)

_ATTEMPTS = 3


class Files:
    def __init__(self, bot: Bot, timing: Timing, secrets: Sequence[str]) -> None:
        self._bot = bot
        self._timing = timing
        self._secrets = secrets

    async def fetch(self, document: Document, limit: int) -> bytes | None:
        """None if it has more than `limit` bytes, or cannot be had soon."""
        if _exceeds(document.file_size, limit):
            return None
        try:
            async with asyncio.timeout(self._timing.fetch):
                return await self._keep_trying(document.file_id, limit)
        except TimeoutError:
            _log.warning("A file was not fetched: it took too long")
        except Exception as error:
            _log.warning("A file was not fetched: %s", describe(error, self._secrets))
        return None

    async def _keep_trying(self, file_id: str, limit: int) -> bytes | None:
        backoff = Backoff(self._timing)
        for _ in range(_ATTEMPTS - 1):
            try:
                return await self._download(file_id, limit)
            except Exception as error:
                asked = wait_asked(error)
                if not is_passing(error) or (asked or 0) >= self._timing.fetch:
                    raise
                await backoff.wait(asked)
        return await self._download(file_id, limit)

    async def _download(self, file_id: str, limit: int) -> bytes | None:
        # Not `Bot.get_file`, which looks for the path on this disk and else puts the token in it.
        found = await self._bot.do_api_request("get_File", {"file_id": file_id})
        if _exceeds(found.get("file_size"), limit):
            return None
        url = f"{self._bot.base_file_url}/{quote(found['file_path'])}"
        transport = self._bot.request
        assert isinstance(transport, Transport)
        # A compressed body could unpack to any size.
        async with transport.session.get(
            url,
            headers={"Accept-Encoding": "identity"},
            auto_decompress=False,
            allow_redirects=False,
        ) as response:
            if response.status != HTTPStatus.OK:
                raise TelegramError(f"The download got HTTP status {response.status}")
            if response.headers.get("Content-Encoding", "identity") != "identity":
                raise TelegramError("The download came compressed")
            if int(response.headers.get("Content-Length", 0)) > limit:
                return None
            content = bytearray()
            async for chunk in response.content.iter_any():
                if len(content) + len(chunk) > limit:
                    return None
                content += chunk
            return bytes(content)


def _exceeds(size: object, limit: int) -> bool:
    return isinstance(size, int) and size > limit
