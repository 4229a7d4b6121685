"""Chips on a roll that play is waiting on. The standing order says whether to spend or to ask."""

from __future__ import annotations

from msgspec.structs import replace

from pbp.api import (
    NO_SUCH_CHOICE,
    Ask,
    Character,
    Done,
    Draft,
    Fact,
    Flow,
    Question,
    Refusal,
    Results,
    State,
    Wait,
)
from pbp.rules.deadlands.chips import Colour, draw_chips, give_up, held
from pbp.rules.deadlands.dice import Pool, Throw, throw
from pbp.rules.deadlands.orders import ASK, NEVER, order_of


class ChipSpent(Fact, frozen=True, tag="deadlands.chip-spent/1"):
    name: str
    label: str
    """Of the check that it was spent on or against, if there is one."""
    chip: str


def chips_for(state: State, character: Character, roll: Throw) -> list[Colour]:
    """Whites until another colour is spent, one red, one blue, and none on a bust."""
    coloured = set(roll.chips) - {Colour.WHITE}
    spent = {*coloured, Colour.WHITE} if coloured else coloured
    hand = () if roll.bust or character.hidden else held(state, character)
    return [colour for colour in Colour if colour in hand and colour not in spent]


def spend_chip(draft: Draft, character: Character, chip: str, label: str = "") -> None:
    give_up(draft, character, [chip])
    draft.tell(ChipSpent(character.name, label, chip))


def pay_the_marshal(draft: Draft, character: Character, chip: str) -> None:
    if chip == Colour.RED and not character.npc:
        draw_chips(draft, None, 1)


def push(draft: Draft, character: Character, roll: Throw, chip: str, label: str) -> Throw:
    spend_chip(draft, character, chip, label)
    die = throw(Pool(1, roll.sides), draft.roll)
    if chip == Colour.WHITE:
        roll = replace(roll, chains=roll.chains + die)
    else:
        roll = replace(roll, added=roll.added + die)
    pay_the_marshal(draft, character, chip)
    return replace(roll, chips=(*roll.chips, chip)).judged()


class Push(Question, frozen=True, tag="deadlands.push/1"):
    character: int
    skill: str
    label: str
    roll: Throw

    def answer(self, draft: Draft, choice: str) -> Done:
        character = draft.get(Character, self.character)
        if choice == "keep":
            return Done()
        if choice not in chips_for(draft, character, self.roll):
            raise Refusal(NO_SUCH_CHOICE)
        return Done(push(draft, character, self.roll, choice, self.label))

    def foregone(self, draft: Draft) -> Done | None:
        return None if chips_for(draft, draft.get(Character, self.character), self.roll) else Done()


class Pushing(Flow, frozen=True, tag="deadlands.pushing/1"):
    """Ends with the roll as chips have left it."""

    character: int
    skill: str
    label: str
    roll: Throw

    def step(self, draft: Draft, results: Results) -> Wait | Done:
        roll, character = results.get("chip", self.roll), draft.find(Character, self.character)
        if not isinstance(roll, Throw) or character is None:
            return Done(self.roll)
        order = order_of(character, "rolls")
        while (
            order != NEVER and not roll.succeeded and (usable := chips_for(draft, character, roll))
        ):
            if order == ASK:
                question = Push(character.id, self.skill, self.label, roll)
                return Wait(replace(self, roll=roll), {"chip": Ask(question, character.id)})
            if order not in ("any", usable[0]):
                break
            roll = push(draft, character, roll, usable[0].value, self.label)
        return Done(roll)
