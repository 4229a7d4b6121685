"""Draws one person's page of a game: the story, the replies that they got, and the live cards."""

import re
from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from pbp.api.lobby import Shown, View
from pbp.chat.command import Access
from pbp.chat.language import plain
from pbp.chat.message import Message, Run
from pbp.chat.notes import Button, Invoke, Note
from pbp.chat.runs import translate
from pbp.chat.scene import Scene
from pbp.chat.showing import card_of
from pbp.chat.views.characters import word_sheet
from pbp.chat.views.clock import word_clock
from pbp.chat.views.games import word_hashes
from pbp.chat.views.options import word_trust
from pbp.chat.views.story import word_body, word_byline
from pbp.game.characters import Character, played_by
from pbp.game.checks.check import Check
from pbp.game.clock import Clock
from pbp.game.flows import Prompt, addressees
from pbp.game.state import Game
from pbp.game.story import Entry
from pbp.game.text import _, lines, paragraphs
from pbp.service.inputs.dialogue import asked_in
from pbp.service.outputs import mail
from pbp.service.outputs.cards import message_of
from pbp.service.pages.buttons import usable
from pbp.service.sitting import Sitting
from pbp.service.story import filter_for
from pbp.store import menus, page_messages, story
from pbp.store.address import Address

SPENT = Message(())
"""What is kept of a menu that has been answered."""
REPLIES = 20
_PAGE, _WITH_BUTTONS = 60, 6


def view_for(sitting: Sitting, member: int, page: Address, before: int | None) -> View:
    person = sitting.seats[member].person
    page = page._replace(reader=person.id)
    linked = sorted(one.adapter for one in person.accounts if one.adapter != page.adapter)
    state, language, scene = sitting.state, sitting.language_at(page), sitting.scene()
    entries = story.newest(sitting.work.db, filter_for(sitting, member), _PAGE + 1, before=before)
    earlier, entries = entries[-_PAGE].number if entries[_PAGE:] else None, entries[-_PAGE:]
    fresh = entries[-_WITH_BUTTONS:] if before is None else []
    told = [_told(sitting, one, member, language, with_buttons=one in fresh) for one in entries]
    since = entries[0].at if earlier else None
    replies = list(_replies(sitting, member, page, since)) if before is None else []
    owed = (prompt for prompt in state.all(Prompt) if prompt.owed and not prompt.secret)
    others = {one for prompt in owed for one in addressees(state, prompt)} - {member}
    return View(
        sitting.row.name,
        language,
        state.game.language,
        state.directs(member),
        bool(played_by(state, member)),
        sorted([*told, *replies], key=lambda one: one.at or scene.now),
        earlier,
        list(_cards(sitting, member, page)),
        [scene.people[one].name for one in sorted(others)],
        [
            (plain(one.summary, language), f"/{one.id}")
            for one in sitting.system.commands
            if one.featured and one.access is Access.TABLE
        ],
        linked,
        person.alerts if person.alerts in linked else None,
    )


def _told(
    sitting: Sitting, entry: Entry, member: int, language: str, *, with_buttons: bool
) -> Shown:
    names = {number: seat.person.name for number, seat in sitting.seats.items()}
    buttons = [
        Button(label, Invoke(name, text)) for label, name, text in entry.offers * with_buttons
    ]
    message = mail.compose(Note(word_body(entry, names), [buttons]), language, sitting.id)
    byline = plain(word_byline(entry, names) or "", language)
    flags = (entry.author == member, bool(entry.readers), entry.undone)
    return Shown(
        f"e{entry.number}",
        entry.kind.value,
        usable(message, sitting, member),
        entry.at,
        byline,
        *flags,
    )


def _replies(
    sitting: Sitting, member: int, page: Address, since: datetime | None
) -> Iterator[Shown]:
    rows = page_messages.newest(sitting.work.db, page.adapter, page.chat, sitting.id, REPLIES)
    if sitting.row.adapter == page.adapter:
        rows += page_messages.newest(
            sitting.work.db, page.adapter, sitting.row.table.chat, sitting.id, _PAGE
        )
    kept = [(row, mail.unpack(row.body)) for row in rows if since is None or row.at >= since]
    asked = {
        asked_in(menu).question
        for menu in menus.of_person(sitting.work.db, sitting.seats[member].person.id)
        if menu.typed_in == page.chat and menu.game == sitting.id
    }
    open_now = [row for row, one in kept if one.wants_reply and one.text in asked][-1:]
    for row, message in kept:
        if row in open_now:
            yield Shown(f"r{row.id}", "reply", _question(message), row.at, private=True)
        elif message != SPENT and not message.wants_reply:
            shown = usable(message, sitting, member)
            yield Shown(f"r{row.id}", "reply", shown, row.at, private=row.chat == page.chat)


def _question(message: Message) -> Message:
    """Without its last line, which tells a chat how to cancel. A page has a button for that."""
    *runs, last = message.runs
    return replace(message, runs=(*runs, replace(last, text=last.text.rpartition("\n")[0])))


def _about(scene: Scene, language: str) -> tuple[Run, ...]:
    """The game's card without its instructions, which are for a chat."""
    game, card = scene.state.game, card_of(scene.state.game, scene)
    assert card is not None
    names = scene.names(game.directors)
    directs = _.plural("{names} directs.", "{names} direct.", len(game.directors), names=names)
    facts = lines(card.title, directs, word_clock(scene.state.get(Clock)), word_trust(game))
    return translate(paragraphs(facts, word_hashes(game)), language)


def _cards(sitting: Sitting, member: int, page: Address) -> Iterator[Shown]:
    state, language = sitting.state, sitting.language_at(page)
    mine = [one for one in state.all(Prompt) if member in addressees(state, one)]
    asked = {getattr(one.question, "check", None) for one in mine}
    public = [one for one in state.documents.values() if not isinstance(one, Prompt)]
    for document in (*sorted(public, key=lambda one: (one.id, one.key)), *mine):
        repeated = isinstance(document, Check) and document.id in asked
        if not repeated and (message := message_of(sitting, document, page)):
            kind = "tracker"
            if isinstance(document, Game):
                kind, message = "about", replace(message, runs=_about(sitting.scene(), language))
            if isinstance(document, Prompt):
                kind = "owed" if document.owed else "offer"
            else:
                message = usable(message, sitting, member)
            yield Shown(re.sub(r"\W", "-", document.key), kind, message)
    cast = state.all(Character) if state.directs(member) else played_by(state, member)
    for character in cast:
        sheet = mail.compose(Note(word_sheet(sitting.scene(), character)), language)
        yield Shown(f"sheet-{character.id}", "sheet", sheet)
