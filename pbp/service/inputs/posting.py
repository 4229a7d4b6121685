"""What ordinary talk at a table does: it is recorded, passed on, and ends its writer's turn."""

from msgspec.structs import replace

from pbp.api.incoming import Said
from pbp.chat.narration import in_character, out_of_character, speaker_of, unlabelled
from pbp.chat.typed import clean
from pbp.chat.views.story import word_aside, word_speech
from pbp.game import limits
from pbp.game.characters import members
from pbp.game.state import Status
from pbp.game.story import Entry, EntryKind
from pbp.game.text import Style
from pbp.game.turns import posted
from pbp.service import story
from pbp.service.inputs.visit import Visit
from pbp.service.outputs import telling
from pbp.store import story as entries


def post(visit: Visit, said: Said) -> None:
    """Only those who play are recorded. Where nobody else saw it, any talk is shown to them."""
    sitting = visit.sitting
    assert sitting is not None
    member, state = sitting.seat(visit.person), sitting.state
    playing = said.edited or (state.game.status is Status.PLAYING and member in members(state))
    text = in_character(said.text[: limits.POST]) if playing else ""
    picture = said.picture and playing and bool(text or not said.text)
    if visit.unseen and clean(said.text).strip() != text and not said.edited:
        aside = word_aside(
            visit.person.name, out_of_character(said.text[: limits.POST], whole=not text)
        )
        visit.story.show(aside, recorded=False)
    if said.edited:
        _follow(visit, text, picture=picture)
    elif text or picture:
        speaker = speaker_of(state, member, text, visit.story)
        text = unlabelled(text, speaker)
        entry = Entry(0, visit.now, EntryKind.POST, _runs(text), member, speaker, picture=picture)
        story.record(sitting, entry, visit.origin)
        seen_in = None if visit.unseen else visit.here
        story.pass_on(sitting, word_speech(speaker, text, picture=picture), seen_in, recorded=True)
        draft = sitting.draft(None)
        posted(draft, member)
        telling.commit(sitting, draft)


def _runs(text: str) -> tuple[tuple[str, Style], ...]:
    return ((text, Style.PLAIN),) if text else ()


def _follow(visit: Visit, text: str, *, picture: bool) -> None:
    """An edit brings back nothing that was struck, or that was never recorded."""
    sitting, db = visit.sitting, visit.work.db
    assert sitting is not None
    earlier = entries.from_message(db, sitting.id, visit.origin or "")
    if earlier is None or earlier.author is None or sitting.state.game.status is Status.ENDED:
        return
    if text or picture:
        runs = _runs(unlabelled(text, earlier.speaker))
        story.record(sitting, replace(earlier, runs=runs, picture=picture), visit.origin)
    else:
        visit.story.strike(earlier)
