"""The terminal is its own platform, so one adapter holds the screen through every restart."""

import asyncio

from pbp.conformance import Driver, Seen
from pbp_adapters.terminal import TerminalAdapter


class Terminal(TerminalAdapter):
    """Takes its input from another thread, where `pbp play` has only one."""

    async def connect(self, host):
        await super().connect(host)
        self.host, self.loop = host, asyncio.get_running_loop()

    def hand_over(self, incoming):
        return asyncio.run_coroutine_threadsafe(self.host.receive(incoming), self.loop).result(30)


class TerminalDriver(Driver):
    def __init__(self, kind=Terminal):
        self._terminal = kind()
        self._answers = {}

    def adapter(self):
        return self._terminal

    def arrive(self, person, language):
        self._terminal.language = language
        self._answers[person] = []

    def say(self, person, text, *, private=False):
        self._last = self._terminal.say(person, text, private=private)
        self.repeat()

    def repeat(self):
        self._terminal.hand_over(self._last)

    def tap(self, person, button):
        toast = self._terminal.hand_over(self._terminal.tap(person, *button))
        self._answers[person] += [Seen(toast.text)] if toast.text else []

    def sees(self, person):
        shown = [
            Seen(message.text, {one.label: (chat, one) for row in message.choices for one in row})
            for chat, message in self._terminal.visible(person)
        ]
        return shown + self._answers[person]

    def files(self, person):
        sent = (message.file for chat, message in self._terminal.visible(person) if chat.private)
        return {file.name: file.content for file in sent if file}
