"""`pbp run`."""

import asyncio
import signal
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing, suppress
from types import FrameType

from pbp.api import Adapter, BadSetting
from pbp.cli import plugins
from pbp.cli.logs import start_logging
from pbp.cli.settings import configured_database, read_settings
from pbp.game.text import _
from pbp.service.engine import Engine

_STOPS = (signal.SIGINT, signal.SIGTERM)


def main(arguments: Namespace, language: str) -> None:
    settings = read_settings()
    adapters = plugins.adapters(settings)
    start_logging(secret for adapter in adapters for secret in adapter.secrets())
    with closing(configured_database(settings)) as database:
        if not adapters:
            raise BadSetting(
                _(
                    "PBP_TELEGRAM_TOKEN is not set, so there is no chat to serve. "
                    "Get a token from @BotFather, or try pbp demo, which needs none."
                )
            )
        asyncio.run(_serve(Engine(database, plugins.rule_systems()), adapters))


async def _serve(engine: Engine, adapters: Sequence[Adapter]) -> None:
    serving, loop = asyncio.create_task(engine.serve(adapters)), asyncio.get_running_loop()

    def stop(number: int, frame: FrameType | None) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(serving.cancel)

    for number in _STOPS:
        signal.signal(number, stop)
    try:
        with suppress(asyncio.CancelledError):
            await serving
    except* BadSetting as bad:
        raise bad.exceptions[0] from None
