"""The operator's settings, and the database that they name."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values
from platformdirs import user_data_path
from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError

from pbp.api import BadSetting
from pbp.chat.typed import decode_file
from pbp.game.text import Phrase, Refusal, _
from pbp.service.work import Policy
from pbp.store.database import Database, parse_url
from pbp.store.migrate import migrate

DATABASE_URL = "PBP_DATABASE_URL"
FOUNDERS, PERSON_RATE = "PBP_GAME_STARTERS", "PBP_PERSON_RATE_LIMIT"


def read_settings() -> dict[str, str]:
    """The environment, over a `.env` file in the current folder."""
    path, from_file = Path(".env"), {}
    if path.is_file():
        try:
            from_file = dotenv_values(stream=io.StringIO(decode_file(path.read_bytes())))
        except OSError as error:
            raise BadSetting(
                _("Cannot read {path}: {cause}", path=str(path), cause=str(error.strerror))
            ) from None
    return {**{key.upper(): value or "" for key, value in from_file.items()}, **os.environ}


def value_of(settings: Mapping[str, str], name: str) -> str:
    """Without the quotes that Docker's --env-file keeps."""
    return settings.get(name, "").strip().strip("\"'").strip()


def read_policy(settings: Mapping[str, str]) -> Policy:
    """A Bot API server of one's own, with no rate limit, has none per person either."""
    founders = frozenset(filter(None, re.split(r"[\s,;]+", value_of(settings, FOUNDERS).lower())))
    if not all(re.fullmatch(r"[\w-]+:\S{2,}", one) for one in founders):
        raise BadSetting(
            _("{setting} must be a list such as telegram:123456, telegram:@ana.", setting=FOUNDERS)
        )
    usual = "off" if value_of(settings, "PBP_TELEGRAM_RATE_LIMIT").lower() == "off" else "60"
    rate = value_of(settings, PERSON_RATE).lower() or usual
    if not re.fullmatch("off|[1-9][0-9]{0,5}", rate):
        raise BadSetting(
            _("{setting} must be a number of commands a minute, or off.", setting=PERSON_RATE)
        )
    return Policy(founders, 0 if rate == "off" else int(rate))


def configured_database(settings: Mapping[str, str]) -> Database:
    return open_database(_location(settings), DATABASE_URL)


def configured_url(settings: Mapping[str, str]) -> URL:
    return database_url(_location(settings), DATABASE_URL)


def data_folder() -> Path:
    return user_data_path("pbp", appauthor=False)


def _location(settings: Mapping[str, str]) -> str:
    return value_of(settings, DATABASE_URL) or f"sqlite:///{data_folder() / 'pbp.sqlite3'}"


def database_url(location: str, setting: str) -> URL:
    """Opens nothing. An @ in the host is the tail of a password, which errors would quote."""
    url = parse_url(location)
    if (
        url is None
        or "@" in (url.host or "")
        or (url.drivername == "sqlite" and url.database in (None, "", ":memory:"))
    ):
        raise BadSetting(
            _(
                "{setting} must look like sqlite:///path/to/pbp.sqlite3 "
                "or postgresql://user:password@host/database.",
                setting=setting,
            )
        )
    if url.drivername == "sqlite":
        return url.set(database=str(Path(url.database or "").expanduser()))
    return url


def open_database(location: str, setting: str) -> Database:
    """Migrates it first. `setting` is what to blame if that fails."""
    url = database_url(location, setting)
    cause: Phrase
    try:
        ensure_file(url)
        migrate(url)
        return Database(url)
    except OSError as error:
        cause = f"{error.strerror}: {error.filename}"
    except DBAPIError as error:
        cause = " ".join(str(error.orig).split())
    except Refusal as refusal:
        cause = refusal.reason
    raise BadSetting(
        _("{setting}: cannot open the database: {cause}", setting=setting, cause=cause)
    )


def ensure_file(url: URL) -> None:
    """The file holds the dice's seeds, so a new one is for its owner's eyes only."""
    path = Path(url.database or "")
    if url.drivername == "sqlite" and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
