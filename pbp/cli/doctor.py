"""`pbp doctor`."""

import asyncio
from argparse import Namespace
from collections.abc import Iterator, Mapping
from itertools import chain

from pbp.api import Adapter, BadSetting, Finding
from pbp.chat.language import plain
from pbp.cli import plugins
from pbp.cli.backup_schedule import read_schedule
from pbp.cli.checkup import examine_database
from pbp.cli.main import Failure
from pbp.cli.settings import read_settings
from pbp.game.text import _

_LABELS = {"ok": _("ok"), "warning": _("warning"), "failed": _("FAILED")}
_PATIENCE = 60


def main(arguments: Namespace, language: str) -> None:
    settings, failures = read_settings(), 0
    adapters, unusable = plugins.adapters(settings)
    secrets = sorted({one for adapter in adapters for one in adapter.secrets() if one}, key=len)
    for finding in chain(
        examine_database(settings),
        _backups(settings, language),
        _platforms(adapters, unusable, settings),
    ):
        line = f"{plain(_LABELS[finding.verdict], language):<8} {plain(finding.text, language)}"
        for secret in reversed(secrets):
            line = line.replace(secret, "***")
        print(line, flush=True)
        failures += finding.verdict == "failed"
    if failures:
        raise Failure(_.plural("{count} check failed.", "{count} checks failed.", failures))


def _backups(settings: Mapping[str, str], language: str) -> Iterator[Finding]:
    try:
        schedule = read_schedule(settings, language)
    except BadSetting as bad:
        yield Finding("failed", bad.reason)
        return
    if schedule is None:
        yield Finding("warning", _("No backups are scheduled. Set PBP_BACKUP_DIR."))
    else:
        yield Finding("ok", _("Backups are scheduled, into {path}", path=str(schedule.folder)))


def _platforms(
    adapters: list[Adapter], unusable: list[BadSetting], settings: Mapping[str, str]
) -> Iterator[Finding]:
    if not adapters and not unusable:
        yield Finding("warning", _("No chat platform is set up. Set PBP_TELEGRAM_TOKEN."))
    for bad in unusable:
        yield Finding("failed", bad.reason)
    for adapter in adapters:
        name = adapter.name
        try:
            findings = asyncio.run(asyncio.wait_for(adapter.examine(settings), _PATIENCE))
        except BadSetting as bad:
            findings = [Finding("failed", bad.reason)]
        except Exception as error:
            # The error's text may quote a token.
            text = _(
                "{name} could not be checked ({cause}). Check its settings and the network.",
                name=name,
                cause=type(error).__name__,
            )
            findings = [Finding("failed", text)]
        untried = _("The settings of {name} are well formed. It was not contacted.", name=name)
        yield from findings or [Finding("ok", untried)]
