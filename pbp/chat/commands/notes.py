"""Notes, shared or private."""

from pbp.chat.args.basic import after_word, free_text
from pbp.chat.command import ALWAYS, TYPED_IN_PUBLIC, Access, Arg, Call, command
from pbp.chat.notes import NO_REPLY, Note
from pbp.chat.views.story import word_record
from pbp.game import limits
from pbp.game.story import EntryKind
from pbp.game.text import _, bold, lines, paragraphs, spaced

_NOTES = 30
_SHARED = {True: _.words("note", "shared, public"), False: _.words("note", "private, secret")}


def _read_shared(text: str, call: Call) -> tuple[bool, str]:
    """A note is as private as the chat that it is written in, unless it says otherwise."""
    for shared, words in _SHARED.items():
        if (rest := after_word(text, words)) is not None and rest[:1] in ":;":
            return shared, rest.lstrip(":; ")
    return not call.personal, text


_TEXT = free_text(_("TEXT"), _("What should it say?"), limits.COMMAND)
_WHOSE = Arg(_("[shared:|private:]"), _read_shared)


@command(
    _.words("command", "note"),
    _("Keep a note: shared if written in a group, and otherwise yours alone"),
    Access.MEMBER,
    _WHOSE,
    _TEXT,
    example=_("The key is under the third pew."),
    when=ALWAYS,
)
def note(call: Call) -> Note | None:
    story, shared = call.desk.story, call[_WHOSE]
    if (
        story.record(EntryKind.NOTE, call[_TEXT], readers=[] if shared else [call.member])
        and shared
    ):
        byline = _("Note by {name}", name=call.scene.name(call.member))
        story.show(lines(spaced("📝", bold(byline)), call[_TEXT]), recorded=True)
    if call.on_a_page:
        return NO_REPLY
    if shared:
        return Note(_("Noted, for everyone. See /notes."), fleeting=True)
    warning = None if call.personal or call.unseen else TYPED_IN_PUBLIC
    call.confide(Note(lines(_("Noted, for you alone. See /notes."), warning)))
    return NO_REPLY if call.personal else None


@command(
    _.words("command", "notes"),
    _("Read the shared notes, and in private your own too"),
    Access.TABLE,
    when=ALWAYS,
)
def notes(call: Call) -> Note:
    kept = call.desk.story.newest(_NOTES + 1, [EntryKind.NOTE], public=not call.personal)
    if not kept:
        return Note(_("There are no notes yet. Write one with /note."))
    more = _("These are the newest. For older ones there is /search.") if kept[_NOTES:] else None
    return Note(paragraphs(*(word_record(call.scene, one) for one in kept[-_NOTES:]), more))
