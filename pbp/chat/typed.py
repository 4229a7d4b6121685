"""Text as people type or paste it, made into text that can be read and stored."""

import codecs
import re
import unicodedata

_COMMAND = re.compile(r"[\s\u200b\u200e\u200f]*/(\w+)(.*)", re.DOTALL)
_UNSTORABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\u202a-\u202e]")
_ODD_SPACE = re.compile("[\t\xa0\u2000-\u200a\u202f\u3000]")


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _UNSTORABLE.sub("", text)))


def split_command(text: str) -> tuple[str, str] | None:
    """A command's name and the rest of its line, or None for ordinary talk."""
    found = _COMMAND.match(clean(text))
    return (found[1], found[2].strip()) if found else None


def decode_file(data: bytes) -> str:
    """With any line endings."""
    return clean(re.sub(r"\r\n?", "\n", decode_bytes(data)))


def decode_bytes(data: bytes) -> str:
    """UTF-8, or UTF-16 or Windows-1252 as Notepad saves them."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif b"\0" in data[:2]:
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text
