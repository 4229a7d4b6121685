"""Draws a message as lines of text."""

from pbp.api import Domain, Run, Style, plain
from pbp_adapters.terminal.adapter import Shown

_ = Domain("terminal")

_INDENT = "    "
_ANSI = {Style.BOLD: 1, Style.MENTION: 4, Style.ITALIC: 3, Style.CODE: 2, Style.STRUCK: 9}


def render(shown: Shown, language: str, *, colour: bool = False) -> str:
    """Only the first line starts at the margin, so no text can pass for a heading."""
    text = "".join(_styled(run) if colour else run.text for run in shown.message.runs)
    rows = (" ".join(f"[{choice.label}]" for choice in row) for row in shown.message.choices)
    if file := shown.message.file:
        content = [] if file.is_picture else [(file.content or b"").decode(errors="replace")]
        text = "\n".join(filter(None, [text, f"📎 {file.name}", *content]))
    first, *rest = [*text.split("\n"), *(f"» {row}" for row in rows)]
    if shown.edit:
        first = plain(_("(edited) {text}", text=first), language)
    return "\n".join([f"[{shown.where}] {first}", *(f"{_INDENT}{line}".rstrip() for line in rest)])


def _styled(run: Run) -> str:
    return f"\x1b[{_ANSI[run.style]}m{run.text}\x1b[0m" if run.style in _ANSI else run.text
