"""A fight: rounds in which everyone acts once. Its prompts follow from who has yet to act."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from pbp.api import (
    NO_SUCH_CHOICE,
    Aside,
    Character,
    Check,
    Document,
    Done,
    Draft,
    Fact,
    Question,
    Record,
    Refusal,
    State,
    start_flow,
)
from pbp.api.provisional import (
    DONE,
    Asking,
    Turn,
    asking,
    cancel,
    hold,
    is_away,
    reveal,
    withdraw_turns,
)
from pbp.rules.four_suits.sheet import health_of

DODGE, GO_ON, STOP = "dodge", "on", "stop"


class Fight(Document, frozen=True, tag="four-suits.fight/1"):
    order: tuple[int, ...]
    round: int = 1
    fixed: bool = False
    """They act in `order`, one at a time."""
    acted: tuple[int, ...] = ()
    dodging: tuple[int, ...] = ()
    ambushed: dict[int, int] = {}
    """For each who was attacked from behind since they last acted, by whom."""
    goes_on: bool = False
    """The director has kept it going with one side down."""


class Action(Record, frozen=True):
    """The context of a check that is its character's action for the round."""


class FightChanged(Fact, frozen=True, tag="four-suits.fight-changed/1"):
    began: bool


class FightEnded(Fact, frozen=True, tag="four-suits.fight-ended/1"):
    extras: tuple[int, ...] = ()
    """The non-player characters who were in it."""


class RoundBegan(Aside, frozen=True, tag="four-suits.round-began/1"):
    round: int


class Acted(Fact, frozen=True, tag="four-suits.acted/1"):
    """An action that needs no roll."""

    names: tuple[str, ...]
    dodging: bool = False


def fighters(state: State) -> list[Character]:
    found = (state.find(Character, id) for id in state.get(Fight).order)
    return [character for character in found if character is not None]


def standing(state: State) -> list[Character]:
    return [character for character in fighters(state) if health_of(character).can_act]


def is_busy(state: State, character: Character) -> bool:
    """Their action for the round is declared, and waits for its roll."""
    declared = (check for check in state.all(Check) if isinstance(check.context, Action))
    return any(one.character == character.id for check in declared for one in (check, *check.also))


def yet_to_act(state: State) -> list[Character]:
    acted = state.get(Fight).acted
    return [
        one for one in standing(state) if one.id not in acted and not is_away(state, one.player)
    ]


def is_decided(state: State) -> bool:
    """One side has nobody standing, or in a fight with no sides, one fighter at most is."""
    sides, up = {one.npc for one in fighters(state)}, standing(state)
    if not up or state.get(Fight).goes_on:
        return not up
    if len(sides) > 1:
        return {one.npc for one in up} != sides
    return len(up) < min(len(fighters(state)), 2)


def due(state: State) -> list[Character]:
    """Those who should be asked for their action now."""
    if state.find(Fight) is None or is_decided(state):
        return []
    waiting = yet_to_act(state)[: 1 if state.get(Fight).fixed else None]
    return [character for character in waiting if not is_busy(state, character)]


class Act(Turn, frozen=True, tag="four-suits.act/1"):
    character: int | None
    """None asks the director for all whom they play, at once."""
    round: int

    def actors(self, state: State) -> list[Character]:
        if self.character is None:
            return [one for one in due(state) if one.player is None]
        return [one for one in due(state) if one.id == self.character and one.player is not None]

    def answer(self, draft: Draft, choice: str) -> Done:
        if choice not in (DONE, DODGE):
            raise Refusal(NO_SUCH_CHOICE)
        pass_round(draft, self.actors(draft), dodging=choice == DODGE)
        return Done()

    def default(self, draft: Draft) -> Done:
        return self.answer(draft, DONE)

    def foregone(self, draft: Draft) -> Done | None:
        return None if self.actors(draft) and draft.get(Fight).round == self.round else Done()


class Lull(Question, frozen=True, tag="four-suits.lull/1"):
    """Asks the director whether a fight with one side down is over."""

    def answer(self, draft: Draft, choice: str) -> Done:
        if choice == GO_ON and standing(draft):
            change(draft, replace(draft.get(Fight), goes_on=True))
        elif choice == STOP:
            end(draft)
        else:
            raise Refusal(NO_SUCH_CHOICE)
        return Done()

    def default(self, draft: Draft) -> Done:
        return self.answer(draft, STOP)

    def foregone(self, draft: Draft) -> Done | None:
        return None if draft.find(Fight) and is_decided(draft) else Done()


def keep_going(draft: Draft) -> None:
    """Asks whoever is due and has no prompt, and starts the next round when all have acted."""
    fight = draft.find(Fight)
    if fight is None:
        return
    if is_decided(draft):
        if not asking(draft, Lull):
            start_flow(draft, Asking(Lull()))
        return
    asked = {act.character for _prompt, act in asking(draft, Act)}
    for who in dict.fromkeys(None if one.player is None else one.id for one in due(draft)):
        if who not in asked:
            start_flow(draft, Asking(Act(who, fight.round), who))
    if fight.acted and not yet_to_act(draft):
        draft.put(replace(fight, round=fight.round + 1, acted=()))
        draft.tell(RoundBegan(fight.round + 1))


def change(draft: Draft, fight: Fight) -> None:
    began = draft.find(Fight) is None
    draft.put(fight)
    for character in fighters(draft):
        reveal(draft, character)
    if began:
        hold(draft, "fight", held=True)
    draft.tell(FightChanged(began))
    if began:
        withdraw_turns(draft)


def joined_by(fight: Fight, characters: Sequence[Character]) -> Fight:
    order = tuple(dict.fromkeys((*fight.order, *(character.id for character in characters))))
    return replace(fight, order=order, goes_on=fight.goes_on and order == fight.order)


def end(draft: Draft) -> None:
    fight, extras = draft.get(Fight), tuple(one.id for one in fighters(draft) if one.npc)
    draft.drop(fight)
    hold(draft, "fight", held=False)
    draft.tell(FightEnded(extras))
    for check in draft.all(Check):
        if isinstance(check.context, Action) and check.against is not None:
            cancel(draft, check)


def spend_action(draft: Draft, id: int, *, dodging: bool = False) -> None:
    """Any action ends a dodge, and with it the surprise of an attack from behind."""
    fight = draft.find(Fight)
    if fight is None or id not in fight.order:
        return
    dodgers = (*(other for other in fight.dodging if other != id), *([id] if dodging else []))
    ambushed = {victim: by for victim, by in fight.ambushed.items() if victim != id}
    acted = tuple(dict.fromkeys((*fight.acted, id)))
    draft.put(replace(fight, acted=acted, dodging=dodgers, ambushed=ambushed))


def pass_round(draft: Draft, characters: Sequence[Character], *, dodging: bool) -> None:
    for character in characters:
        spend_action(draft, character.id, dodging=dodging)
    draft.tell(Acted(tuple(character.name for character in characters), dodging))
