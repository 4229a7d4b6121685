"""`pbp run`."""

import asyncio
import logging
import signal
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from types import FrameType

from pbp.api import Adapter, BadSetting
from pbp.chat.language import plain
from pbp.cli import plugins
from pbp.cli.logs import start_logging
from pbp.cli.settings import configured_database, read_settings
from pbp.game.text import _, spaced
from pbp.service.engine import Engine
from pbp.service.supervising import Report

log = logging.getLogger(__name__)

_STOPS = (signal.SIGINT, signal.SIGTERM)


def main(arguments: Namespace, language: str) -> None:
    settings = read_settings()
    adapters, unusable = plugins.adapters(settings)
    if unusable and not adapters:
        raise BadSetting(spaced(*(bad.reason for bad in unusable)))
    start_logging(secret for adapter in adapters for secret in adapter.secrets())
    with closing(configured_database(settings)) as database:
        if not adapters:
            raise BadSetting(
                _(
                    "PBP_TELEGRAM_TOKEN is not set, so there is no chat to serve. "
                    "Get a token from @BotFather, or try pbp demo, which needs none."
                )
            )
        report = partial(_report, language)
        for bad in unusable:
            report(bad)
        asyncio.run(_serve(Engine(database, plugins.rule_systems()), adapters, report))


def _report(language: str, bad: BadSetting) -> None:
    waiting = _("That platform is off, and its messages wait, until you fix this and restart.")
    log.error("%s", plain(spaced(bad.reason, waiting), language))


async def _serve(engine: Engine, adapters: Sequence[Adapter], report: Report) -> None:
    serving, loop = asyncio.create_task(engine.serve(adapters, report)), asyncio.get_running_loop()

    def stop(number: int, frame: FrameType | None) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(serving.cancel)

    for number in _STOPS:
        signal.signal(number, stop)
    try:
        with suppress(asyncio.CancelledError):
            await serving
    except* BadSetting as group:
        bad: BaseException = group
        while isinstance(bad, BaseExceptionGroup):
            bad = bad.exceptions[0]
        raise bad from None
