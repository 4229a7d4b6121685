"""Target numbers: five with names, any other by its number, and any of them hidden."""

import re

from pbp.api import Term, after_word, as_name
from pbp.rules.deadlands.wording import _

HIGHEST = 99
FAIR = "5"
NAMED = (
    Term("3", as_name(_("Foolproof (3)")), tuple(as_name(_("Foolproof")).values())),
    Term("5", as_name(_("Fair (5)")), tuple(as_name(_("Fair")).values())),
    Term("7", as_name(_("Onerous (7)")), tuple(as_name(_("Onerous")).values())),
    Term("9", as_name(_("Hard (9)")), (*as_name(_("Hard")).values(), "difícil")),
    Term("11", as_name(_("Incredible (11)")), tuple(as_name(_("Incredible")).values())),
)

_HIDDEN = _.words("target", "hidden, secret")
_NUMBER = re.compile(r"(hidden-)?(?:tn|no)? ?([1-9][0-9]?)(\?)?", re.IGNORECASE)


def target(text: str) -> Term | None:
    """`7` and `TN 7` are open; `hidden 7` and `7?` are not, and their name gives nothing away."""
    hidden = after_word(text, _HIDDEN)
    found = _NUMBER.fullmatch(hidden or text)
    if found is None:
        return None
    if hidden or found[1] or found[3]:
        return Term(f"hidden-{found[2]}", as_name(_("Hidden TN")))
    listed = (term for term in NAMED if term.id == found[2])
    return next(listed, Term(found[2], as_name(_("TN {number}", number=found[2]))))


def number_of(id: str) -> int:
    return int(id.removeprefix("hidden-"))


def is_hidden(id: str) -> bool:
    return id.startswith("hidden-")
