"""The engine's messages, as the content of events. All escaping happens here."""

import struct
from html import escape
from pathlib import PurePosixPath
from typing import assert_never
from urllib.parse import quote

from pbp.api import File, Message, Run, Style
from pbp_adapters.matrix.choices import QUESTION, Offer
from pbp_adapters.matrix.commands import Commands
from pbp_adapters.matrix.events import Event, Json
from pbp_adapters.matrix.wording import HOW_TO_PICK, worded

_LONGEST_FALLBACK = 500
_PNG = b"\x89PNG\r\n\x1a\n"
_MEDIA_TYPES = {
    ".gif": "image/gif",
    ".html": "text/html",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".json": "application/json",
    ".md": "text/markdown",
    ".png": "image/png",
    ".toml": "application/toml",
    ".txt": "text/plain",
    ".webp": "image/webp",
}


def render(message: Message, commands: Commands) -> Json:
    runs = [
        Run(_well_formed(commands.as_shown(run.text)), run.style, run.account)
        for run in (*message.runs, *_numbered(message))
    ]
    mentioned = list(dict.fromkeys(run.account for run in runs if _mentions(run)))
    return {
        # The default push rules notify nobody of a notice.
        "msgtype": "m.notice" if message.silent else "m.text",
        "body": "".join(run.text for run in runs),
        "format": "org.matrix.custom.html",
        "formatted_body": "".join(map(_html, runs)),
        # Even empty, this stops a name or an "@room" in the text from alerting anyone.
        "m.mentions": {"user_ids": mentioned} if mentioned else {},
        **Offer.of(message).fields(),
        **({QUESTION: _well_formed(message.text)} if message.wants_reply else {}),
    }


def as_edit(content: Json, original: Event) -> Json:
    """The outer body is only for clients that show no edits, and is cut to leave room."""
    kind, body = original.content.get("msgtype", "m.text"), content["body"]
    return {
        "msgtype": kind,
        "body": f"* {body[:_LONGEST_FALLBACK]}{'…' if len(body) > _LONGEST_FALLBACK else ''}",
        "m.mentions": {},
        "m.new_content": content | {"msgtype": kind},
        "m.relates_to": {"rel_type": "m.replace", "event_id": original.id},
    }


def as_reply(content: Json, to: Event) -> Json:
    """The answer to a message in a thread stays in that thread."""
    thread = {"rel_type": "m.thread", "event_id": to.thread} if to.thread else {}
    return content | {"m.relates_to": {**thread, "m.in_reply_to": {"event_id": to.id}}}


def with_file(content: Json, file: File, uri: str) -> Json:
    """The text becomes the caption."""
    name, data, kind = _well_formed(file.name), file.content or b"", media_type(file)
    info: Json = {"mimetype": kind, "size": len(data)}
    if data.startswith(_PNG) and len(data) >= 24:
        info["w"], info["h"] = struct.unpack(">II", data[16:24])
    return {
        **(content if content["body"] else {"body": name, "m.mentions": {}}),
        "msgtype": "m.image" if kind.startswith("image/") else "m.file",
        "filename": name,
        "url": uri,
        "info": info,
    }


def media_type(file: File) -> str:
    return _MEDIA_TYPES.get(PurePosixPath(file.name).suffix.lower(), "application/octet-stream")


def _numbered(message: Message) -> list[Run]:
    runs = []
    for number, choice in enumerate((one for row in message.choices for one in row), 1):
        label = " ".join(choice.label.split())
        runs += [Run("\n"), Run(f"{number}.", Style.BOLD), Run(f" {label}")]
    if not runs:
        return []
    return [Run("\n"), *runs, Run("\n"), Run(worded(HOW_TO_PICK, message.language), Style.ITALIC)]


def _mentions(run: Run) -> bool:
    return run.style is Style.MENTION and run.account.startswith("@") and ":" in run.account


def _html(run: Run) -> str:
    text = escape(run.text, quote=False).replace("\n", "<br>")
    match run.style:
        case Style.PLAIN:
            return text
        case Style.BOLD:
            return f"<b>{text}</b>"
        case Style.ITALIC:
            return f"<i>{text}</i>"
        case Style.CODE:
            return f"<code>{text}</code>"
        case Style.STRUCK:
            return f"<del>{text}</del>"
        case Style.MENTION:
            link = f"https://matrix.to/#/{quote(run.account, safe='@:')}"
            return f'<a href="{link}">{text}</a>' if _mentions(run) else text
        case _:
            assert_never(run.style)


def _well_formed(text: str) -> str:
    """A homeserver fails on half an emoji, every time that it is sent."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
