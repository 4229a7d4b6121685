"""What people write, as the engine's inputs."""

import re
from dataclasses import dataclass, replace

from pbp.api import Chat, File, Host, Quoted, Said, Sender
from pbp_adapters.matrix.choices import QUESTION, Number, keycap, typed_number
from pbp_adapters.matrix.commands import Commands, as_heard
from pbp_adapters.matrix.events import REACTION, STICKER, Event, Json, dig, text_at
from pbp_adapters.matrix.homeserver import Homeserver
from pbp_adapters.matrix.people import person
from pbp_adapters.matrix.picking import Pick, Picking

_FILES = ("m.file", "m.image", "m.audio", "m.video")
# Older clients begin a reply with the message that it answers.
_QUOTATION = re.compile(r"\A> (?:\* )?<@[^\n]*\n(?:>[^\n]*\n)*\n?")


def words_in(content: Json) -> str:
    body, kind = text_at(content, "body"), content.get("msgtype")
    if kind in _FILES:
        # Without a caption, the body is the file's name.
        return as_heard(body) if text_at(content, "filename") not in ("", body) else ""
    if kind == "m.emote":
        return f"* {_QUOTATION.sub('', body)}"
    return as_heard(_QUOTATION.sub("", body)) if kind == "m.text" else ""


@dataclass(frozen=True)
class Hearing:
    server: Homeserver
    commands: Commands
    picking: Picking
    host: Host

    async def hear(self, chat: Chat, event: Event) -> None:
        """Takes someone else's message, sticker or reaction."""
        if event.type == REACTION:
            await self._reaction(chat, event)
            return
        kind = event.shown.get("msgtype")
        # Bots write notices, and answering one could go on for ever.
        if kind == "m.notice" or not (kind or (event.type == STICKER and event.content)):
            return
        original = await self.server.event(chat.id, event.edits) if event.edits else event
        if original is None or original.sender != event.sender:
            return
        text = words_in(event.shown)
        sender = await self._sender(chat, event.sender, self.commands.language_of(text))
        quoted = await self.server.event(chat.id, original.replies_to)
        number = typed_number(text) if kind == "m.text" and not event.edits else None
        if number and await self._picked(Pick(chat, sender, event, number), quoted):
            return
        said = Said(event.id, chat, sender, text, original.id, edited=bool(event.edits))
        said = replace(said, picture=kind == "m.image")
        if quoted is not None:
            said = replace(said, quoted=await self._quoted(chat, quoted))
        if kind in _FILES:
            said = replace(said, file=await self._file(event.shown, text))
        await self.host.receive(said)

    async def _picked(self, pick: Pick, quoted: Event | None) -> bool:
        if pick.event.replies_to:
            return await self.picking.from_message(pick, quoted)
        return await self.picking.from_latest(pick)

    async def _reaction(self, chat: Chat, event: Event) -> None:
        value = keycap(text_at(event.content, "m.relates_to", "key"))
        if value is not None:
            message = await self.server.event(chat.id, event.related("m.annotation"))
            sender = await self._sender(chat, event.sender)
            pick = Pick(chat, sender, event, Number(value, explicit=False))
            await self.picking.from_message(pick, message)

    async def _sender(self, chat: Chat, user: str, language: str | None = None) -> Sender:
        return person(user, await self.server.display_name(chat.id, user), language)

    async def _quoted(self, chat: Chat, message: Event) -> Quoted:
        content = message.latest.shown
        if message.sender == self.server.me:
            return Quoted(None, text_at(content, QUESTION) or text_at(content, "body"), ours=True)
        if content.get("msgtype") == "m.notice":
            return Quoted(None, text_at(content, "body"))
        return Quoted(await self._sender(chat, message.sender), words_in(content))

    async def _file(self, content: Json, text: str) -> File | None:
        name = text_at(content, "filename") or text_at(content, "body")
        limit, size = self.host.takes(name, text), dig(content, "info", "size")
        if not limit:
            return None
        if isinstance(size, int) and size > limit:
            return File(name, None)
        return File(name, await self.server.download(text_at(content, "url"), limit))
