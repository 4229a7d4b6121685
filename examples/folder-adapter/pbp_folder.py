"""A shared folder as a chat. `table/` is the group, and `Ana/` is Ana's private chat.

Ana writes by saving `Ana.say` in either, and taps by saving a button's data as `Ana.tap`.
The bot's messages are `N.txt`, with any buttons in `N.buttons`.
`Ana/language` may hold a tag such as `es`.
"""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from pbp import api

TABLE = "table"


class FolderAdapter(api.Adapter):
    name = "folder"

    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def configure(cls, settings: Mapping[str, str]) -> Self | None:
        root = settings.get("PBP_FOLDER")
        return cls(Path(root)) if root else None

    async def connect(self, host: api.Host) -> None:
        (self.root / TABLE).mkdir(parents=True, exist_ok=True)

    async def listen(self, host: api.Host) -> None:
        while True:
            files = [*self.root.glob("*/*.say"), *self.root.glob("*/*.tap")]
            for file in sorted(files, key=lambda file: file.stat().st_mtime_ns):
                # An empty file is still being written.
                if text := file.read_text("utf-8", "replace").strip():
                    await self.hear(host, file, text)
                    file.unlink()  # Only now: `receive` returns once the input is committed.
            await asyncio.sleep(0.05)

    async def hear(self, host: api.Host, file: Path, text: str) -> None:
        name, place = file.stem, file.parent.name
        if name == TABLE or place not in (TABLE, name):
            return
        # After a crash the file is read again. The same key makes it count once.
        key = f"{place}/{file.name}@{file.stat().st_mtime_ns}"
        chat = api.Chat(place, private=place != TABLE)
        chosen = self.root / name / "language"
        language = chosen.read_text("utf-8", "replace").strip() if chosen.exists() else None
        sender = api.Sender(name, name, language=language, private_chat=name)
        if file.suffix == ".say":
            await host.receive(api.Said(key, chat, sender, text, message_id=key))
        elif answer := (await host.receive(api.Pressed(key, chat, sender, text))).text:
            save(self.root / name / "answer.txt", answer)

    async def deliver(self, outgoing: api.Outgoing) -> api.Delivery:
        # A retry has the same key, so it makes no second message.
        id, message = outgoing.replaces or f"{outgoing.key:012}", outgoing.message
        file = self.root / outgoing.chat.id / f"{id}.txt"
        if outgoing.replaces and not file.exists():
            return api.Gone()
        buttons = [f"{one.data}\t{one.label}" for row in message.choices for one in row if one.data]
        try:
            if buttons:
                save(file.with_suffix(".buttons"), "\n".join(buttons))
            else:
                file.with_suffix(".buttons").unlink(missing_ok=True)
            save(file, message.text)
        except OSError as error:
            return api.TryLater(str(error))
        return api.Delivered(id)

    async def close(self) -> None:
        """There is nothing to release."""


def save(file: Path, text: str) -> None:
    """Nobody reads half a message."""
    file.parent.mkdir(exist_ok=True)
    draft = file.with_suffix(".draft")
    draft.write_text(f"{text}\n", "utf-8")
    draft.replace(file)
