"""Takes away what someone could read, once they are removed or no longer direct."""

from pbp.game.events import Event
from pbp.game.state import State
from pbp.game.table import MemberLeft
from pbp.service.sitting import Sitting
from pbp.store import outbox, page_messages, people


def revoke(sitting: Sitting, before: State, event: Event) -> None:
    db, directors = sitting.work.db, sitting.state.game.directors
    for fact in event.facts:
        if isinstance(fact, MemberLeft) and fact.removed_by is not None:
            shut_out(sitting, fact.member)
    if before.documents and before.game.directors != directors:
        outbox.revoke(db, sitting.id, [sitting.seats[member].person.id for member in directors])
        for former in set(before.game.directors) - set(directors):
            for account in sitting.seats[former].person.accounts:
                page_messages.remove(db, sitting.id, account.private_chat or "")


def shut_out(sitting: Sitting, member: int) -> bool:
    """Takes away their page. False if they read the table in a chat, which only it can stop."""
    person, entrance = sitting.seats[member].person, sitting.work.entrance
    if person.on(sitting.row.adapter) and not (
        entrance and entrance.adapter == sitting.row.adapter
    ):
        return False
    people.set_seat(sitting.work.db, sitting.id, member, person.id, present=False)
    sitting.work.changed.add(sitting.id)
    return True
