"""Free dice, with every die shown."""

from collections.abc import Iterator

from pbp.chat.notes import Place, Post
from pbp.chat.scene import Scene, Views
from pbp.game.notation import DiceRolled, Die
from pbp.game.text import Phrase, _, bold, dotted, italic, joined, lines, spaced

views = Views()


def word_roll(roll: DiceRolled) -> Phrase:
    return lines(_total(roll), _working(roll))


def _total(roll: DiceRolled) -> Phrase:
    return dotted(spaced(roll.formula, "=", bold(roll.total)), italic(roll.label))


def _working(roll: DiceRolled) -> Phrase:
    parts = (p if isinstance(p, str) else f"[{', '.join(map(_die, p))}]" for p in roll.working)
    return joined(" ", parts)


def _die(die: Die) -> str:
    """Dropped dice are in brackets, which survives being copied as plain text."""
    shown = f"{die.value}{'!' * die.exploded}"
    return shown if die.kept else f"({shown})"


@views.fact(DiceRolled)
def rolled(fact: DiceRolled, scene: Scene) -> Iterator[Post]:
    headline = _("{name} rolls {roll}", name=scene.name(fact.member), roll=_total(fact))
    yield Post(headline, _working(fact), Place.HERE, notify=True, result=True)
