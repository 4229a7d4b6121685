"""A strict stand-in for Discord's REST API and gateway on the loopback interface, with people.

with DiscordApi() as api:  # run the bot with `api.settings` in its environment
    ana, table = api.user("Ana"), api.server()
    ana.run(table, "/roll 2d6")
    assert "2d6" in table.wait_for("=").text
"""

import asyncio
import threading
from collections.abc import Callable
from typing import Self, TypeVar

from tests.discord.fake import payloads
from tests.discord.fake.people import User
from tests.discord.fake.server import Fault, Server
from tests.discord.fake.state import PATIENCE, TEXT, THREAD, Call, Channel, World

T = TypeVar("T")

TOKEN = "not-a.real.token-and-only-for-the-tests"


class DiscordApi:
    def __init__(self, *, content_intent: bool = True) -> None:
        self.token = TOKEN
        self.world = World(TOKEN, content_intent=content_intent)

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._server = Server(self.world, self._loop)
        self.gateway = self._server.gateway
        self._loop.run_until_complete(self._server.start())
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        asyncio.run_coroutine_threadsafe(self._server.stop(), self._loop).result(PATIENCE)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(PATIENCE)
        self._loop.close()

    @property
    def settings(self) -> dict[str, str]:
        return {"PBP_DISCORD_TOKEN": self.token, "PBP_DISCORD_API_URL": self.world.url}

    def user(self, name: str, locale: str = "en-US") -> User:
        with self.world.changed:
            return User(self.gateway, name, locale)

    def server(self) -> Channel:
        """Adds the bot to a new server, and gives its one channel."""
        with self.world.changed:
            channel = self.world.channel(TEXT, guild=self.world.new_id())
            self.gateway.dispatch("GUILD_CREATE", payloads.guild(self.world, channel.guild))
            return channel

    def thread(self, parent: Channel) -> Channel:
        with self.world.changed:
            thread = self.world.channel(THREAD, guild=parent.guild, parent=parent)
            self.gateway.dispatch("THREAD_CREATE", payloads.channel(thread))
            return thread

    def calls(self, route: str | None = None) -> list[Call]:
        with self.world.changed:
            return [call for call in self.world.calls if route in (None, call.route)]

    def fail(self, route: str, *faults: Fault) -> None:
        """Spoils the next calls of a route in `routes.PATHS`, or of "download".

        A fault is an `ApiError`, or "drop_reply", which does the work and then hangs up.
        """
        with self.world.changed:
            self._server.faults[route] += faults

    def hang_up(self, code: int = 0) -> None:
        """Closes the gateway's connection. With no code, it just breaks."""
        with self.world.changed:
            self.gateway.hang_up(code)

    def wait_for(self, predicate: Callable[[], T | None], timeout: float = PATIENCE) -> T:
        return self.world.wait_for(predicate, "a condition", timeout)
