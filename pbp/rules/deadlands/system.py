"""Deadlands as the engine sees it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from pbp.api import (
    Attempt,
    Character,
    CheckRolled,
    Draft,
    Name,
    Phrase,
    Record,
    Roll,
    RuleSystem,
    Scene,
    State,
    Term,
    as_name,
)
from pbp.rules.deadlands import calculator, dice, second_chance, targets
from pbp.rules.deadlands.commands import chips as chip_commands
from pbp.rules.deadlands.commands import sheets as sheet_commands
from pbp.rules.deadlands.dice import Outcome, Pool, Throw
from pbp.rules.deadlands.sheet import GRIT, SIZE, Sheet, knack, new_sheet, sheet_of, with_levels
from pbp.rules.deadlands.skills import SKILLS, TRAITS
from pbp.rules.deadlands.views import chips as chip_views
from pbp.rules.deadlands.views import rolls as roll_views
from pbp.rules.deadlands.views import sheets as sheet_views
from pbp.rules.deadlands.wording import _

_OFTEN_ROLLED = (
    *("shootin", "fightin", "dodge", "climbin", "sneak", "ridin", "search", "scrutinize"),
    *("trackin", "medicine", "overawe", "persuasion", "bluff", "guts"),
)
_FROM_HINDRANCES, _HIGHEST_AT_FIRST, _MOST_DICE_AT_FIRST = 10, 5, 4


class Deadlands(RuleSystem):
    term = Term("deadlands", "Deadlands Classic", ("deadlands clásico",))
    commands = (
        *(sheet_commands.ready_made, sheet_commands.deal, sheet_commands.advance),
        *(chip_commands.show, chip_commands.cash, chip_commands.assist),
        *(chip_commands.chapter, chip_commands.award),
    )
    views = (chip_views.views, roll_views.views, sheet_views.views)
    live_clock = False
    prices = (-4, -2, -1, 1, 2, 4)

    def skills(self, state: State) -> Sequence[Term]:
        return list(SKILLS.values())

    def usual_skills(self, state: State, character: Character | None) -> Sequence[Term]:
        trained = sheet_of(character).aptitudes if character and not character.npc else ()
        return [SKILLS[id] for id in dict.fromkeys((*(trained or _OFTEN_ROLLED), *TRAITS))]

    def stats(self, state: State) -> Sequence[Term]:
        return [*SKILLS.values(), GRIT, SIZE]

    def difficulties(self, state: State) -> Sequence[Term]:
        return targets.NAMED

    def usual_difficulty(self, state: State) -> str:
        return targets.FAIR

    def difficulty(self, state: State, id: str) -> Term | None:
        return targets.target(id)

    def sheet(
        self, state: State, levels: Mapping[str, str], old: Record | None, npc: bool
    ) -> Sheet:
        return with_levels(old, levels) if isinstance(old, Sheet) else new_sheet(levels, npc=npc)

    def unharmed(self, sheet: Record) -> Record:
        return replace(sheet, chips=(), bounty=0) if isinstance(sheet, Sheet) else sheet

    def burdens(self, state: State, attempt: Attempt) -> Sequence[tuple[Name, int]]:
        modifiers = knack(sheet_of(attempt.character), attempt.skill).modifiers
        return [(as_name(name), value) for name, value in modifiers]

    def chances(self, state: State, attempt: Attempt) -> Sequence[Fraction]:
        """Of a success or better, of a raise or better, and of a bust."""
        if targets.is_hidden(attempt.check.difficulty):
            return ()
        odds = dice.odds(*self._terms(attempt))
        raises = odds[Outcome.RAISE] + odds[Outcome.TWO_RAISES]
        return odds[Outcome.SUCCESS] + raises, raises, odds[Outcome.BUST]

    def roll(self, draft: Draft, attempt: Attempt) -> Roll:
        return Throw.of(*self._terms(attempt), partial(draft.roll, hidden=attempt.check.secret))

    def _terms(self, attempt: Attempt) -> tuple[Pool, int, int]:
        pool, modifiers = knack(sheet_of(attempt.character), attempt.skill)
        modifier = attempt.modifier() + sum(value for _name, value in modifiers)
        return pool, modifier, targets.number_of(attempt.check.difficulty)

    def winner(self, first: Roll, second: Roll) -> int | None:
        won = dice.contest(first, second)
        return None if won is None else won[0]

    def sequel(self, draft: Draft, rolled: CheckRolled) -> None:
        second_chance.remember(draft, rolled)

    def as_it_stands(self, state: State, rolled: CheckRolled) -> CheckRolled:
        return second_chance.as_it_stands(state, rolled)

    def posted(self, draft: Draft, member: int) -> None:
        if draft.directs(member):
            second_chance.close_all(draft)

    def react(self, draft: Draft) -> None:
        second_chance.keep_offering(draft)

    def word_sheet(self, scene: Scene, character: Character) -> Phrase:
        return sheet_views.word_sheet(character)

    def word_chances(self, chances: Sequence[str]) -> Phrase:
        success, raises, bust = chances
        return _(
            "{success} success · {raises} a raise or more · {bust} bust",
            success=success,
            raises=raises,
            bust=bust,
        )

    def word_stakes(self, scene: Scene, attempt: Attempt) -> Phrase:
        return _("Dice: {dice}", dice=str(self._terms(attempt)[0]))

    def word_outcome(self, roll: Roll) -> Phrase:
        assert isinstance(roll, Throw)
        return roll_views.word_outcome(roll)

    def word_dice(self, roll: Roll) -> Phrase:
        assert isinstance(roll, Throw)
        return roll_views.word_throw(roll)

    def objection(self, state: State, character: Character) -> Phrase | None:
        sheet = sheet_of(character)
        highest = max(sheet.aptitudes.values(), default=0)
        most_dice = max((pool.dice for pool in sheet.traits.values()), default=0)
        if most_dice > _MOST_DICE_AT_FIRST or (sheet.grit, sheet.size) != (0, Sheet().size):
            return _("A new character has at most 4 dice in a trait, no Grit, and Size 6.")
        if sheet.points_spent <= sheet.points + _FROM_HINDRANCES and highest <= _HIGHEST_AT_FIRST:
            return None
        return _(
            "It spends {spent} aptitude points, with a highest level of {highest}. A new character "
            "with those traits has {points}, up to 10 more from hindrances, and no level over 5.",
            spent=sheet.points_spent,
            highest=highest,
            points=sheet.points,
        )

    def next_level(
        self, state: State, levels: Mapping[str, str]
    ) -> tuple[Term, Sequence[str]] | None:
        missing = [term for id, term in TRAITS.items() if id not in levels]
        pools = [str(Pool(count, sides)) for sides in dice.SIDES for count in (1, 2, 3, 4)]
        return (missing[0], pools) if missing else None

    def odds_options(self, parser: ArgumentParser, language: str) -> None:
        calculator.declare(parser, language)

    def odds(self, arguments: Namespace) -> Sequence[tuple[Term, Fraction]]:
        return calculator.calculate(arguments)
