"""People on a homeserver. They speak plain HTTP, and share no code with the adapter."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import uuid4

import httpx

T = TypeVar("T")

PASSWORD = "correct horse battery"
PATIENCE = 30.0
ENCRYPTED = {"type": "m.room.encryption", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}


def wait_for(found: Callable[[], T | None], patience: float = PATIENCE) -> T:
    deadline = time.monotonic() + patience
    while not (result := found()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.03)
    return result


@dataclass(frozen=True)
class Post:
    """A message as a client shows it, with its last edit applied."""

    id: str
    room: str
    content: dict[str, Any]
    relation: dict[str, Any]

    @property
    def text(self) -> str:
        return self.content["body"]

    def number_of(self, label: str) -> str:
        """Empty if no choice's label contains the text. An exact label comes first."""
        listed = re.findall(r"^(\d+)\. (.*)", self.text, re.MULTILINE)
        listed.sort(key=lambda choice: choice[1] != label)
        return next((number for number, shown in listed if label in shown), "")


class User:
    def __init__(self, http: httpx.Client, id: str, token: str) -> None:
        self.id = id
        self.token = token
        self._http = http
        self._headers = {"Authorization": f"Bearer {token}"}

    def call(self, method: str, path: str, body: object = None, **query: object) -> Any:
        path = path if path.startswith("/") else f"/_matrix/client/v3/{path}"
        response = self._http.request(method, path, json=body, params=query, headers=self._headers)
        assert response.is_success, response.text
        return response.json()

    def create(self, *invited: "User", **options: object) -> str:
        options = {"preset": "private_chat", "invite": [one.id for one in invited], **options}
        return self.call("POST", "createRoom", options)["room_id"]

    def join(self, room: str) -> None:
        self.call("POST", f"rooms/{room}/join", {})

    def leave(self, room: str) -> None:
        self.call("POST", f"rooms/{room}/leave", {})

    def invite(self, room: str, user: "User") -> None:
        self.call("POST", f"rooms/{room}/invite", {"user_id": user.id})

    def kick(self, room: str, user: "User") -> None:
        self.call("POST", f"rooms/{room}/kick", {"user_id": user.id})

    def set_state(self, room: str, type: str, content: object) -> None:
        self.call("PUT", f"rooms/{room}/state/{type}", content)

    def upgrade(self, room: str) -> str:
        return self.call("POST", f"rooms/{room}/upgrade", {"new_version": "12"})["replacement_room"]

    def send(self, room: str, content: object, type: str = "m.room.message") -> str:
        return self.call("PUT", f"rooms/{room}/send/{type}/{uuid4()}", content)["event_id"]

    def say(self, room: str, text: str, relation: object = None) -> str:
        related = {"m.relates_to": relation} if relation else {}
        return self.send(room, {"msgtype": "m.text", "body": text, **related})

    def reply(self, room: str, to: str, text: str) -> str:
        return self.say(room, text, {"m.in_reply_to": {"event_id": to}})

    def say_in_thread(self, room: str, root: str, after: str, text: str) -> str:
        fallback = {"is_falling_back": True, "m.in_reply_to": {"event_id": after}}
        return self.say(room, text, {"rel_type": "m.thread", "event_id": root, **fallback})

    def edit(self, room: str, id: str, text: str, **fields: object) -> str:
        new = {"msgtype": "m.text", "body": text, **fields}
        relation = {"rel_type": "m.replace", "event_id": id}
        return self.send(room, new | {"m.new_content": new, "m.relates_to": relation})

    def react(self, room: str, id: str, key: str) -> str:
        relation = {"rel_type": "m.annotation", "event_id": id, "key": key}
        return self.send(room, {"m.relates_to": relation}, "m.reaction")

    def delete(self, room: str, id: str) -> None:
        self.call("PUT", f"rooms/{room}/redact/{id}/{uuid4()}", {})

    def upload(self, data: bytes) -> str:
        response = self._http.post("/_matrix/media/v3/upload", content=data, headers=self._headers)
        return response.json()["content_uri"]

    def download(self, uri: str) -> bytes:
        path = f"/_matrix/client/v1/media/download/{uri.removeprefix('mxc://')}"
        return self._http.get(path, headers=self._headers).content

    def invitations(self) -> list[str]:
        # The server would answer the very same request from its cache.
        fresh = f'{{"room": {{"timeline": {{"types": ["{uuid4()}"]}}}}}}'
        return list(self.call("GET", "sync", filter=fresh).get("rooms", {}).get("invite", {}))

    def sees(self, room: str, user: "User") -> bool:
        return user.id in self.call("GET", f"rooms/{room}/joined_members")["joined"]

    def posts(self, room: str, author: "User") -> list[Post]:
        posts: dict[str, Post] = {}
        for event in self.call("GET", f"rooms/{room}/messages", dir="f", limit=500)["chunk"]:
            id, content = event["event_id"], event["content"]
            if event["type"] == "m.room.message" and event["sender"] == author.id and content:
                relation = content.get("m.relates_to", {})
                if relation.get("rel_type") == "m.replace":
                    id, content = relation["event_id"], content["m.new_content"]
                    relation = posts[id].relation
                posts[id] = Post(id, room, content, relation)
        return list(posts.values())

    def read(self, room: str, author: "User", fragment: str) -> Post:
        """The newest message that contains the text, as soon as there is one."""
        return wait_for(lambda: [p for p in self.posts(room, author) if fragment in p.text])[-1]
