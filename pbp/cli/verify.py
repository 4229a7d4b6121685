"""`pbp verify`."""

from argparse import Namespace

from pbp.archive.verifying import verify
from pbp.chat.language import plain
from pbp.cli.files import failing, read_archive
from pbp.cli.main import Failure
from pbp.game.text import _, lines

_MOST_NAMED = 50


def main(arguments: Namespace, language: str) -> None:
    archive = read_archive(arguments.file)
    with failing():
        report = verify(archive)
    agreed = _.plural(
        "{count} draw agrees with its seed.", "{count} draws agree with their seeds.", report.agreed
    )
    sealed = _.plural(
        "{count} draw cannot be checked until /fair reveals its seed.",
        "{count} draws cannot be checked until /fair reveals their seed.",
        report.sealed,
    )
    seeds = lines(*(one.fingerprint for one in archive.seeds if one.secret))
    compare = _("Compare these fingerprints with the ones that the table was shown:")
    said = lines(
        *report.undone, *report.faults[:_MOST_NAMED], agreed, sealed if report.sealed else None
    )
    print(plain(lines(said, lines(compare, seeds) if report.agreed else None), language))
    if report.faults:
        raise Failure(
            _.plural(
                "{count} thing does not agree.", "{count} things do not agree.", len(report.faults)
            )
        )
    if report.sealed and not report.agreed:
        raise Failure(_("Nothing could be checked. Reveal a seed with /fair, and export again."))
