"""The chronicle as Markdown, in which whatever people wrote stays text."""

import html
import re
from collections.abc import Mapping, Sequence

from pbp.archive.chronicle import Chronicle
from pbp.game.story import Entry, EntryKind
from pbp.game.text import Style, _

_ANYWHERE = re.compile(r"[\\`*_\[\]|~$]")
_LINE_START = re.compile(r"^ *(?:[-+=#:]|[0-9]+[.)])", re.MULTILINE)
_MARKS = {Style.BOLD: "**", Style.ITALIC: "*"}


def escaped(text: str) -> str:
    text = _ANYWHERE.sub(r"\\\g<0>", html.escape(text, quote=False))
    text = _LINE_START.sub(lambda found: f"{found[0][:-1].lstrip()}\\{found[0][-1]}", text)
    return re.sub(r"(?<=\n) +", "", text)


def _heading(text: str) -> str:
    return escaped(text).replace(" #", r" \#")


def _marked(text: str, style: Style) -> str:
    """Marks go around each line, and inside its spaces, or they would not count."""
    mark, text = _MARKS.get(style), escaped(text)
    return re.sub(r"\S(?:.*\S)?", lambda found: f"{mark}{found[0]}{mark}", text) if mark else text


class Markdown(Chronicle):
    def opening(
        self, title: str, credits: str, cast: Sequence[tuple[str, str]], scenes: Mapping[int, str]
    ) -> str:
        players = (f"- **{escaped(name)}**{f' ({escaped(by)})' * bool(by)}\n" for name, by in cast)
        return f"# {_heading(title)}\n\n{escaped(credits)}\n\n{''.join(players)}"

    def scene(self, number: int, title: str, details: str) -> str:
        return f"\n## {_heading(title)}\n" + (
            f"\n{_marked(details, Style.ITALIC)}\n" if details else ""
        )

    def day(self, date: str) -> str:
        return f"\n*{escaped(date)}*\n"

    def entry(self, entry: Entry, byline: str, runs: Sequence[tuple[str, Style]]) -> str:
        text = "".join(_marked(*run) for run in runs).strip()
        text = f"**{escaped(byline)}:** {text}" if byline else text
        if entry.undone:
            undone = self.say(_("Undone"))
            text = f"*({undone})* {text}"
        text = re.sub(r"(?<=[^\n])\n(?=[^\n])", "  \n", text)
        if entry.kind is not EntryKind.POST:
            text = "> " + text.replace("\n", "\n> ")
        return f"\n{text}\n"
