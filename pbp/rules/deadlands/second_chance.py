"""Spending chips on a roll after its result is out. Nobody waits for it."""

from __future__ import annotations

from msgspec.structs import replace

from pbp.api import (
    NO_SUCH_CHOICE,
    Ask,
    Character,
    Check,
    CheckRolled,
    ContestSettled,
    Document,
    Done,
    Draft,
    Fact,
    Flow,
    Question,
    Refusal,
    Results,
    State,
    Wait,
    asking,
    start,
)
from pbp.rules.deadlands import chips
from pbp.rules.deadlands.chips import Colour
from pbp.rules.deadlands.dice import Outcome, Pool, Throw, throw
from pbp.rules.deadlands.wording import _


class LastRoll(Document, frozen=True, tag="deadlands.last-roll/1"):
    """A character's latest open check, as chips have left it. Its id is the character's."""

    rolled: CheckRolled
    open: bool = True


class ChipSpent(Fact, frozen=True, tag="deadlands.chip-spent/1"):
    name: str
    label: str
    chip: str


def throw_of(rolled: CheckRolled) -> Throw:
    assert isinstance(rolled.roll, Throw)
    return rolled.roll


def allowed(roll: Throw) -> list[Colour]:
    """Whites until another colour is spent, one red, one blue, and none on a bust."""
    coloured = set(roll.chips) - {Colour.WHITE}
    spent = {*coloured, Colour.WHITE} if coloured else coloured
    return [] if roll.bust else [colour for colour in Colour if colour not in spent]


def with_chip(draft: Draft, roll: Throw, chip: Colour) -> Throw:
    die = throw(Pool(1, roll.sides), draft.roll)
    if chip is Colour.WHITE:
        roll = replace(roll, chains=roll.chains + die)
    else:
        roll = replace(roll, added=roll.added + die)
    return replace(roll, chips=(*roll.chips, chip.value)).judged()


class Chance(Question, frozen=True, tag="deadlands.chance/1"):
    character: int
    number: int
    """The check's."""

    def usable(self, state: State) -> list[Colour]:
        last = state.find(LastRoll, self.character)
        moved_on = any(
            check.character == self.character and check.id > self.number
            for check in state.all(Check)
        )
        if last is None or not last.open or last.rolled.check.id != self.number or moved_on:
            return []
        hand = chips.held(state, state.get(Character, self.character))
        return [colour for colour in allowed(throw_of(last.rolled)) if colour in hand]

    def foregone(self, draft: Draft) -> Done | None:
        return None if self.usable(draft) else Done()

    def answer(self, draft: Draft, choice: str) -> Chance | Done:
        """A button names how many chips the roll had, so a doubled tap spends only one."""
        rolled = draft.get(LastRoll, self.character).rolled
        match choice.split(":"):
            case ["keep"]:
                return Done()
            case [_chip, seen] if seen != str(len(throw_of(rolled).chips)):
                raise Refusal(_("A chip has just been spent on that roll. Look at it first."))
            case [chip, _seen] if chip in self.usable(draft):
                _spend(draft, rolled, Colour(chip))
                return self
        raise Refusal(NO_SUCH_CHOICE)


class Offering(Flow, frozen=True, tag="deadlands.offering/1"):
    chance: Chance

    def step(self, draft: Draft, results: Results) -> Wait | Done:
        offer = Ask(self.chance, self.chance.character, owed=False)
        return Done() if results else Wait(self, {"chip": offer})


def offer(draft: Draft, rolled: CheckRolled) -> None:
    """The Marshal, who rolls for many, is offered a chip only on a failure."""
    if rolled.check.secret:
        return
    character = draft.get(Character, rolled.check.character)
    draft.put(LastRoll(character.id, rolled))
    if not character.npc or rolled.roll.outcome == Outcome.FAILURE or rolled.check.against:
        start(draft, Offering(Chance(character.id, rolled.check.id)))


def close_all(draft: Draft) -> None:
    """Only offers that stand are closed, so that a post seldom gets in the way of an undo."""
    for _prompt, chance in asking(draft, Chance):
        draft.put(replace(draft.get(LastRoll, chance.character), open=False))


def forget_the_retired(draft: Draft) -> None:
    for last in draft.all(LastRoll):
        if draft.find(Character, last.id) is None:
            draft.drop(last)


def as_it_stands(state: State, rolled: CheckRolled) -> CheckRolled:
    last = state.find(LastRoll, rolled.check.character)
    return last.rolled if last and last.rolled.check.id == rolled.check.id else rolled


def _spend(draft: Draft, rolled: CheckRolled, chip: Colour) -> None:
    character = draft.get(Character, rolled.check.character)
    chips.give_up(draft, character, [chip.value])
    draft.tell(ChipSpent(character.name, rolled.check.label, chip.value))
    amended = replace(rolled, roll=with_chip(draft, throw_of(rolled), chip))
    draft.put(LastRoll(character.id, amended))
    draft.tell(amended)
    rival = draft.find(LastRoll, rolled.check.against) if rolled.check.against else None
    if rival and rival.rolled.check.against == character.id:
        first, second = sorted((amended, rival.rolled), key=lambda one: one.check.id)
        if second.check.id == first.check.id + 1:
            draft.tell(ContestSettled((first, second), draft.rules.winner(first.roll, second.roll)))
    if chip is Colour.RED and not character.npc:
        chips.draw(draft, None, 1)
