"""The text of a file, in whichever encoding a spreadsheet saved it."""

import codecs
import re

from pbp.chat.sheet_files.entry import at
from pbp.game.text import Refusal, _

UNKNOWN_KIND = _("I cannot read this kind of file. Save it as CSV or XLSX, with no password.")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LEGACY = ("cp1252", "mac-roman", "cp850")
"""Excel's three kinds of CSV besides UTF-8, the likeliest first."""
_ODD = re.compile(
    r"[^\x00-\x7f¡¿ªº«»°€\xa0‘’“”–—…À-ÖØ-öø-ÿ]"
    r"|(?<=[a-z])(?:[À-Þ¡]|[‘“–—](?=[a-z])|’(?!s\b)(?=[a-z]))"
)
"""What text read in the wrong one of those looks like."""
_UTF8_LETTER = re.compile(rb"\xc3[\x80-\xbf]")
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")


def text_of(content: bytes) -> str:
    try:
        text = _decoded(content)
    except UnicodeDecodeError:
        if _BINARY.search(content.decode("latin-1")) and not _marked(content):
            raise Refusal(UNKNOWN_KIND) from None
        raise Refusal(
            _("The file's text is damaged, or mixes encodings. Save it again as UTF-8.")
        ) from None
    text = re.sub(r"\r{0,2}\n|\r", "\n", text).lstrip("\ufeff").rstrip("\x1a")
    if stray := _BINARY.search(text):
        place = _("Line {number}", number=text.count("\n", 0, stray.start()) + 1)
        cause = _("It has a byte that is not text. Type that line again.")
        raise Refusal(UNKNOWN_KIND if _BINARY.search(text, stray.end()) else at(place, cause))
    return text


def _marked(content: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS if content.startswith(mark)), None)


def _decoded(content: bytes) -> str:
    if encoding := _marked(content):
        return content.decode(encoding)
    if b"\0" in content[:2]:
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le")
    try:
        return content.decode()
    except UnicodeDecodeError:
        if _UTF8_LETTER.search(content):
            raise
    readings = (content.decode(encoding, "replace") for encoding in _LEGACY)
    return min(readings, key=lambda text: len(_ODD.findall(text)))
