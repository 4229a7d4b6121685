"""Recomputes an export's dice from its seeds. It needs no rule system."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Struct

from pbp.archive.json_reader import damaged
from pbp.archive.json_writer import WITHHELD, is_a
from pbp.archive.layout import Archive
from pbp.game.checks.check import label_of
from pbp.game.dice import Draw, Stream, face, fingerprint
from pbp.game.text import Phrase, _, dotted, joined


class _Event(Struct):
    number: int
    facts: list[dict[str, Any]] = []
    draws: list[Draw] = []


@dataclass
class Report:
    agreed: int = 0
    sealed: int = 0
    """Draws whose seed the file does not hold."""
    faults: list[Phrase] = field(default_factory=list)
    undone: list[Phrase] = field(default_factory=list)


def verify(archive: Archive) -> Report:
    audit = _Audit(archive)
    try:
        for body in archive.events:
            audit.take(msgspec.json.decode(body, type=_Event))
    except (ValueError, LookupError, TypeError, AttributeError) as fault:
        raise damaged(str(fault)[:200]) from None
    audit.finish()
    return audit.report


class _Audit:
    def __init__(self, archive: Archive) -> None:
        self.report = Report()
        self._archive = archive
        self._last = dict.fromkeys(Stream, 0)
        self._published: list[tuple[str, str, int]] = []
        """Each fingerprint that the log announced, with its stream and its first draw."""
        self._rolled: dict[int, Phrase] = {}
        """By event, to name one that is undone later."""
        self._checks: dict[int, list[int]] = {}

    def take(self, event: _Event) -> None:
        checks = [fact for fact in event.facts if is_a(fact, "check.rolled")]
        labels = dict.fromkeys(f"{label_of(fact['check']['id'])} {fact['name']}" for fact in checks)
        what = dotted(_("event {number}", number=event.number), joined(", ", labels))
        for draw in event.draws:
            self._recompute(draw, what)
        if event.draws:
            self._rolled[event.number] = what
        values = [draw.value for draw in event.draws]
        for fact in event.facts:
            self._read(fact, values, what)

    def _recompute(self, draw: Draw, what: Phrase) -> None:
        self._account(draw.stream, draw.number - 1)
        if draw.number <= self._last[draw.stream]:
            self._fault(_("{what}: draw {number} was used twice.", what=what, number=draw.number))
        self._last[draw.stream] = max(self._last[draw.stream], draw.number)
        earlier = (
            one
            for one in self._archive.seeds
            if one.stream == draw.stream and one.first <= draw.number
        )
        secret = next(reversed([one.secret for one in earlier]), None)
        if draw.scripted:
            self._fault(
                _(
                    "{what}: a script fixed this {value}; it was not rolled.",
                    what=what,
                    value=draw.value,
                )
            )
        elif secret is None or (draw.value == WITHHELD and draw.stream is Stream.HIDDEN):
            self.report.sealed += 1
        elif (value := face(bytes.fromhex(secret), draw.number, max(draw.sides, 1))) == draw.value:
            self.report.agreed += 1
        else:
            self._fault(
                _(
                    "{what} was altered: it has {value} on a d{sides}, and the seed gives {true}.",
                    what=what,
                    value=draw.value,
                    sides=draw.sides,
                    true=value,
                )
            )

    def _read(self, fact: dict[str, Any], drawn: list[int], what: Phrase) -> None:
        """What the table was shown must be what was drawn. A chip tells a roll again."""
        shown: list[int] = []
        if (
            is_a(fact, "check.rolled")
            and self._checks.get(fact["check"]["id"]) != fact["roll"]["dice"]
        ):
            shown = self._checks[fact["check"]["id"]] = fact["roll"]["dice"]
        elif is_a(fact, "dice.rolled") and not fact["formula"].lower().count("f"):
            shown = [die[0] for part in fact["working"] if isinstance(part, list) for die in part]
        elif is_a(fact, "undone") and fact["event"] in self._rolled:
            self.report.undone.append(_("{what} was undone.", what=self._rolled[fact["event"]]))
        elif is_a(fact, "game.started"):
            self._published += [
                (stream, hash, 1) for stream, hash in fact["game"]["hashes"].items()
            ]
        elif is_a(fact, "seed.renewed"):
            self._published.append(
                (fact["stream"], fact["fingerprint"], self._last[fact["stream"]] + 1)
            )
        if Counter(shown) - Counter(drawn):
            self._fault(_("{what} was altered: it shows dice that were not drawn.", what=what))

    def finish(self) -> None:
        for stream in Stream:
            self._account(stream, self._archive.draws.get(stream, 0))
        announced = {(stream, hash): first for stream, hash, first in self._published}
        for seed in self._archive.seeds:
            true = (
                seed.secret is None or fingerprint(bytes.fromhex(seed.secret)) == seed.fingerprint
            )
            first = announced.pop((seed.stream, seed.fingerprint), None)
            hidden = seed.stream is Stream.HIDDEN and not self._archive.whole
            if not true or first is None or (first != seed.first and not hidden):
                self._fault(
                    _(
                        "The seed with fingerprint {hash} is not the one that was sealed.",
                        hash=seed.fingerprint,
                    )
                )
        for _stream, hash in announced:
            self._fault(
                _("The seed with fingerprint {hash} is not the one that was sealed.", hash=hash)
            )

    def _account(self, stream: Stream, last: int) -> None:
        if last > self._last[stream]:
            numbers = "–".join(map(str, dict.fromkeys((self._last[stream] + 1, last))))
            streams = {Stream.OPEN: _("open"), Stream.HIDDEN: _("secret")}
            self._fault(
                _(
                    "A roll was dropped: {stream} draw {numbers} is missing.",
                    stream=streams[stream],
                    numbers=numbers,
                )
            )

    def _fault(self, fault: Phrase) -> None:
        self.report.faults.append(fault)
