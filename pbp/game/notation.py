"""Free dice in the usual notation: `2d6 + 1`, `d%`, `4d6kh3`, `3d6!`, `4dF`, `(d4 + 1) * 10`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from msgspec import Struct

from pbp.game import limits
from pbp.game.records import Fact
from pbp.game.text import Refusal, _

Roller: TypeAlias = Callable[[int], int]

_SIGNS = str.maketrans("−–—×÷＋", "---*/+")
_POOL = r"(?:(\d+) ?)?d(?: ?(\d+)|(%|f))(!|e|x(?!\d))?(?:(kh|kl|k|dh|dl)(\d*))?(!)?"
_TOKEN = re.compile(rf"\s*(?:(?P<pool>{_POOL})(?![^\W\d])|(?P<other>\d+(?!\w)|[-+*/()]))", re.I)
_LOOKS_LIKE_A_TERM = re.compile(
    r"^(?:(?:plus|minus|times|m[aá]s|menos|por|x) ?)?\d+(?!\w)"
    r"|^\d+\w\d|\b\d*d\d+\b|(?<![^\W\d])[-+*]\s*\d",
    re.I,
)
_LABEL_MARK = re.compile(r"#|//|;")


class Die(Struct, frozen=True, array_like=True):
    value: int
    kept: bool = True
    exploded: bool = False


class DiceRolled(Fact, frozen=True, tag="dice.rolled/1"):
    member: int | None
    formula: str
    label: str
    working: tuple[str | tuple[Die, ...], ...]
    """The formula's parts, with each pool replaced by its dice."""
    total: int
    hidden: bool = False

    @property
    def undoable(self) -> bool:
        """A private roll is none of the director's business."""
        return not self.hidden


@dataclass(frozen=True)
class Pool:
    count: int
    sides: int
    fudge: bool
    explodes: bool
    selector: str
    selected: int

    def __str__(self) -> str:
        selection = f"{self.selector}{self.selected}" if self.selector else ""
        return f"{self.count}d{'F' if self.fudge else self.sides}{'!' * self.explodes}{selection}"

    def roll(self, roller: Roller, spare: Iterator[int]) -> tuple[Die, ...]:
        """An exploding die is rolled again and added, and is kept or dropped as a whole."""
        chains = [[roller(self.sides) - 2 * self.fudge] for _ in range(self.count)]
        for chain in chains:
            while self.explodes and chain[-1] == self.sides and next(spare, None) is not None:
                chain.append(roller(self.sides))
        rising = sorted(range(self.count), key=lambda position: sum(chains[position]))
        rest = self.count - self.selected
        ranges = {"kh": (rest, None), "kl": (0, self.selected), "dh": (0, rest)}
        kept = rising[slice(*ranges.get(self.selector, (self.selected, None)))]
        return tuple(
            Die(value, position in kept, link + 1 < len(chain))
            for position, chain in enumerate(chains)
            for link, value in enumerate(chain)
        )


@dataclass(frozen=True)
class Formula:
    tokens: tuple[Pool | str, ...]
    label: str

    def __str__(self) -> str:
        return " ".join(map(str, self.tokens)).replace("( ", "(").replace(" )", ")")

    def roll(self, roller: Roller, member: int | None, *, hidden: bool) -> DiceRolled:
        """Never refuses: a refusal leaves no trace, so it would let a player peek at the dice."""
        spare = iter(range(limits.DICE))
        working = tuple(t.roll(roller, spare) if isinstance(t, Pool) else t for t in self.tokens)
        values = [
            part if isinstance(part, str) else sum(die.value for die in part if die.kept)
            for part in working
        ]
        return DiceRolled(member, str(self), self.label, working, _evaluate(values), hidden)


def parse(text: str) -> Formula:
    """A formula and its label. Anything that could be one more term is never taken for a label."""
    body, *marked = _LABEL_MARK.split(text, maxsplit=1)
    plain = body.translate(_SIGNS)
    tokens: list[Pool | str] = []
    position = 0
    while (token := _TOKEN.match(plain, position)) and _continues(tokens, token):
        position = token.end()
        limits.within(body[:position], limits.FORMULA)
        tokens.append(_pool(token) if token["pool"] else token["other"])
    pools = [token for token in tokens if isinstance(token, Pool)]
    rest = plain[position:]
    glued = rest[:1].strip() not in ("", ",", ":")
    if not pools or glued or _expects_operand(tokens) or tokens.count("(") != tokens.count(")"):
        raise Refusal(
            _(
                "I cannot read “{text}” as dice. Try 2d6 + 1, d%, 4d6kh3 or 3d6!, "
                "with any label at the end.",
                text=body.strip()[:60],
            )
        )
    if _LOOKS_LIKE_A_TERM.search(rest.strip()):
        raise Refusal(
            _(
                "Is “{text}” part of the roll? Join it to the dice with + or −, "
                "or put # before it to make it a label.",
                text=body[position:].strip()[:60],
            )
        )
    if sum(pool.count for pool in pools) > limits.DICE:
        raise _too_many_dice()
    divisors = (token for sign, token in pairwise(tokens) if sign == "/")
    if not all(isinstance(token, str) and token.isdigit() and int(token) for token in divisors):
        raise Refusal(_("A roll can be divided only by a plain number other than zero."))
    label = " ".join(" ".join((body[position:].lstrip(" ,:"), *marked)).split())
    return Formula(tuple(tokens), limits.within(label, limits.NOTE))


def _expects_operand(tokens: list[Pool | str]) -> bool:
    return not tokens or tokens[-1] in ("+", "-", "*", "/", "(")


def _continues(tokens: list[Pool | str], token: re.Match[str]) -> bool:
    sign = token["other"]
    if _expects_operand(tokens):
        return sign not in ("*", "/", ")")
    return sign in ("+", "-", "*", "/") or (sign == ")" and tokens.count("(") > tokens.count(")"))


def _pool(token: re.Match[str]) -> Pool:
    parts = (part and part.lower() for part in token.groups()[1:8])
    count, sides, special, bang, selector, selected, late_bang = parts
    pool = Pool(
        count=int(count or 1),
        sides={"%": 100, "f": 3}[special] if special else int(sides),
        fudge=special == "f",
        explodes=bool(bang or late_bang),
        selector="kh" if selector == "k" else selector or "",
        selected=int(selected or 1) if selector else 0,
    )
    if not 1 <= pool.count <= limits.DICE:
        raise _too_many_dice()
    if not 1 + pool.explodes <= pool.sides <= limits.SIDES:
        raise Refusal(
            _("A die has from 1 to {most} sides, and at least 2 to explode.", most=limits.SIDES)
        )
    if pool.selected > pool.count:
        raise Refusal(_("{pool} keeps or drops more dice than it rolls.", pool=str(pool)))
    return pool


def _too_many_dice() -> Refusal:
    return Refusal(_("Roll from 1 to {most} dice at a time.", most=limits.DICE))


def _evaluate(values: list[int | str]) -> int:
    """Consumes a sum from the front of the list. Division rounds down."""
    total = _product(values)
    while values and values[0] in ("+", "-"):
        total += _product(values) if values.pop(0) == "+" else -_product(values)
    return total


def _product(values: list[int | str]) -> int:
    total = _factor(values)
    while values and values[0] in ("*", "/"):
        divides, factor = values.pop(0) == "/", _factor(values)
        total = total // factor if divides else total * factor
    return total


def _factor(values: list[int | str]) -> int:
    match values.pop(0):
        case "+":
            return _factor(values)
        case "-":
            return -_factor(values)
        case "(":
            inner = _evaluate(values)
            values.pop(0)
            return inner
        case number:
            return int(number)
