"""Matrix clients keep `/commands` for themselves, so people type and read `!commands`."""

import re
from collections.abc import Sequence

from pbp.api import CommandMenu
from pbp.api.provisional import fold

# The name must end its word, so that "!Ayuda!" is a cry and no command.
_TYPED = re.compile(r"^([ \t]*)!(?=[^\W\d_]\w*(?:\s|$))", re.MULTILINE)
_NAMED = re.compile(r"(?<![\w/:.<])/(\w+)(?![\w/])")


def as_heard(text: str) -> str:
    """The first line may be a command, and the last may be one that the engine offers to run."""
    lines = text.strip().split("\n")
    for position in (0, -1):
        lines[position] = _TYPED.sub(r"\1/", lines[position])
    return "\n".join(lines)


class Commands:
    def __init__(self, menus: Sequence[CommandMenu]) -> None:
        self._languages: dict[str, str] = {}
        for menu in menus:
            for name, _description in menu.commands:
                self._languages.setdefault(fold(name), menu.language)
        self._default = menus[0].language if menus else None

    def as_shown(self, text: str) -> str:
        return _NAMED.sub(lambda m: f"!{m[1]}" if fold(m[1]) in self._languages else m[0], text)

    def language_of(self, heard: str) -> str | None:
        """Matrix tells nobody's language, but a command's name may.

        A name in the default language does not, since speakers of every language use those.
        """
        named = _NAMED.match(heard)
        language = self._languages.get(fold(named[1])) if named else None
        return None if language == self._default else language
