"""Writing the story: as a character, in a whisper, out of character, and in scenes."""

import re
from itertools import chain

from pbp.chat.args.basic import after_word, choose, free_text, tidy_name
from pbp.chat.args.cast import (
    ensure_plays,
    find_cast,
    known_people,
    read_character,
    read_characters,
)
from pbp.chat.args.options import MODIFIER, read_lasting
from pbp.chat.command import ALWAYS, PLAYING, Access, Arg, Call, Unsure, command
from pbp.chat.matching import first_word
from pbp.chat.narration import in_character, speaker_of
from pbp.chat.notes import NO_REPLY, Note
from pbp.chat.views.story import word_aside, word_speech
from pbp.game import limits
from pbp.game.characters import Character, reveal
from pbp.game.options import Option, Source
from pbp.game.scenes import begin_scene
from pbp.game.story import EntryKind
from pbp.game.text import Refusal, _, bold, lines, spaced
from pbp.game.turns import posted

_NAMED = re.compile(r"([^:;\n]{1,64})[:;](?!//)")
_DIRECTOR = _.words("who", "director, the director, gm")


def _read_speaker(text: str, call: Call) -> tuple[Character | str, str]:
    """A director may speak as someone who has no sheet."""
    named, found = _NAMED.match(text), find_cast(text, call)
    known = found is not None and len(found.head) > 2
    if call.directs and named and len(named[1].split()) <= 4 and not known:
        return tidy_name(named[1]), text[named.end() :]
    if call.directs and text and not known and not text.startswith("#"):
        word, rest = first_word(text)
        return tidy_name(word), rest
    character, rest = read_character(text, call)
    ensure_plays(call, character)
    return character, rest.lstrip(" :,")


def _read_hearers(text: str, call: Call) -> tuple[list[int], str]:
    """A character's player, a person, or the director."""
    draft, known = call.draft, known_people(call)
    if (rest := after_word(text, _DIRECTOR)) is not None:
        return list(draft.game.directors), rest.lstrip(" :,")
    if (found := find_cast(text, call)) and len(found.head) > 1:
        cast, rest = read_characters(text, call) if re.match(r"[^:]{1,80}:", text) else (None, "")
        if cast is None:
            character, rest = read_character(text, call)
            cast = [character]
        seats = ([one.player] if one.player else draft.game.directors for one in cast)
        return list(dict.fromkeys(chain.from_iterable(seats))), rest.lstrip(" :,")
    others = [one for one in known if one.value != call.member]
    member, rest = choose(text, others, _("Whisper to whom?"))
    return [member], rest.lstrip(" :,")


def _read_scene(text: str, call: Call) -> tuple[tuple[str, list[Option]], str]:
    title, *rest = text.split(";")
    if not title.strip():
        raise Unsure(_("What is the scene called?"), typed=True, missing=True)
    options = [
        read_lasting(one.strip(), Source.SITUATION, call) for one in rest if MODIFIER.search(one)
    ]
    title = ";".join([title, *(one for one in rest if one.strip() and not MODIFIER.search(one))])
    return (limits.within(" ".join(title.split()), limits.TITLE), options), ""


_TEXT = free_text(_("TEXT"), _("What should it say?"), limits.COMMAND)
_SPEAKER = Arg(_("NAME"), _read_speaker)
_HEARERS = Arg(_("WHO"), _read_hearers)
_SCENE = Arg(_("TITLE[; ±N NAME]…"), _read_scene)


def _post(call: Call, speaker: str, *, again: bool) -> None:
    text = in_character(call[_TEXT])
    if not text:
        raise Refusal(_("That is all out of character, so there is nothing to record. Use /ooc."))
    if call.desk.story.record(EntryKind.POST, text, speaker):
        call.desk.story.show(word_speech(speaker, text), recorded=True, again=again)
        posted(call.draft, call.member)


@command(
    _.words("command", "say"),
    _("Post in the story, even where I cannot see ordinary messages"),
    Access.MEMBER,
    _TEXT,
    example=_("Jane kicks the door open."),
    when=PLAYING,
)
def say(call: Call) -> Note:
    _post(call, speaker_of(call.draft, call.member, call[_TEXT]), again=False)
    return Note(_("Posted at the table."), fleeting=True) if call.private else NO_REPLY


@command(
    _.words("command", "as"),
    _("Post as one of your characters, or as the director, as anyone"),
    Access.MEMBER,
    _SPEAKER,
    _TEXT,
    example=_("Barkeep: We are closed."),
    when=PLAYING,
)
def speak_as(call: Call) -> Note:
    speaker = call[_SPEAKER]
    if isinstance(speaker, Character):
        reveal(call.draft, speaker)
    _post(call, speaker if isinstance(speaker, str) else speaker.name, again=True)
    return Note(_("Posted at the table."), fleeting=True) if call.private else NO_REPLY


@command(
    _.words("command", "ooc"),
    _("Say something out of character, which is not recorded"),
    Access.TABLE,
    _TEXT,
    when=ALWAYS,
)
def aside(call: Call) -> Note:
    call.desk.story.show(word_aside(call.scene.name(call.member), call[_TEXT]), recorded=False)
    return Note(_("Posted at the table."), fleeting=True) if call.private else NO_REPLY


@command(
    _.words("command", "whisper, w"),
    _("Tell someone something that nobody else reads"),
    Access.MEMBER,
    _HEARERS,
    _TEXT,
    example=_("Jane The sheriff is lying."),
    when=PLAYING,
    featured=True,
    secret=True,
)
def whisper(call: Call) -> Note:
    hearers, scene = [one for one in call[_HEARERS] if one != call.member], call.scene
    if not hearers:
        raise Refusal(_("That would be a whisper to yourself. For that there is /note."))
    speaker = "" if call.directs else speaker_of(call.draft, call.member, "")
    call.desk.story.record(EntryKind.WHISPER, call[_TEXT], speaker, [call.member, *hearers])
    heading = bold(_("{name} whispers to you:", name=speaker or scene.name(call.member)))
    for member in hearers:
        call.desk.story.whisper(member, lines(spaced("🤫", heading), call[_TEXT]))
    if away := [member for member in hearers if not scene.people[member].reachable]:
        return Note(
            _("It is waiting for {names} to open a private chat with me.", names=scene.names(away))
        )
    return Note(_("Whispered to {names}.", names=scene.names(hearers)), fleeting=True)


@command(
    _.words("command", "scene"),
    _("Begin a scene, with a title and its own situation"),
    Access.DIRECTOR,
    _SCENE,
    example=_("The mine; -1 Darkness"),
    when=PLAYING,
    featured=True,
)
def scene(call: Call) -> None:
    begin_scene(call.draft, *call[_SCENE])
