"""Fetches the files and pictures that people send."""

import asyncio
import logging
from collections.abc import Sequence

import discord

from pbp.api import File, Host
from pbp_adapters.backoff import Backoff
from pbp_adapters.discord.errors import describe, is_passing
from pbp_adapters.discord.timing import Timing

_log = logging.getLogger(__name__)

_ATTEMPTS = 3


async def fetch_wanted(
    attachments: Sequence[discord.Attachment], text: str, host: Host, timing: Timing
) -> File | None:
    """The first of them that the host wants."""
    for attachment in attachments:
        if limit := host.takes(attachment.filename, text):
            content = await _fetch(attachment, timing) if attachment.size <= limit else None
            fits = content is not None and len(content) <= limit
            return File(attachment.filename, content if fits else None)
    return None


async def _fetch(attachment: discord.Attachment, timing: Timing) -> bytes | None:
    backoff = Backoff(timing)
    try:
        async with asyncio.timeout(timing.fetch):
            for _retry in range(_ATTEMPTS - 1):
                try:
                    return await attachment.read()
                except Exception as error:
                    if not is_passing(error):
                        raise
                await backoff.wait()
            return await attachment.read()
    except Exception as error:
        _log.warning("A file was not fetched: %s", describe(error))
        return None
