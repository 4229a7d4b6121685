"""`pbp db copy`."""

from argparse import Namespace

from sqlalchemy import URL

from pbp.chat.language import plain
from pbp.cli.replacing import ensure_distinct, fill
from pbp.cli.settings import configured_url, database_url, read_settings
from pbp.cli.storage import ensure_idle, explaining, named, reading
from pbp.game.text import _


def main(arguments: Namespace, language: str) -> None:
    settings = read_settings()
    source = _url(arguments.source, "source") if arguments.source else configured_url(settings)
    target = _url(arguments.target, "target")
    with explaining(_("Nothing was copied. Check both addresses, and that the databases exist.")):
        ensure_distinct(source, target)
        ensure_idle(source)
        with reading(source) as db:
            count = fill(target, db, settings, language, replace=arguments.replace)
    done = _.plural(
        "Copied {count} game to {name}. Point PBP_DATABASE_URL there, and start pbp run.",
        "Copied {count} games to {name}. Point PBP_DATABASE_URL there, and start pbp run.",
        count,
        name=named(target),
    )
    print(plain(done, language))


def _url(location: str, argument: str) -> URL:
    """A mistyped URL must not be taken for a file's name, which would then be printed."""
    is_url = any(sign in location for sign in (":/", "@", "password="))
    return database_url(location if is_url else f"sqlite:///{location}", argument)
