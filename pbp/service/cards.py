"""Keeps the cards in every chat in step with the documents that they show."""

from collections import defaultdict
from collections.abc import Collection

from pbp.chat.language import translate
from pbp.chat.message import Message
from pbp.chat.notes import Card, Note
from pbp.chat.scene import Scene
from pbp.chat.showing import card_of
from pbp.game.flows import Prompt, addressees
from pbp.game.records import Document
from pbp.game.text import Phrase, _, joined, lines
from pbp.service import mail
from pbp.service.sitting import Sitting, sittings_of
from pbp.service.work import Work
from pbp.store import cards
from pbp.store.address import Address
from pbp.store.cards import CardRow
from pbp.store.outbox import Letter
from pbp.store.people import PersonRow

CLOSED = _("No longer open.")
_MOVED = _("This has moved to a newer message.")


def refresh(sitting: Sitting, before: Scene | None = None, only: Collection[str] = ()) -> None:
    """`before` is the game before the event being told, with that event's facts."""
    scene, documents = sitting.scene(), sitting.state.documents
    shown: defaultdict[str, list[CardRow]] = defaultdict(list)
    for row in cards.live(sitting.work.db, sitting.id):
        shown[row.key].append(row)
    # Prompts go last and in order, so that what needs an answer is the newest message.
    ordered = sorted(documents.values(), key=lambda one: (isinstance(one, Prompt), one.id))
    for key in only or dict.fromkeys([*shown, *(document.key for document in ordered)]):
        card = card_of(documents[key], scene) if key in documents else None
        if card is not None:
            _place(sitting, documents[key], card, shown[key])
        elif shown[key]:
            ending = _ending(key, before)
            for row in shown[key]:
                _close(sitting, row, ending)


def refresh_all(work: Work, person: PersonRow) -> None:
    """After a change to where or in which language a person reads."""
    for sitting in sittings_of(work, person):
        refresh(sitting)


def resend(sitting: Sitting, prompt: Prompt, member: int) -> None:
    """A fresh copy for one member, in place of any that they already have."""
    card = card_of(prompt, sitting.scene())
    address = sitting.seats[member].person.address
    if card is None or (prompt.secret and not address.chat):
        return
    address = address if address.chat else sitting.row.table
    for row in cards.live(sitting.work.db, sitting.id):
        if (row.key, row.address) == (prompt.key, address):
            _close(sitting, row, _MOVED)
    _open(sitting, prompt, card, address, guest=address not in _homes(sitting, prompt))


def _place(sitting: Sitting, document: Document, card: Card, rows: list[CardRow]) -> None:
    homes = _homes(sitting, document)
    for row in rows:
        welcome = row.address.reader is None or sitting.state.directs(
            sitting.member_of(row.address.reader)
        )
        if row.address in homes or (row.guest and welcome):
            title, message = _render(sitting, document, card, row.address, guest=row.guest)
            mail.edit(sitting.work, row, message, title=title, live=True)
        else:
            _close(sitting, row, _MOVED)
    for address in homes:
        if all(row.address != address for row in rows):
            _open(sitting, document, card, address)


def _homes(sitting: Sitting, document: Document) -> list[Address]:
    """A secret has no home until its reader opens a private chat."""
    if not isinstance(document, Prompt):
        return [sitting.row.table]
    private = [sitting.seats[one].person.address for one in addressees(sitting.state, document)]
    reached = [address for address in private if address.chat]
    falls_back = len(reached) < len(private) and not document.secret
    return [*reached, *([sitting.row.table] if falls_back else [])]


def _open(
    sitting: Sitting, document: Document, card: Card, address: Address, *, guest: bool = False
) -> None:
    title, message = _render(sitting, document, card, address, guest=guest)
    letter = Letter(address, mail.pack(message), sitting.id)
    mail.post_card(sitting.work, letter, document.key, title=title, live=True, guest=guest)


def _render(
    sitting: Sitting, document: Document, card: Card, address: Address, *, guest: bool
) -> tuple[str, Message]:
    language = sitting.language_at(address)
    prompt = document if isinstance(document, Prompt) else None
    title = mail.headed(card.title, sitting, address)
    note = Note(lines(title, card.body), card.buttons)
    if prompt and address.reader is None and not guest:
        scene = sitting.scene()
        unreached = [m for m in addressees(sitting.state, prompt) if not scene.people[m].reachable]
        call = _("{names}, this one is yours.", names=scene.mentions(unreached))
        note = Note(
            lines(note.text, call), [*card.buttons, *card.table_buttons, [mail.OPEN_PRIVATE]]
        )
    notifies = prompt is not None and not guest and (prompt.owed or address.reader is not None)
    message = mail.compose(note, language, sitting.id, prompt, silent=not notifies)
    return mail.pack(Message(translate(title, language))), message


def _ending(key: str, before: Scene | None) -> Phrase:
    if before is None or key not in before.state.documents:
        return CLOSED
    card = card_of(before.state.documents[key], before)
    return card.ending if card and card.ending else CLOSED


def _close(sitting: Sitting, row: CardRow, ending: Phrase) -> None:
    under = translate(joined("", ["\n", ending]), sitting.language_at(row.address))
    mail.edit(sitting.work, row, Message((*mail.unpack(row.title).runs, *under)))
