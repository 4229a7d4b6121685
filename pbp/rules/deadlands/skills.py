"""Traits, aptitudes and concentrations. A concentration's id is its aptitude's, a dash and more."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from pbp.api import Term


def data(name: str) -> dict[str, Any]:
    return tomllib.loads((files("pbp.rules.deadlands") / "data" / name).read_text("utf-8"))


def named(id: str, names: Sequence[str]) -> Term:
    english, spanish, *others = names
    return Term(id, {"en": english, "es": spanish}, (*others, english.replace("in'", "ing")))


def aptitude_of(id: str) -> str:
    return id.partition("-")[0]


def _term(id: str, rows: dict[str, list[str]]) -> Term:
    own = named(id, rows[id])
    if id == aptitude_of(id):
        return own
    parent = named(aptitude_of(id), rows[aptitude_of(id)])
    pairs = [(whole, part) for whole in parent.names for part in (*rows[id], own.aliases[-1])]
    forms = [
        form.format(*pair) for pair in pairs for form in ("{} {}", "{}: {}", "{} ({})", "{} con {}")
    ]
    english, spanish = (f"{rows[parent.id][n]} ({rows[id][n]})" for n in (0, 1))
    return Term(id, {"en": english, "es": spanish}, tuple(dict.fromkeys(forms)))


_TABLE = data("skills.toml")
TRAITS = {id: named(id, rows["names"]) for id, rows in _TABLE.items()}
APTITUDES = {id: _term(id, rows) for rows in _TABLE.values() for id in rows if id != "names"}
TRAIT_OF = {id: trait for trait, rows in _TABLE.items() for id in rows if id != "names"}
SKILLS = {**TRAITS, **APTITUDES}
