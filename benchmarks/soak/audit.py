"""Compares what people sent with what the database holds and what the chats show."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise

from sqlalchemy import Connection, text

from benchmarks.soak.tables import MARK, Kind, Table
from tests.e2e.tables import DIE


@dataclass
class Findings:
    acknowledged_inputs_lost: int = 0
    checks_rolled_twice: int = 0
    other_inputs_handled_twice: int = 0
    messages_missing: int = 0
    messages_out_of_order: int = 0
    tables_stuck: int = 0
    crashes: int = 0
    """Tracebacks, and exits that nobody asked for."""
    results_repeated: int = 0
    """Allowed, since Telegram cannot be asked whether a send arrived."""

    @property
    def broken(self) -> dict[str, int]:
        counts = asdict(self).items()
        return {name: count for name, count in counts if count and name != "results_repeated"}


def audit(db: Connection, tables: Sequence[Table], unconfirmed: Collection[int]) -> Findings:
    logged: set[int] = set()
    done: Counter[int] = Counter()
    for body in db.scalars(text("SELECT body FROM events")):
        logged |= _marks(body)
        done.update(_marks(body) if json.loads(body).get("draws") else ())
    for body in db.scalars(text("SELECT body FROM entries WHERE kind = 'post'")):
        done.update(_marks(body))

    found = Findings(messages_missing=db.scalars(text("SELECT count(*) FROM outbox")).one())
    for table in tables:
        shown = _results(table)
        for mark, sent in table.sent.items():
            check, texts = sent.kind is Kind.CHECK, shown.get(mark, [])
            taken = mark in logged if check else done[mark]
            tapped = sent.last_tap is not None and sent.last_tap not in unconfirmed
            lost = (mark not in unconfirmed and not taken) or (tapped and not done[mark])
            twice = done[mark] > 1 or len(set(texts)) > 1
            found.acknowledged_inputs_lost += lost
            found.checks_rolled_twice += twice and check
            found.other_inputs_handled_twice += twice and not check
            found.messages_missing += sent.kind is not Kind.POST and done[mark] > 0 and not texts
        found.messages_out_of_order += sum(a > b for a, b in pairwise(shown))
        found.tables_stuck += not table.between_turns
        found.results_repeated += sum(len(texts) - len(set(texts)) for texts in shown.values())
    return found


def _marks(body: str) -> set[int]:
    return set(map(int, MARK.findall(body)))


def _results(table: Table) -> dict[int, list[str]]:
    """By mark, in the order that each was first shown."""
    shown = defaultdict(list)
    for post in table.group.bot_messages:
        if DIE in post.text or " rolls " in post.text:
            for mark in _marks(post.text):
                shown[mark].append(post.text)
    return shown
