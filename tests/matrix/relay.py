"""A loopback port that leads to another, and that a test can cut."""

import select
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Relay(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Pipe)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.target = ("127.0.0.1", port)
        self.working = True
        self.lost_request = self.lost_answer = b""
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *failure: object) -> None:
        self.shutdown()
        self.server_close()

    @contextmanager
    def cut(self) -> Iterator[None]:
        """Meanwhile, any connection that carries something is dropped."""
        self.working = False
        yield
        self.working = True

    @contextmanager
    def losing_requests(self, containing: bytes) -> Iterator[None]:
        self.lost_request = containing
        yield
        self.lost_request = b""

    @contextmanager
    def losing_answers(self, to_requests_containing: bytes) -> Iterator[None]:
        """Meanwhile such a request is carried out, but its sender never learns so."""
        self.lost_answer = to_requests_containing
        yield
        self.lost_answer = b""


class _Pipe(BaseRequestHandler):
    def handle(self) -> None:
        with suppress(OSError), socket.create_connection(self.server.target) as far:
            other = {self.request: far, far: self.request}
            relay, unanswered = self.server, False
            while True:
                source = select.select(list(other), [], [])[0][0]
                data = source.recv(65536)
                if not data or not relay.working or (unanswered and source is far):
                    return
                if source is self.request:
                    if relay.lost_request and relay.lost_request in data:
                        return
                    unanswered |= bool(relay.lost_answer) and relay.lost_answer in data
                other[source].sendall(data)
