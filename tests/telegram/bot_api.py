"""A strict Telegram Bot API server on the loopback interface, with people to use it.

with BotApi() as api:  # run the bot with `api.settings` in its environment
    ana = api.user("Ana")
    table = api.group("Tombstone", ana)
    table.add_bot(admin=True)
    ana.say(table, "/roll 2d6")
    assert "2d6" in table.wait_for("🎲").text
"""

import threading
from collections.abc import Callable
from http import HTTPStatus
from typing import Self, TypeVar

from tests.telegram.fake.chats import PATIENCE, Group, Place, Topic
from tests.telegram.fake.limits import ApiError, Json, too_many
from tests.telegram.fake.people import User
from tests.telegram.fake.pushing import CONNECTIONS, keep_pushing
from tests.telegram.fake.server import Fault, Raw, Server
from tests.telegram.fake.state import Answer, Button, Call, Document, Post, World

__all__ = [
    "TOKEN",
    "Answer",
    "ApiError",
    "BotApi",
    "Button",
    "Call",
    "Document",
    "Fault",
    "Group",
    "Place",
    "Post",
    "Raw",
    "Topic",
    "User",
]

T = TypeVar("T")

TOKEN = "424242:Not-A-Real-Token_only-for-the-tests"


class BotApi:
    def __init__(
        self,
        *,
        token: str = TOKEN,
        username: str = "pbp_test_bot",
        privacy: bool = True,
        flood_control: bool = False,
    ) -> None:
        self.token = token
        self.username = username
        self.world = World(token, username, privacy=privacy, flood_control=flood_control)
        self._groups: list[Group] = []

    def __enter__(self) -> Self:
        self._server = Server(self.world)
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()
        for _ in range(CONNECTIONS):
            threading.Thread(target=keep_pushing, args=[self.world], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self.world.changed:
            self.world.closed = True
            self.world.changed.notify_all()
        self._server.shutdown()
        self._server.server_close()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._server.server_address[1]}"

    @property
    def settings(self) -> dict[str, str]:
        """The environment that points a bot here, and past any proxy."""
        return {
            "PBP_TELEGRAM_TOKEN": self.token,
            "PBP_TELEGRAM_API_URL": self.url,
            "PBP_TELEGRAM_RATE_LIMIT": "on" if self.world.flood else "off",
            "no_proxy": "127.0.0.1",
        }

    def user(self, name: str, *, username: str | None = None, language: str | None = "en") -> User:
        first, _, last = name.partition(" ")
        optional = {"last_name": last, "username": username, "language_code": language}
        # Real ids no longer fit in 32 bits.
        profile = {"id": 5 * 10**9 + next(self.world.serial), "is_bot": False, "first_name": first}
        return User(self.world, self._groups, profile | {k: v for k, v in optional.items() if v})

    def group(
        self, title: str, owner: User, *others: User, forum: bool = False, supergroup: bool = False
    ) -> Group:
        """The bot is not in it until `add_bot`."""
        chat_id, type_ = -4 * 10**9 - next(self.world.serial), "group"
        if forum or supergroup:
            chat_id, type_ = chat_id - 10**12, "supergroup"
        room = self.world.room(chat_id, type_, title, forum=forum)
        self._groups.append(Group(self.world, room, [owner, *others]))
        return self._groups[-1]

    def calls(self, method: str | None = None) -> list[Call]:
        with self.world.changed:
            return [call for call in self.world.calls if method in (None, call.method)]

    @property
    def refused(self) -> list[Call]:
        """The calls that got an error, injected or deserved."""
        return [call for call in self.calls() if call.status not in (None, 200)]

    @property
    def unconfirmed(self) -> list[Json]:
        with self.world.changed:
            return list(self.world.updates)

    @property
    def menus(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        """Commands by scope and language, which is empty for the default."""
        with self.world.changed:
            return dict(self.world.menus)

    def wait_for(self, predicate: Callable[[], T | None], timeout: float = PATIENCE) -> T:
        """The predicate's first true value. The server stands still while it is evaluated."""
        return self.world.wait_for(predicate, timeout, "a condition")

    def wait_until_polling(self, timeout: float = PATIENCE) -> None:
        self.world.wait_for(lambda: self.calls("getUpdates"), timeout, "the bot to poll")

    def wait_until_confirmed(self, timeout: float = PATIENCE) -> None:
        """The bot has taken every update so far. Its replies may still be on their way."""
        world = self.world
        world.wait_for(lambda: not (world.updates or world.again), timeout, "confirmations")

    def redeliver(self, count: int) -> None:
        """The latest confirmed updates come again, by poll or by webhook."""
        with self.world.changed:
            self.world.again += list(self.world.confirmed)[-count:]
            self.world.changed.notify_all()

    def push(self, kind: str, content: object) -> None:
        """Queues an update that no `User` can cause, such as a malformed one."""
        self.world.push(kind, content)

    def fail(
        self, method: str, fault: Fault | int, *, times: int = 1, retry_after: int = 1
    ) -> None:
        """Spoils the next calls of a method. A poll that is already open is not one of them.

        The fault is an HTTP status, an `ApiError`, a `Raw` response, "drop" (hangs up),
        "drop_reply" (does the work, then hangs up) or "hang" (waits for `release`).
        The route that serves files counts as the method "download".
        """
        if fault == HTTPStatus.TOO_MANY_REQUESTS:
            fault = too_many(retry_after)
        elif isinstance(fault, int):
            fault = ApiError(fault, HTTPStatus(fault).phrase)
        with self.world.changed:
            self._server.faults[method] += [fault] * times

    def release(self) -> None:
        """Lets hanging calls go on, and forgets the faults that have not happened yet."""
        with self.world.changed:
            self._server.faults.clear()
            self._server.releases += 1
            self.world.changed.notify_all()
