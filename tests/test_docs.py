"""The manual says what the product does."""

import os
import re

import pytest

from pbp.chat import registry
from pbp.chat.command import Access
from pbp.chat.help import form
from pbp.chat.language import plain, spellings_in
from pbp_adapters.terminal import render
from tests.support.catalogs import ROOT
from tests.support.table import SYSTEMS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TRANSCRIPTS = [
    pytest.param(block, id=page.name)
    for page in PAGES
    for block in re.findall(r"```pbp\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("transcript", TRANSCRIPTS)
def test_each_message_in_a_transcript_is_one_that_its_line_causes(table, transcript):
    caused = []
    for entry in re.split(r"\n(?=\S)", transcript.strip()):
        if entry.startswith("["):
            assert entry in caused
        else:
            caused = [render(shown, "en") for shown in table.play(entry).shown]


def reference():
    rows = ["| Command | In Spanish | Who | Does |", "|---|---|---|---|"]
    for command in registry.commands(SYSTEMS.values()):
        typed = plain(form(command), "en").replace("|", r"\|")
        spanish = " ".join(f"`/{name}`" for name in spellings_in(command.names, "es"))
        who = "director" if command.access is Access.DIRECTOR else "anyone"
        owners = (plain(one.term.name, "en") for one in SYSTEMS.values() if command in one.commands)
        does = "".join([plain(command.summary, "en"), *(f" ({name})" for name in owners)])
        rows.append(f"| `{typed}` | {spanish} | {who} | {does} |")
    return "\n".join(rows)


def test_the_command_reference_is_the_one_that_help_uses():
    page = ROOT / "docs" / "playing.md"
    before, _old, after = re.split(r"<!-- /?commands -->", page.read_text("utf-8"))
    current = f"{before}<!-- commands -->\n{reference()}\n<!-- /commands -->{after}"
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(current, "utf-8")
    assert page.read_text("utf-8") == current
