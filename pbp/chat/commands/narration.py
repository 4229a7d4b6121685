"""Writing the story: as a character, in a whisper, out of character, and in scenes."""

import re

from pbp.chat.args.basic import free_text
from pbp.chat.args.options import MODIFIER, read_lasting
from pbp.chat.args.voices import HEARERS, SPEAKER
from pbp.chat.command import ALWAYS, PLAYING, Access, Arg, Call, Unsure, command
from pbp.chat.narration import in_character, speaker_of, unlabelled
from pbp.chat.notes import NO_REPLY, Note
from pbp.chat.views.story import word_aside, word_speech
from pbp.game import limits
from pbp.game.characters import Character, reveal
from pbp.game.options import Option, Source
from pbp.game.scenes import begin_scene
from pbp.game.story import EntryKind
from pbp.game.text import Refusal, _, bold, lines, spaced
from pbp.game.turns import posted

_UNMARKED_OPTION = re.compile(r"(?<=[^\s;]) +(?=[+−-][0-9] +\w)")


def _read_scene(text: str, call: Call) -> tuple[tuple[str, list[Option]], str]:
    title, *rest = _UNMARKED_OPTION.sub(";", text).split(";")
    if not title.strip():
        raise Unsure(_("What is the scene called?"), typed=True, missing=True)
    options = [
        read_lasting(one.strip(), Source.SITUATION, call) for one in rest if MODIFIER.search(one)
    ]
    title = ";".join([title, *(one for one in rest if one.strip() and not MODIFIER.search(one))])
    return (limits.within(" ".join(title.split()), limits.TITLE), options), ""


_TEXT = free_text(_("TEXT"), _("What should it say?"), limits.COMMAND)
_SCENE = Arg(_("TITLE[; ±N NAME]…"), _read_scene)


def _post(call: Call, speaker: str, *, again: bool) -> None:
    text = unlabelled(in_character(call[_TEXT]), speaker)
    if not text and call.desk.story.retract():
        return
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
    _post(call, speaker_of(call.draft, call.member, call[_TEXT], call.desk.story), again=False)
    return Note(_("Posted at the table."), fleeting=True) if call.private else NO_REPLY


@command(
    _.words("command", "as"),
    _("Post as one of your characters, or as the director, as anyone"),
    Access.MEMBER,
    SPEAKER,
    _TEXT,
    example=_("Barkeep: We are closed."),
    when=PLAYING,
)
def speak_as(call: Call) -> Note:
    speaker = call[SPEAKER]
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
    HEARERS,
    _TEXT,
    example=_("Jane The sheriff is lying."),
    when=PLAYING,
    featured=True,
    secret=True,
)
def whisper(call: Call) -> Note:
    hearers, scene = [one for one in call[HEARERS] if one != call.member], call.scene
    if not hearers:
        raise Refusal(_("That would be a whisper to yourself. For that there is /note."))
    speaker = "" if call.directs else speaker_of(call.draft, call.member, "", call.desk.story)
    call.desk.story.record(EntryKind.WHISPER, call[_TEXT], speaker, [call.member, *hearers])
    heading = bold(_("{name} whispers to you:", name=speaker or scene.name(call.member)))
    for member in hearers:
        call.desk.story.whisper(member, lines(spaced("🤫", heading), call[_TEXT]))
    if away := [member for member in hearers if not scene.people[member].reachable]:
        return Note(
            _("It is waiting for {names} to open a private chat with me.", names=scene.names(away))
        )
    whispered = _("Whispered to {names}.", names=scene.names(hearers))
    return NO_REPLY if call.on_a_page else Note(whispered, fleeting=True)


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
