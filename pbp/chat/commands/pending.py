"""Who is waiting for whom."""

from pbp.chat.command import NO_GAME_HERE, Access, Call, Seat, command
from pbp.chat.durations import duration
from pbp.chat.notes import Note
from pbp.chat.showing import card_of
from pbp.game.flows import Prompt, addressees
from pbp.game.state import Status
from pbp.game.text import Phrase, Refusal, _, bold, dotted, lines, paragraphs, spaced


@command(
    _.words("command", "pending"),
    _("See who owes what; in private, all that you owe"),
    Access.ANYONE,
    featured=True,
)
def pending(call: Call) -> Note | None:
    if call.private:
        return _mine(call)
    if call.desk.seat is None or call.draft.game.status is Status.ENDED:
        raise Refusal(NO_GAME_HERE)
    owed: dict[tuple[int, ...], list[Phrase]] = {}
    for prompt in call.draft.all(Prompt):
        if prompt.owed and not prompt.secret:
            owed.setdefault(addressees(call.draft, prompt), []).append(_entry(call, prompt))
    if not owed:
        return Note(_("Nothing is pending. Carry on with the story."))
    paused = call.draft.game.status is Status.PAUSED
    groups = (lines(bold(call.scene.names(who)), *entries) for who, entries in owed.items())
    return Note(paragraphs(_("The game is paused.") if paused else None, *groups))


def _entry(call: Call, prompt: Prompt) -> Phrase:
    card = card_of(prompt, call.scene)
    assert card is not None
    waited = call.draft.now - prompt.opened_at
    age = duration(waited) if waited.total_seconds() >= 60 else None
    return spaced("•", dotted(card.title, card.task, age))


def _mine(call: Call) -> Note | None:
    owed = [(seat, prompt) for seat in call.desk.seats() for prompt in owed_by(seat)]
    for seat, prompt in owed:
        call.desk.show(seat.game, prompt)
    return None if owed else Note(_("Nobody is waiting for you."))


def owed_by(seat: Seat) -> list[Prompt]:
    state = seat.scene.state
    prompts = state.all(Prompt) if state.game.status is Status.PLAYING else []
    return [
        prompt for prompt in prompts if prompt.owed and seat.member in addressees(state, prompt)
    ]
