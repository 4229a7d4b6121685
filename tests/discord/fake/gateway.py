"""The gateway: sessions that can be resumed, and that miss whatever happens before they open."""

import asyncio
import json
import zlib
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.discord.fake import payloads
from tests.discord.fake.limits import Json
from tests.discord.fake.state import VIEW, Post, World

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
GUILD_MESSAGES, DIRECT_MESSAGES, MESSAGE_CONTENT = 1 << 9, 1 << 12, 1 << 15
_MEMBERS_AND_PRESENCES = 1 << 1 | 1 << 8


@dataclass
class Session:
    id: str
    intents: int
    events: list[Json] = field(default_factory=list)


class Gateway:
    def __init__(self, world: World, loop: asyncio.AbstractEventLoop) -> None:
        self.world = world
        self.session: Session | None = None
        self.opened: list[str] = []
        """How each connection began: "identify" or "resume"."""
        self._loop = loop
        self._line: asyncio.Queue[Json | int] | None = None

    @property
    def url(self) -> str:
        return f"ws{self.world.url.removeprefix('http')}/gateway"

    def dispatch(self, name: str, data: Json) -> None:
        if self.session is not None:
            event = {"op": DISPATCH, "t": name, "s": len(self.session.events) + 1, "d": data}
            self.session.events.append(event)
            self._send(event)

    def announce(self, name: str, post: Post) -> None:
        """As far as the bot's intents and permissions let it know of a message."""
        intents, channel, bot = (
            self.session.intents if self.session else 0,
            post.channel,
            self.world.bot,
        )
        if (
            intents & (GUILD_MESSAGES if channel.guild else DIRECT_MESSAGES)
            and channel.permissions & VIEW
        ):
            ours = not channel.guild or post.author is bot or bot.id in post.pings
            self.dispatch(
                name, payloads.message(post, readable=ours or bool(intents & MESSAGE_CONTENT))
            )

    def hang_up(self, code: int) -> None:
        """With code 0 the connection just breaks."""
        self._send(code)
        self._line = None

    def _send(self, item: Json | int) -> None:
        if self._line is not None:
            self._loop.call_soon_threadsafe(self._line.put_nowait, item)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket, line = web.WebSocketResponse(), asyncio.Queue[Json | int]()
        await socket.prepare(request)
        speaks = (request.query.get("v"), request.query.get("encoding")) == ("10", "json")
        line.put_nowait({"op": HELLO, "d": {"heartbeat_interval": 41250}} if speaks else 4012)
        writing = asyncio.create_task(_write(request, socket, line))
        try:
            async for frame in socket:
                with self.world.changed:
                    if frame.type is not WSMsgType.TEXT or len(frame.data.encode()) > 4096:
                        line.put_nowait(4002)
                    else:
                        self._hear(json.loads(frame.data), line)
                    self.world.changed.notify_all()
        finally:
            with self.world.changed:
                if self._line is line:
                    self._line = None
            line.put_nowait(0)
            await writing
        return socket

    def _hear(self, payload: Json, line: asyncio.Queue[Json | int]) -> None:
        op, data = payload["op"], payload["d"]
        if op == HEARTBEAT:
            line.put_nowait({"op": ACK})
        elif op not in (IDENTIFY, RESUME):
            line.put_nowait(4001)
        elif data["token"] != self.world.token:
            line.put_nowait(4004)
        elif op == IDENTIFY:
            self._identify(data["intents"], line)
        elif self.session is None or self.session.id != data["session_id"]:
            line.put_nowait({"op": INVALID_SESSION, "d": False})
        else:
            self._line = line
            self.opened.append("resume")
            for missed in self.session.events[data["seq"] :]:
                self._send(missed)
            self.dispatch("RESUMED", {})

    def _identify(self, intents: int, line: asyncio.Queue[Json | int]) -> None:
        world = self.world
        if intents & (_MEMBERS_AND_PRESENCES | (0 if world.content_intent else MESSAGE_CONTENT)):
            line.put_nowait(4014)
            return
        self.session, self._line = Session(world.new_id(), intents), line
        self.opened.append("identify")
        guilds = sorted({one.guild for one in world.channels.values() if one.guild})
        ready = {
            "v": 10,
            "user": payloads.user(world.bot),
            "guilds": [{"id": id, "unavailable": True} for id in guilds],
            "session_id": self.session.id,
            "resume_gateway_url": self.url,
            "application": {"id": world.bot.id, "flags": 0},
        }
        self.dispatch("READY", ready)
        for id in guilds:
            self.dispatch("GUILD_CREATE", payloads.guild(world, id) | {"unavailable": False})


async def _write(
    request: web.Request, socket: web.WebSocketResponse, line: asyncio.Queue[Json | int]
) -> None:
    stream = zlib.compressobj() if request.query.get("compress") == "zlib-stream" else None
    with suppress(ConnectionError):
        while isinstance(item := await line.get(), dict):
            text = json.dumps(item)
            if stream:
                packed = stream.compress(text.encode()) + stream.flush(zlib.Z_SYNC_FLUSH)
                await socket.send_bytes(packed)
            else:
                await socket.send_str(text)
        if item:
            await socket.close(code=item)
        elif request.transport:
            request.transport.close()
