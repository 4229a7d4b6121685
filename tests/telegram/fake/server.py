"""The Bot API over HTTP on the loopback interface, with faults on demand."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal, TypeAlias
from urllib.parse import parse_qsl, unquote

from tests.telegram.fake.limits import ApiError, Json, bad
from tests.telegram.fake.methods import METHODS
from tests.telegram.fake.state import Call, Document, World


@dataclass(frozen=True)
class Raw:
    """A response exactly as given, such as a proxy's error page."""

    status: int
    body: str | bytes
    headers: tuple[tuple[str, str], ...] = ()
    unfinished: bool = False
    """Sent with no length, and then neither continued nor ended."""


Fault: TypeAlias = ApiError | Raw | Literal["drop", "hang", "drop_reply"]

# In a form, every other value is JSON.
_STRINGS = {
    "text",
    "caption",
    "file_id",
    "callback_query_id",
    "language_code",
    "parse_mode",
    "secret_token",
}


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, world: World) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.world = world
        self.faults: dict[str, list[Fault]] = defaultdict(list)
        self.releases = 0

    def server_bind(self) -> None:
        # HTTPServer's own would ask DNS for this host's name.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def respond(self, prefix: str, call: Call) -> Raw | None:
        """None drops the connection."""
        world = self.world
        with world.changed:
            world.calls.append(call)
            world.changed.notify_all()
            try:
                response = self._run(prefix, call)
            except ApiError as error:
                call.error = str(error)
                response = Raw(error.status, json.dumps(error.body))
            call.status = response.status if response else None
            world.changed.notify_all()
            return response

    def _run(self, prefix: str, call: Call) -> Raw | None:
        world = self.world
        fault = self.faults[call.method].pop(0) if self.faults[call.method] else None
        if isinstance(fault, ApiError):
            raise fault
        if isinstance(fault, Raw):
            call.error = fault.body
            return fault
        if fault == "hang":
            releases = self.releases
            world.changed.wait_for(lambda: world.closed or self.releases > releases)
        if fault == "drop" or world.closed:
            return None
        if call.method == "download":
            file_id = world.file_paths.get(call.params.get("path", ""))
            if prefix != f"/file/bot{world.token}" or file_id is None:
                raise ApiError(404, "Not Found")
            return None if fault == "drop_reply" else Raw(200, world.files[file_id])
        if not prefix.startswith("/bot") or call.method not in METHODS:
            raise ApiError(404, "Not Found")
        if prefix != f"/bot{world.token}":
            raise ApiError(401, "Unauthorized")
        try:
            result = METHODS[call.method](world, call.params)
        except (AttributeError, KeyError, TypeError) as error:
            raise bad(f"a parameter is missing or malformed: {error!r}") from error
        body: Json = {"ok": True, "result": result}
        return None if fault == "drop_reply" else Raw(200, json.dumps(body))


def _params(content_type: str, body: bytes) -> Json:
    if not content_type.startswith("multipart/form-data"):
        return {name: _decoded(name, value) for name, value in parse_qsl(body.decode())}
    form = message_from_bytes(
        f"Content-Type: {content_type}\r\n\r\n".encode() + body, policy=policy.HTTP
    )
    params: Json = {}
    for part in form.iter_parts():
        name = str(part.get_param("name", header="Content-Disposition"))
        value, file_name = part.get_payload(decode=True), part.get_filename()
        assert isinstance(value, bytes)
        params[name] = Document(file_name, value) if file_name else _decoded(name, value.decode())
    return params


def _decoded(name: str, value: str) -> object:
    if name not in _STRINGS:
        with suppress(ValueError):
            return json.loads(value)
    return value


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # A bot that stops or times out hangs up in the middle of a request.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        form = self.rfile.read(length)
        if len(form) < length:
            self._reply(None)
            return
        prefix, _, method = unquote(self.path).rpartition("/")
        params = _params(self.headers.get("Content-Type", ""), form)
        self._reply(self.server.respond(prefix, Call(method, params)))

    def do_GET(self) -> None:
        """Files are at /file/bot<token>/<path>. Calls and faults know this as `download`."""
        parts = unquote(self.path).split("/")
        call = Call("download", {"path": "/".join(parts[3:])})
        self._reply(self.server.respond("/".join(parts[:3]), call))

    def _reply(self, response: Raw | None) -> None:
        if response is None:
            self.close_connection = True
            return
        body = response.body.encode() if isinstance(response.body, str) else response.body
        self.send_response(response.status)
        kind = "json" if isinstance(response.body, str) else "octet-stream"
        self.send_header("Content-Type", f"application/{kind}")
        for header in response.headers:
            self.send_header(*header)
        if not response.unfinished:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The path has the token in it, and `World.calls` is the log."""
