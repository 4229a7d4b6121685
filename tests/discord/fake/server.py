"""HTTP on the loopback interface: tokens, the global rate limit, and injected faults."""

import asyncio
import json
import time
from collections import defaultdict, deque
from functools import partial
from math import ceil
from typing import Literal, TypeAlias

from aiohttp import web

from tests.discord.fake.gateway import Gateway
from tests.discord.fake.limits import REQUESTS_A_SECOND, ApiError, too_many
from tests.discord.fake.routes import PATHS, Request, Routes
from tests.discord.fake.state import Call, World

Fault: TypeAlias = ApiError | Literal["drop_reply"]


class Server:
    def __init__(self, world: World, loop: asyncio.AbstractEventLoop) -> None:
        self.gateway = Gateway(world, loop)
        self.faults: defaultdict[str, deque[Fault]] = defaultdict(deque)
        self._world = world
        self._routes = Routes(self.gateway)
        self._recent: deque[float] = deque(maxlen=REQUESTS_A_SECOND)

    async def start(self) -> None:
        app = web.Application(client_max_size=25 * 2**20)
        for name, (method, path) in PATHS.items():
            app.router.add_route(method, f"/api/v10{path}", partial(self._api, name))
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_get("/attachments/{channel}/{message}/{name}", self._download)
        app.router.add_route("*", "/{rest:.*}", self._unknown)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._world.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def stop(self) -> None:
        await self._runner.cleanup()

    async def _api(self, name: str, http: web.Request) -> web.Response:
        request = await _read(http)
        with self._world.changed:
            self._world.changed.notify_all()
            try:
                if "token" not in request.path:
                    self._admit(http)
                fault = self._fault(name)
                result = getattr(self._routes, name)(request)
            except ApiError as error:
                return self._refuse(name, error)
            self._world.calls.append(Call(name, 200))
        if fault == "drop_reply":
            http.transport.close()
        return web.Response(status=204) if result is None else _json(200, result, {})

    async def _download(self, http: web.Request) -> web.Response:
        path = http.match_info
        with self._world.changed:
            try:
                self._fault("download")
            except ApiError as error:
                return self._refuse("download", error)
            self._world.calls.append(Call("download", 200))
            posts = self._world.channels[path["channel"]].posts
            (post,) = (post for post in posts if post.id == path["message"])
            return web.Response(body=post.files[path["name"]])

    async def _unknown(self, http: web.Request) -> web.Response:
        return self._refuse(http.path, ApiError(404, 0, "404: Not Found"))

    def _admit(self, http: web.Request) -> None:
        if http.headers.get("Authorization") != f"Bot {self._world.token}":
            raise ApiError(401, 0, "401: Unauthorized")
        now = time.monotonic()
        if len(self._recent) == REQUESTS_A_SECOND and now < self._recent[0] + 1:
            raise too_many(self._recent[0] + 1 - now, everywhere=True)
        self._recent.append(now)

    def _fault(self, name: str) -> Fault | None:
        fault = self.faults[name].popleft() if self.faults[name] else None
        if isinstance(fault, ApiError):
            raise fault
        return fault

    def _refuse(self, name: str, error: ApiError) -> web.Response:
        self._world.calls.append(Call(name, error.status, str(error)))
        wait = error.body.get("retry_after")
        return _json(error.status, error.body, {"Retry-After": str(ceil(wait))} if wait else {})


async def _read(http: web.Request) -> Request:
    if http.content_type != "multipart/form-data":
        return Request(dict(http.match_info), json.loads(await http.text() or "{}"), {})
    form = dict(await http.post())
    body, files = json.loads(form.pop("payload_json")), {}
    for part in form.values():
        with part.file:
            files[part.filename] = part.file.read()
    return Request(dict(http.match_info), body, files)


def _json(status: int, body: object, headers: dict[str, str]) -> web.Response:
    """discord.py takes a 429 with no `Via` for a ban, and a type with a charset for text."""
    headers = {"Content-Type": "application/json", "Via": "1.1 google", **headers}
    return web.Response(status=status, body=json.dumps(body).encode(), headers=headers)
