"""Reading the story again: notes, the recap, the search and the export."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from itertools import accumulate, groupby, starmap

from babel.dates import format_date

from pbp.chat.args.basic import after_word, free_text, is_word, keyword
from pbp.chat.command import ALWAYS, TYPED_IN_PUBLIC, Access, Arg, Call, Unsure, command
from pbp.chat.durations import read_duration
from pbp.chat.language import languages
from pbp.chat.notes import NO_REPLY, Note
from pbp.chat.views.reminders import word_owed
from pbp.chat.views.story import word_record
from pbp.game import limits
from pbp.game.flows import owed_by
from pbp.game.story import Entry, EntryKind, words_of
from pbp.game.text import Phrase, _, bold, italic, lines, paragraphs, spaced

_RECAP_ENTRIES, _RECAP_LENGTH = 200, 12_000
_NOTES, _FOUND, _MOST_WORDS = 30, 8, 8
_OLDER = re.compile(r"#b([0-9]{1,9}) ")
_SHARED = {True: _.words("note", "shared, public"), False: _.words("note", "private, secret")}
_THIS_SCENE = _.words("recap", "scene, this scene")
_ALL_OF_IT = _.words("recap", "all, everything")
_YESTERDAY = _.words("recap", "yesterday")
_FORMATS = {
    "html": _.words("format", "html, page"),
    "md": _.words("format", "Markdown, md, text"),
    "json": _.words("format", "JSON"),
}


def _read_shared(text: str, call: Call) -> tuple[bool, str]:
    """A note is as private as the chat that it is written in, unless it says otherwise."""
    for shared, words in _SHARED.items():
        if (rest := after_word(text, words)) is not None and rest[:1] in ":;":
            return shared, rest.lstrip(":; ")
    return not call.personal, text


def _read_since(text: str, call: Call) -> tuple[Callable[[Entry], bool] | None, str]:
    """Which entry is the last to leave out. With None, it is the sender's last post."""
    if not text:
        return None, ""
    if is_word(text, _THIS_SCENE):
        scenes = [one for one in call.desk.story.newest(20, [EntryKind.SCENE]) if not one.undone]
        return lambda entry: bool(scenes) and entry.number < scenes[-1].number, ""
    if is_word(text, _ALL_OF_IT):
        return lambda entry: False, ""
    span, rest = read_duration("2d" if is_word(text, _YESTERDAY) else text, call)
    return lambda entry: entry.at < call.desk.now - span, rest


def _read_words(text: str, call: Call) -> tuple[tuple[list[str], list[Entry]], str]:
    """The search is made here, so that older matches can be offered like any other answer."""
    older = _OLDER.match(text)
    words = words_of(text[older.end() if older else 0 :][: limits.NOTE])[:_MOST_WORDS]
    if not words:
        raise Unsure(_("Which words should I look for?"), typed=True, missing=True)
    before = int(older[1]) if older else None
    found = call.desk.story.search(words, _FOUND + 1, before, public=not call.personal)
    if len(found) > _FOUND:
        more = [(_("Older matches"), f"#b{found[_FOUND - 1].number} {' '.join(words)}")]
        raise Unsure(_word_matches(call, words, found[:_FOUND]), more, lasting=True)
    return (words, found), ""


def _word_matches(call: Call, words: Sequence[str], found: Sequence[Entry]) -> Phrase:
    def matches(day: date, entries: Iterable[Entry]) -> Phrase:
        heading = italic({tongue: format_date(day, locale=tongue) for tongue in languages()})
        return lines(heading, *(word_record(call.scene, one, around=words[0]) for one in entries))

    return paragraphs(*starmap(matches, groupby(found, lambda entry: entry.at.date())))


_TEXT = free_text(_("TEXT"), _("What should it say?"), limits.COMMAND)
_WHOSE = Arg(_("[shared:|private:]"), _read_shared)
_SINCE = Arg(_("[DURATION|scene|all]"), _read_since)
_WORDS = Arg(_("WORDS"), _read_words)
_FORMAT = keyword(
    _("A page to read or print, Markdown, or JSON to move or verify the game?"), _FORMATS
)


@command(
    _.words("command", "note"),
    _("Keep a note: shared if written at the table, yours alone in private"),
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
    if shared:
        return Note(_("Noted, for everyone. See /notes."), fleeting=True)
    warning = None if call.personal or call.unseen else TYPED_IN_PUBLIC
    call.confide(Note(lines(_("Noted, for you alone. See /notes."), warning)))
    return NO_REPLY if call.personal else None


@command(
    _.words("command", "notes"),
    _("Read the shared notes, and in private your own too"),
    Access.MEMBER,
    when=ALWAYS,
)
def notes(call: Call) -> Note:
    kept = call.desk.story.newest(_NOTES + 1, [EntryKind.NOTE], public=not call.personal)
    if not kept:
        return Note(_("There are no notes yet. Write one with /note."))
    more = _("These are the newest. For older ones there is /search.") if kept[_NOTES:] else None
    return Note(paragraphs(*(word_record(call.scene, one) for one in kept[-_NOTES:]), more))


@command(
    _.words("command", "recap"),
    _("What has happened since you last posted, and what you owe"),
    Access.TABLE,
    _SINCE,
    when=ALWAYS,
    featured=True,
)
def recap(call: Call) -> Note | None:
    """It goes to them in private if it can. At the table it leaves out what is theirs alone."""
    scene, story = call.scene, call.desk.story
    public = not (call.personal or scene.people[call.member].reachable)
    last = story.newest(1, [EntryKind.POST], author=call.member)
    is_old = call[_SINCE] or (lambda entry: bool(last) and entry.number <= last[0].number)
    news = [one for one in story.newest(_RECAP_ENTRIES, public=public) if not is_old(one)]
    lengths = accumulate(len(one.text) for one in reversed(news))
    shown = news[-max(sum(length <= _RECAP_LENGTH for length in lengths), 1) :]
    heading = _("Since your last post") if last and not call[_SINCE] else _("The story so far")
    cut = len(shown) < len(news) or len(news) == _RECAP_ENTRIES
    told = [word_record(scene, one) for one in shown if not one.undone]
    owed = [one for one in owed_by(call.draft, call.member) if not (public and one.secret)]
    debts = word_owed(scene, owed)
    text = paragraphs(
        bold(heading),
        _("This is only the latest part. The whole story is in /export.") if cut else None,
        *(told or [_("Nothing has happened.")]),
        lines(bold(_("Waiting for you")), debts.text) if owed else _("Nobody is waiting for you."),
    )
    if public or call.personal:
        return Note(text, debts.buttons)
    call.confide(Note(text, debts.buttons))
    return None


@command(
    _.words("command", "search, find"),
    _("Search the whole story; in private, your whispers and notes too"),
    Access.TABLE,
    _WORDS,
    example=_("sheriff key"),
    when=ALWAYS,
    featured=True,
)
def search(call: Call) -> Note:
    words, found = call[_WORDS]
    if not found:
        return Note(_("Nothing in the story has those words. Try fewer, or the start of one."))
    return Note(_word_matches(call, words, found))


@command(
    _.words("command", "export"),
    _("Get the story as a page or as Markdown, or the game as JSON"),
    Access.TABLE,
    _FORMAT,
    when=ALWAYS,
)
def export(call: Call) -> None:
    call.desk.story.export(call[_FORMAT])
