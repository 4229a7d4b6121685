"""A whole rule system: roll 2d6 and add a stat. 10 is a success, and 7 is one at a cost."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product

from pbp import api
from pbp.api import Attempt, Character, Draft, Phrase, Roll, Scene, State, Term

STATS = (
    Term("body", {"en": "Body", "es": "Cuerpo"}),
    Term("mind", {"en": "Mind", "es": "Mente"}),
    Term("charm", {"en": "Charm", "es": "Encanto"}),
)
LEVELS = ("0", "1", "2", "3")
DIFFICULTIES = {
    "easy": (1, {"en": "Easy", "es": "Fácil"}),
    "normal": (0, {"en": "Normal", "es": "Normal"}),
    "hard": (-2, {"en": "Hard", "es": "Difícil"}),
}
OUTCOMES = {
    "success": {"en": "Success", "es": "Éxito"},
    "cost": {"en": "Success at a cost", "es": "Éxito con un precio"},
    "failure": {"en": "Failure", "es": "Fracaso"},
}


class Sheet(api.Record, frozen=True, tag="two-dice.sheet/1"):
    """The tag is stored with every sheet, so it must never change."""

    stats: dict[str, int]


def stat(character: Character, id: str) -> int:
    assert isinstance(character.sheet, Sheet)
    return character.sheet.stats.get(id, 0)


def bonus(attempt: Attempt) -> int:
    difficulty, _name = DIFFICULTIES[attempt.check.difficulty]
    return stat(attempt.character, attempt.skill) + difficulty + attempt.modifier()


def outcome(total: int) -> str:
    return "success" if total >= 10 else "cost" if total >= 7 else "failure"


class TwoDice(api.RuleSystem):
    term = Term("two-dice", {"en": "Two Dice", "es": "Dos Dados"})

    def skills(self, state: State) -> Sequence[Term]:
        return STATS

    def difficulties(self, state: State) -> Sequence[Term]:
        return [Term(id, name) for id, (_worth, name) in DIFFICULTIES.items()]

    def usual_difficulty(self, state: State) -> str:
        return "normal"

    def next_level(
        self, state: State, levels: Mapping[str, str]
    ) -> tuple[Term, Sequence[str]] | None:
        return next(((one, LEVELS) for one in STATS if one.id not in levels), None)

    def sheet(
        self, state: State, levels: Mapping[str, str], old: api.Record | None, npc: bool
    ) -> Sheet:
        if not set(levels.values()) <= set(LEVELS):
            raise api.Refusal({"en": "A stat goes from 0 to 3.", "es": "Un atributo va de 0 a 3."})
        before = old.stats if isinstance(old, Sheet) else {}
        return Sheet(before | {id: int(level) for id, level in levels.items()})

    def chances(self, state: State, attempt: Attempt) -> Sequence[Fraction]:
        every = [outcome(sum(dice) + bonus(attempt)) for dice in product(range(1, 7), repeat=2)]
        return [Fraction(every.count("success"), 36), 1 - Fraction(every.count("failure"), 36)]

    def roll(self, draft: Draft, attempt: Attempt) -> Roll:
        dice = tuple(draft.roll(6, hidden=attempt.check.secret) for _die in range(2))
        total = sum(dice) + bonus(attempt)
        return Roll(outcome(total), dice, rank=(total,))

    def succeeded(self, roll: Roll) -> bool:
        return roll.outcome == "success"

    def word_sheet(self, scene: Scene, character: Character) -> Phrase:
        return api.dotted(*(api.spaced(one.name, stat(character, one.id)) for one in STATS))

    def word_chances(self, chances: Sequence[str]) -> Phrase:
        clean, at_least = chances
        return {
            "en": f"{clean} success · {at_least} at least at a cost",
            "es": f"{clean} de éxito · {at_least} aunque sea con un precio",
        }

    def word_outcome(self, roll: Roll) -> Phrase:
        return OUTCOMES[roll.outcome]
