"""The `PBP_DISCORD_*` settings. No complaint repeats a value, since any of them may be a token."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from pbp.api import BadSetting, Domain
from pbp_adapters.settings import is_server_root, value_of

_ = Domain("discord")

TOKEN = "PBP_DISCORD_TOKEN"
API_URL = "PBP_DISCORD_API_URL"
OFFICIAL_API_URL = "https://discord.com"

_TOKEN_SHAPE = re.compile(r"[\w-]+\.[\w-]+\.[\w-]+", re.ASCII)
# Blanking out anything shorter would damage ordinary words in the log.
_SHORTEST_LONE_SECRET = 16


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    api_url: str

    @property
    def secrets(self) -> tuple[str, ...]:
        signature = self.token.rpartition(".")[2]
        return (self.token, signature) if len(signature) >= _SHORTEST_LONE_SECRET else (self.token,)


def read_settings(values: Mapping[str, str]) -> Settings | None:
    token = value_of(values, TOKEN).removeprefix("Bot ")
    if not token:
        return None
    if not _TOKEN_SHAPE.fullmatch(token):
        raise BadSetting(
            _(
                "{setting} is not a bot token. Copy the whole of it from the Bot page of "
                "Discord's Developer Portal: three codes joined by dots, with no spaces.",
                setting=TOKEN,
            )
        )
    api_url = value_of(values, API_URL).rstrip("/") or OFFICIAL_API_URL
    if not is_server_root(api_url):
        raise BadSetting(
            _("{setting} must be a server's http:// or https:// address.", setting=API_URL)
        )
    return Settings(token, api_url)


def token_refused() -> BadSetting:
    return BadSetting(
        _(
            "Discord refused {setting}. Get a new one on the Bot page of its Developer Portal.",
            setting=TOKEN,
        )
    )


def library_missing() -> BadSetting:
    return BadSetting(
        _(
            "{setting} is set, but discord.py is not installed. "
            'In pbp\'s folder, run: pip install ".[discord]"',
            setting=TOKEN,
        )
    )
