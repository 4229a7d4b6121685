"""Records what became of one attempt to deliver a letter."""

import logging
from typing import assert_never

from pbp.api.adapter import Delivered, Gone, Moved, Rejected, Unreachable
from pbp.chat.notes import Note
from pbp.game.text import _
from pbp.service import reach
from pbp.service.outputs import mail
from pbp.service.outputs.cards import refresh
from pbp.service.sitting import load_by_id
from pbp.service.work import Work
from pbp.store import cards, games, outbox
from pbp.store.outbox import Letter

log = logging.getLogger(__name__)


def record(
    work: Work,
    letter: Letter,
    delivery: Delivered | Moved | Unreachable | Gone | Rejected,
    *,
    last_part: bool,
) -> None:
    address = letter.address
    match delivery:
        case Delivered() if not last_part:
            outbox.count_part(work.db, letter.id)
        case Delivered(message_id):
            outbox.remove(work.db, letter.id)
            if letter.held and (game := games.at(work.db, address)):
                games.set_reachable(work.db, game.id, True)
            if letter.card is not None and not letter.edit:
                cards.set_message_id(work.db, letter.card, message_id)
        case Moved(new_id):
            reach.renumbered(work, address.lane, new_id)
        case Unreachable() if address.reader is not None:
            reach.private_closed(work, address.lane)
        case Unreachable(reason):
            log.info("cannot write in %s chat %s: %s", address.adapter, address.chat, reason)
            reach.table_closed(work, address)
        case Gone():
            outbox.remove(work.db, letter.id)
            _replace_card(work, letter)
        case Rejected(reason):
            log.warning("%s rejected message %d: %s", address.adapter, letter.id, reason)
            outbox.fail(work.db, letter.id, reason, work.now)
            _excuse_card(work, letter)
        case _:
            assert_never(delivery)


def _replace_card(work: Work, letter: Letter) -> None:
    """Someone deleted the message. If it is still needed, it is sent again."""
    card = cards.by_id(work.db, letter.card) if letter.card else None
    if card is not None and card.live:
        cards.remove(work.db, card.id)
        if sitting := load_by_id(work, card.game):
            refresh(sitting, only=[card.key])


def _excuse_card(work: Work, letter: Letter) -> None:
    """Otherwise the game would wait for someone who never heard of it."""
    card = cards.by_id(work.db, letter.card) if letter.card and not letter.edit else None
    if card is not None and card.live and (sitting := load_by_id(work, card.game)):
        note = Note(_("I could not send something here. See /pending."))
        message = mail.compose(note, sitting.language_at(card.address), silent=False)
        mail.post(work, Letter(card.address, mail.pack(message)))
