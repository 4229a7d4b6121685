"""Commits a draft as an event, and tells everyone who should hear of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from pbp.chat.message import Message, Run
from pbp.chat.notes import Note, Place, Post, Privately
from pbp.chat.runs import translate
from pbp.chat.showing import UNDONE, posts_of
from pbp.game.draft import TALLY, Draft
from pbp.game.events import Event
from pbp.game.flows import Prompt, advance
from pbp.game.state import State
from pbp.game.table import MemberLeft
from pbp.game.text import Phrase, Style, _, bold, joined, lines, spaced
from pbp.game.undo import Undone
from pbp.service.outputs import mail
from pbp.service.outputs.cards import refresh
from pbp.service.sitting import Sitting
from pbp.service.story import record_told
from pbp.service.timers import timing
from pbp.store import cards, games, outbox, page_messages, people, story
from pbp.store.address import Address
from pbp.store.outbox import Letter


def commit(
    sitting: Sitting, draft: Draft, here: Address | None = None, *, on_a_page: bool = False
) -> list[Post]:
    """Runs the flows first, so any refusal comes before anything is written.

    `here` is the private chat that the step was taken in, if it was.
    """
    advance(draft)
    event = draft.close()
    if event is None:
        return []
    games.append(sitting.work.db, sitting.id, event)
    sitting.work.script = draft.dice.script
    before, sitting.state = sitting.state, State(sitting.system, draft.documents)
    scene = sitting.scene(facts=event.facts)
    posts = [post for fact in event.facts for post in posts_of(fact, scene)]
    if on_a_page:
        directors = scene.directors(secret=True)
        posts = [replace(post, to=directors) if post.backstage else post for post in posts]
    sitting.work.changed.add(sitting.id)
    told = list(_notifying_once(_merged([post for post in posts if post.sent])))
    for post in told:
        for letter in _letters(sitting, post, here or sitting.row.table):
            if post.result and letter.address.chat:
                mail.post_card(sitting.work, letter, _result_key(event.number))
            else:
                mail.post(sitting.work, letter)
        if (post.result or post.heading) and (
            post.to is Place.TABLE or (post.to is Place.HERE and not here)
        ):
            _share(sitting, post)
    if told:
        record_told(
            sitting, event, [(post, _text(post)) for post in told], private=here is not None
        )
    for undone in scene.happened(Undone):
        _mark_undone(sitting, undone.event)
        story.mark_undone(sitting.work.db, sitting.id, undone.event)
    for left in scene.happened(MemberLeft):
        if left.removed_by is not None:
            shut_out(sitting, left.member)
    if before.documents and before.game.directors != sitting.state.game.directors:
        seated = [sitting.seats[member].person.id for member in sitting.state.game.directors]
        outbox.revoke(sitting.work.db, sitting.id, seated)
        for former in set(before.game.directors) - set(sitting.state.game.directors):
            for account in sitting.seats[former].person.accounts:
                page_messages.remove(sitting.work.db, sitting.id, account.private_chat or "")
    refresh(sitting, sitting.scene(before, event.facts), only=_toggled(event))
    timing.synchronise(sitting)
    return [post for post in posts if _may_read(post, draft.actor)]


def _may_read(post: Post, member: int | None) -> bool:
    return not isinstance(post.to, Privately) or member in post.to.members


def _notifying_once(posts: Sequence[Post]) -> Iterator[Post]:
    for position, post in enumerate(posts):
        repeated = any(earlier.notify and earlier.to == post.to for earlier in posts[:position])
        yield replace(post, notify=False) if repeated else post


def _toggled(event: Event) -> list[str]:
    """The prompts whose toggles are all that changed, so that no other card needs a look."""
    changed = {key: document for key, document in event.changes.items() if key != TALLY}
    only_prompts = all(isinstance(document, Prompt) for document in changed.values())
    return list(changed) if only_prompts and not event.facts else []


def _merged(posts: Sequence[Post]) -> list[Post]:
    """Neighbours with the same readers make one message. A result always starts its own."""
    merged: list[Post] = []
    for post in posts:
        last = merged[-1] if merged else None
        apart = (
            post.result
            or post.heading
            or (last and (last.heading or (last.result and not post.follows)))
        )
        if last and last.to == post.to and not (apart or last.buttons):
            details = lines(last.details, _text(post))
            notify = last.notify or post.notify
            merged[-1] = replace(last, details=details, buttons=post.buttons, notify=notify)
        else:
            merged.append(post)
    return merged


def _text(post: Post) -> Phrase:
    return lines(spaced(post.icon, post.headline), post.details)


def _letters(sitting: Sitting, post: Post, here: Address) -> Iterator[Letter]:
    def message_for(address: Address) -> Message:
        note = Note(mail.headed(_text(post), sitting, address), post.buttons)
        message = mail.compose(
            note, sitting.language_at(address), sitting.id, silent=not post.notify
        )
        return msgspec.structs.replace(message, in_view=True)

    if isinstance(post.to, Privately):
        at_table = None if post.to.secret else Note(_text(post), post.buttons)
        reached = [one for one in post.to.members if sitting.seats[one].person.private_chat]
        for member in (post.to.as_directors and reached) or post.to.members:
            message = message_for(sitting.seats[member].person.address)
            letter = mail.private_letter(sitting, member, message, at_table=at_table)
            yield letter._replace(for_director=post.to.as_directors)
    else:
        address = here if post.to is Place.HERE else sitting.row.table
        yield Letter(address, mail.pack(message_for(address)), sitting.id)


def _share(sitting: Sitting, post: Post) -> None:
    """With the second chat, where it has no buttons and is never edited."""
    if second := sitting.row.second:
        message = mail.compose(
            Note(_text(post)), sitting.state.game.language, silent=not post.notify
        )
        mail.post(sitting.work, Letter(second, mail.pack(message), sitting.id))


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


def _result_key(event: int) -> str:
    return f"result:{event}"


def _mark_undone(sitting: Sitting, event: int) -> None:
    for row in cards.closed(sitting.work.db, sitting.id, _result_key(event)):
        mark = joined("", ["\n", spaced(UNDONE, bold(_("Undone")))])
        struck = Run(mail.unpack(row.body).text, Style.STRUCK)
        mail.edit(
            sitting.work, row, Message((struck, *translate(mark, sitting.language_at(row.address))))
        )
