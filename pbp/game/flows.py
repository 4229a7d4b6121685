"""Flows and prompts: how a game waits for people.

A flow is a record, never a coroutine, so it can wait a month and outlive an upgrade.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TypeAlias, TypeVar

from msgspec.structs import replace

from pbp.game.characters import Character
from pbp.game.draft import Draft
from pbp.game.records import Document, Nested, Record
from pbp.game.state import State, Status
from pbp.game.text import Refusal, _

Results: TypeAlias = Mapping[str, Record | None]
"""What each prompt or child flow came to, by slot. None means that it was withdrawn."""


class Flow(Record, frozen=True):
    """One step of a procedure, with the values that it needs."""

    def step(self, draft: Draft, results: Results) -> Wait | Done:
        raise NotImplementedError


class Question(Record, frozen=True):
    """What a prompt asks, and the answer so far."""

    def answer(self, draft: Draft, choice: str) -> Question | Done:
        """The question as amended by a button, or the final answer.

        A choice sets something and never flips it, so that a doubled tap is harmless. It may
        match no button at all: refuse those with `NO_SUCH_CHOICE`.
        """
        raise NotImplementedError

    def foregone(self, draft: Draft) -> Done | None:
        """The answer, if a standing order or a lack of alternatives makes asking pointless."""
        return None


@dataclass(frozen=True)
class Ask:
    question: Question
    character: int | None = None
    """Whom it is about. Their owner answers; with no owner, the director does."""
    director: bool = False
    """The director answers, whoever it is about."""
    owed: bool = True
    """False for an offer, which nobody is waiting for."""
    secret: bool = False


@dataclass(frozen=True)
class Wait:
    """Opens every prompt and child flow at once, and goes on to `then` when all have ended."""

    then: Flow
    on: Mapping[str, Ask | Flow]


@dataclass(frozen=True)
class Done:
    value: Record | None = None


class Frame(Document, frozen=True, tag="frame/1"):
    """A flow under way. With nothing pending, its next step is due."""

    flow: Nested[Flow]
    parent: int | None = None
    slot: str = ""
    pending: tuple[str, ...] = ()
    results: dict[str, Nested[Record] | None] = {}


class Prompt(Document, frozen=True, tag="prompt/1"):
    frame: int
    slot: str
    question: Nested[Question]
    opened_at: datetime
    character: int | None = None
    director: bool = False
    owed: bool = True
    secret: bool = False
    edits: dict[int, int] = {}
    """For each member who changed it, the revision that they last made."""

    @property
    def revision(self) -> int:
        return max(self.edits.values(), default=0)


Q = TypeVar("Q", bound=Question)

NO_SUCH_CHOICE = _("That choice is no longer on offer. Use the buttons as they stand now.")


def start(draft: Draft, flow: Flow) -> None:
    """Starts a flow that nothing waits for. It runs when the draft is advanced."""
    draft.put(Frame(draft.next("frame"), flow))


def advance(draft: Draft) -> None:
    """Runs every flow until it must wait for a person."""
    while frame := next((frame for frame in draft.all(Frame) if not frame.pending), None):
        outcome = frame.flow.step(draft, frame.results)
        if isinstance(outcome, Done):
            draft.drop(frame)
            if frame.parent is not None:
                _report(draft, frame.parent, frame.slot, outcome)
            continue
        draft.put(replace(frame, flow=outcome.then, pending=tuple(outcome.on), results={}))
        for slot, awaited in outcome.on.items():
            if isinstance(awaited, Flow):
                draft.put(Frame(draft.next("frame"), awaited, frame.id, slot))
            else:
                _ask(draft, frame.id, slot, awaited)


def addressees(state: State, prompt: Prompt) -> tuple[int, ...]:
    """The members whom a prompt is put to. A director may also answer anyone else's."""
    if prompt.character is not None and not prompt.director:
        owner = state.get(Character, prompt.character).owner
        if owner is not None:
            return (owner,)
    return state.game.directors


def asking(state: State, kind: type[Q]) -> list[tuple[Prompt, Q]]:
    """The open prompts that put one kind of question."""
    prompts = state.all(Prompt)
    return [(prompt, prompt.question) for prompt in prompts if isinstance(prompt.question, kind)]


def may_answer(state: State, prompt: Prompt, member: int | None) -> bool:
    return state.directs(member) or member in addressees(state, prompt)


def ensure_playing(state: State) -> None:
    if state.game.status is Status.PAUSED:
        raise Refusal(_("The game is paused. The director can /resume it."))
    if state.game.status is Status.ENDED:
        raise Refusal(_("This game has ended. Start another with /newgame."))


def press(draft: Draft, prompt: Prompt, seen: int, choice: str) -> None:
    """Takes a tap made on revision `seen`. Only someone else's change makes it stale."""
    if any(made > seen for member, made in prompt.edits.items() if member != draft.actor):
        raise Refusal(_("Someone else has just changed this. Look it over and tap again."))
    respond(draft, prompt, prompt.question.answer(draft, choice))


def respond(draft: Draft, prompt: Prompt, response: Question | Done) -> None:
    if isinstance(response, Done):
        draft.drop(prompt)
        _report(draft, prompt.frame, prompt.slot, response)
    elif response != prompt.question:
        draft.put(revised(replace(prompt, question=response), draft.actor))


def revised(prompt: Prompt, member: int | None) -> Prompt:
    """With no member, every tap made so far becomes stale."""
    return replace(prompt, edits={**prompt.edits, member or 0: prompt.revision + 1})


def withdraw(draft: Draft, prompt: Prompt) -> None:
    respond(draft, prompt, Done())


def _ask(draft: Draft, frame: int, slot: str, ask: Ask) -> None:
    if foregone := ask.question.foregone(draft):
        _report(draft, frame, slot, foregone)
        return
    address = (ask.character, ask.director, ask.owed, ask.secret)
    draft.put(Prompt(draft.next("prompt"), frame, slot, ask.question, draft.now, *address))


def _report(draft: Draft, frame_id: int, slot: str, done: Done) -> None:
    frame = draft.get(Frame, frame_id)
    pending = tuple(other for other in frame.pending if other != slot)
    draft.put(replace(frame, pending=pending, results={**frame.results, slot: done.value}))
