"""Runs of text as Discord's Markdown, in which nothing that a person typed is markup."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import assert_never

from pbp.api import Run, Style

MOST_CONTENT = 2000

_GAP = "\u200b"
"""Invisible. It keeps two marks from being read as a longer one."""
_MARKS = "*~`"
_LINK = r"https?://[^\s<>*~|`\\]*[\w/=#&%+-]"
# A run may start a line, and Discord also reads a heading or a list just after a mark.
_SPECIAL = re.compile(
    rf"(?P<link>{_LINK})"
    r"|(?P<number>^[ \t]*[0-9]+)\.(?=\s|$)"
    r"|(?P<indent>^[ \t]*)(?P<opener>>|-(?=[\s#]|$)|#(?=#*(?:\s|$)))"
    r"|[\\*_~`|<\[]|@(?=everyone|here)|:(?=//|[\w+-]+:)",
    re.MULTILINE,
)
_RENDERED = re.compile(
    rf"\A-# .*\n|\\(?P<escaped>.)|<@(?P<account>[0-9]+)>|<(?P<link>{_LINK})>"
    rf"|`(?P<code>[^`]*)`|[*~{_GAP}]"
)
_LONGEST_STEP_BACK = 80


def fit(runs: Sequence[Run], answering: str = "") -> tuple[str, str]:
    """The content, and the rest if escaping has made it too long. It may say whom it answers."""
    heading = f"-# ↪ <@{answering}>\n" if answering else ""
    room, text = MOST_CONTENT - len(heading), "".join(run.text for run in runs)
    if length(whole := render(runs)) <= room:
        return heading + whole, ""
    too_many = bisect_left(
        range(len(text) + 1), True, key=lambda n: length(render(_slice(runs, 0, n))) > room
    )
    cut = too_many - 1
    earliest = max(cut - _LONGEST_STEP_BACK, 0)
    cut = (text.rfind("\n", earliest, cut) + 1) or (text.rfind(" ", earliest, cut) + 1) or cut
    return heading + render(_slice(runs, 0, cut)), render(_slice(runs, cut, len(text)))


def render(runs: Sequence[Run]) -> str:
    rendered = ""
    for piece in filter(None, map(_styled, runs)):
        touching = rendered and rendered[-1] in _MARKS and piece[0] in _MARKS
        rendered += _GAP + piece if touching else piece
    return rendered


def unrender(content: str, names: Mapping[str, str]) -> str:
    """The text of a message of ours, which the engine compares with what it sent."""

    def text_of(found: re.Match[str]) -> str:
        if account := found["account"]:
            return names.get(account, "")
        return found["escaped"] or found["link"] or found["code"] or ""

    return _RENDERED.sub(text_of, content)


def escape(text: str) -> str:
    """A link stays one, but gets no preview."""

    def harmless(found: re.Match[str]) -> str:
        if found["link"]:
            return f"<{found['link']}>"
        if found["number"]:
            return f"{found['number']}\\."
        return f"{found['indent'] or ''}\\{found['opener'] or found[0]}"

    return _SPECIAL.sub(harmless, well_formed(text))


def well_formed(text: str) -> str:
    """Without half an emoji, which cannot be encoded."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def length(text: str) -> int:
    """In UTF-16 units, the stricter of the ways that Discord might count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def clip(text: str, most: int) -> str:
    if length(text := well_formed(text)) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"


def _styled(run: Run) -> str:
    core = run.text.strip()
    if not core:
        return run.text
    before, _core, after = run.text.partition(core)
    match run.style:
        case Style.PLAIN:
            return escape(run.text)
        case Style.BOLD:
            marked = _between("**", core)
        case Style.ITALIC:
            marked = _between("*", core)
        case Style.STRUCK:
            marked = _between("~~", core)
        case Style.CODE:
            marked = escape(core) if "`" in core else f"`{well_formed(core)}`"
        case Style.MENTION:
            marked = f"<@{run.account}>" if run.account.isdecimal() else escape(core)
        case _:
            assert_never(run.style)
    return before + marked + after


def _between(mark: str, text: str) -> str:
    return f"{mark}{escape(text)}{_GAP if text[-1] in _MARKS else ''}{mark}"


def _slice(runs: Sequence[Run], start: int, end: int) -> list[Run]:
    """A mention goes whole with its first letter."""
    kept, offset = [], 0
    for run in runs:
        if run.style is not Style.MENTION:
            text = run.text[max(start - offset, 0) : max(end - offset, 0)]
            kept.append(Run(text, run.style))
        elif start <= offset < end:
            kept.append(run)
        offset += len(run.text)
    return kept
