"""`pbp run` as a real process that serves only the Discord stand-in."""

from pathlib import Path

from tests.discord.discord_api import DiscordApi
from tests.e2e.program import LONG_PATIENCE, Program


class DiscordProgram(Program):
    def __init__(self, api: DiscordApi, folder: Path) -> None:
        super().__init__(api, folder, settings={"PBP_TELEGRAM_TOKEN": ""})

    def start(self) -> None:
        """Returns once the new process has published its commands."""
        published = len(self.api.calls("publish"))
        self.launch()
        self.api.wait_for(
            lambda: len(self.api.calls("publish")) > published or not self.running, LONG_PATIENCE
        )
        assert self.running, f"pbp run did not start:\n{self.log}"

    def settle(self, key: str = "") -> None:
        """Returns once the message or interaction with this id has had all its effects."""
        if key:
            self.api.wait_for(lambda: self.query(f"SELECT 1 FROM inbox WHERE key = '{key}'"))
        self.wait_until_delivered()
