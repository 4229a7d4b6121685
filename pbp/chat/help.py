"""Describes commands from their declarations."""

from pbp.chat.command import Command
from pbp.game.text import Phrase, _, code, joined, lines, spaced


def slash(command: Command) -> Phrase:
    return joined("", ["/", command.names])


def usage(command: Command) -> Phrase:
    form = spaced(slash(command), *(arg.usage for arg in command.args))
    if command.example is None:
        return form
    return lines(form, _("Example: {line}", line=code(spaced(slash(command), command.example))))


def summary(command: Command) -> Phrase:
    return joined(" – ", [slash(command), command.summary])
