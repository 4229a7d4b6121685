"""Four Suits as the engine sees it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from fractions import Fraction

from pbp.api import (
    Attempt,
    Character,
    Draft,
    Name,
    Option,
    Phrase,
    Record,
    Roll,
    RuleSystem,
    Scene,
    State,
    Term,
    as_name,
    dotted,
    label,
    lines,
    spaced,
)
from pbp.rules.four_suits import calculator, terms
from pbp.rules.four_suits.odds import Odds, Outcome, odds
from pbp.rules.four_suits.setting import SHIPPED, setting_of, shipped
from pbp.rules.four_suits.sheet import HIGHEST_LEVEL, Sheet, sheet_of, with_levels
from pbp.rules.four_suits.wording import _


class FourSuits(RuleSystem):
    term = Term("four-suits", as_name(_("Four Suits")), ("4suits", "foursuits", "cuatro-palos"))

    def settings(self) -> Sequence[Term]:
        return [Term(id, shipped(id).name) for id in SHIPPED]

    def skills(self, state: State) -> Sequence[Term]:
        return terms.skills(setting_of(state))

    def difficulties(self, state: State) -> Sequence[Term]:
        return terms.DIFFICULTIES

    def usual_difficulty(self, state: State) -> str:
        return "normal"

    def catalogue(self, state: State) -> Sequence[tuple[Term, Option]]:
        return list(terms.catalogue(setting_of(state)))

    def effects(self) -> Sequence[Term]:
        return (terms.DAMAGE,)

    def sheet(
        self, state: State, levels: Mapping[str, str], old: Record | None, npc: bool
    ) -> Sheet:
        return with_levels(old if isinstance(old, Sheet) else Sheet(), levels)

    def burdens(self, state: State, attempt: Attempt) -> Sequence[tuple[Name, int]]:
        return ()

    def chances(self, state: State, attempt: Attempt) -> Sequence[Fraction]:
        return [Fraction(percent, 100) for percent in self._odds(state, attempt)]

    def roll(self, draft: Draft, attempt: Attempt) -> Roll:
        return self._odds(draft, attempt).judge(draft.roll(100, hidden=attempt.check.secret))

    def _odds(self, state: State, attempt: Attempt) -> Odds:
        level = sheet_of(attempt.character).level(attempt.skill)
        modifier = attempt.modifier() + sum(value for _name, value in self.burdens(state, attempt))
        return odds(setting_of(state).ladder, level, modifier, attempt.check.difficulty)

    def word_sheet(self, scene: Scene, character: Character) -> Phrase:
        sheet, names = sheet_of(character), setting_of(scene.state).levels.names
        levels = ((term, sheet.level(term.id)) for term in self.skills(scene.state))
        skills = (dotted(spaced(label(term), level), names[level]) for term, level in levels)
        return lines(*skills, _("Healthy"))

    def word_chances(self, chances: Sequence[str]) -> Phrase:
        return _(
            "{success} success · {partial} at least partial", success=chances[0], partial=chances[1]
        )

    def word_outcome(self, roll: Roll) -> Phrase:
        return calculator.OUTCOMES[Outcome(roll.outcome)]

    def word_dice(self, roll: Roll) -> Phrase:
        return _("Rolled {die}", die=roll.dice[0])

    def objection(self, state: State, character: Character) -> Phrase | None:
        limits, levels = setting_of(state).creation, sheet_of(character).levels.values()
        if sum(levels) <= limits.points and max(levels, default=0) <= limits.most_in_one_skill:
            return None
        return _(
            "It has {points} points, {highest} of them in one skill. "
            "A new character has up to {most_points}, and at most {most} in one.",
            points=sum(levels),
            highest=max(levels),
            most_points=limits.points,
            most=limits.most_in_one_skill,
        )

    def next_level(
        self, state: State, levels: Mapping[str, str]
    ) -> tuple[Term, Sequence[str]] | None:
        missing = [term for term in self.skills(state) if term.id not in levels]
        return (missing[0], [str(level) for level in range(HIGHEST_LEVEL + 1)]) if missing else None

    def odds_options(self, parser: ArgumentParser, language: str) -> None:
        calculator.declare(parser, language)

    def odds(self, arguments: Namespace) -> Sequence[tuple[Term, Fraction]]:
        return calculator.calculate(arguments)
