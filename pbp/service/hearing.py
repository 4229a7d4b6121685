"""Decides what a message is: a command, the answer to a question, or just talk."""

import re

import msgspec
from msgspec.structs import replace

from pbp.api.incoming import Said
from pbp.chat import catalog
from pbp.chat.command import Invocation
from pbp.chat.dispatch import Menu, lookup, resembling
from pbp.chat.help import slash
from pbp.chat.notes import Button, FromMenu, Invoke, Note
from pbp.chat.typed import clean, is_aside, split_command
from pbp.game import limits
from pbp.game.characters import members
from pbp.game.state import Status
from pbp.game.text import Phrase, _
from pbp.game.turns import posted
from pbp.service import mail, reach, telling
from pbp.service.cards import CLOSED
from pbp.service.dialogue import Asked, Dialogue, asked_in, close_menu, forget_typed
from pbp.service.sitting import Sitting, language_of, load, load_by_id, sittings_of
from pbp.service.visit import Visit
from pbp.service.work import Work
from pbp.store import games, inbox, menus
from pbp.store.address import Address
from pbp.store.menus import MenuRow
from pbp.store.outbox import Letter
from pbp.store.people import PersonRow

_LABEL = re.compile(r"^(#S?[0-9]+) ", re.MULTILINE)


def hear(work: Work, adapter: str, said: Said) -> None:
    place = Address(adapter, said.chat.id, said.chat.thread)
    game = None if said.chat.private else games.at(work.db, place)
    invocation = _invocation(work, said)
    if game is not None:
        reach.table_opened(work, game)
    for_us = invocation or said.chat.private or (said.quoted and said.quoted.ours)
    if not for_us and (game is None or game.system not in work.systems):
        return
    if said.sender is None:
        if invocation is not None and not (said.edited or said.forwarded):
            _ask_who(work, place, load(work, game) if game else None, said, invocation)
        return
    private_chat = said.chat.id if said.chat.private else None
    person, opened = reach.recognise(work, adapter, said.sender, private_chat)
    if said.chat.private:
        visit = Visit(work, person, person.address, current_game(work, person))
    else:
        visit = Visit(work, person, place, load(work, game) if game else None)
        if visit.sitting is not None:
            visit.sitting.seat(person)
    visit.message_id, visit.unseen = said.message_id, said.unseen
    visit.arrive()
    if invocation is not None:
        _command(visit, said, invocation)
    elif not (said.edited or said.forwarded):
        _talk(visit, said)
    if opened:
        reach.private_opened(work, visit.person)


def current_game(work: Work, person: PersonRow) -> Sitting | None:
    """The one they picked or last joined. Failing that, the newest that they still play in."""

    def fitness(sitting: Sitting) -> tuple[bool, bool, bool, int]:
        member, state = sitting.member_of(person.id), sitting.state
        going = state.game.status is not Status.ENDED
        return going, sitting.id == person.current_game, member in members(state), sitting.id

    picked = load_by_id(work, person.current_game)
    if picked is not None and fitness(picked)[0] and picked.has_present(person.id):
        return picked
    return max(sittings_of(work, person), key=fitness, default=None)


def _invocation(work: Work, said: Said) -> Invocation | None:
    """In a group, a command like none of ours is taken to be another bot's."""
    typed = split_command(said.text)
    if typed is None:
        return Invocation("setting") if said.file else None
    invocation, known = Invocation(*typed), catalog.commands(work.systems.values())
    ours = said.addressed or said.chat.private or lookup(invocation.command, known)
    return invocation if ours or resembling(invocation, known) else None


def _command(visit: Visit, said: Said, invocation: Invocation) -> None:
    work, origin = visit.work, f"correctable:{said.chat.id}:{said.message_id}"
    if said.forwarded:
        if not said.edited:
            _say(visit, _("I do not run forwarded commands. Type it yourself if you mean it."))
        return
    if said.edited:
        if not inbox.unmark(work.db, visit.here.adapter, origin):
            _say(visit, _("An edit does not run a command again. Send a new one."))
            return
        for menu in menus.of_person(work.db, visit.person.id):
            if asked_in(menu).origin == origin:
                close_menu(visit, menu, CLOSED)
    command = lookup(invocation.command, visit.commands)
    if forget_typed(visit) and command and command.id == "cancel" and not invocation.text:
        _say(visit, _("All right, I have dropped the question."))
        return
    invocation = _with_quote(work, visit.sitting, said, invocation)
    Dialogue(visit, tapped=False, so_far=Asked(origin=origin)).run(invocation, said.file)


def _with_quote(
    work: Work, sitting: Sitting | None, said: Said, invocation: Invocation
) -> Invocation:
    quoted = said.quoted
    if quoted and quoted.ours and (label := _LABEL.search(quoted.text)):
        return replace(invocation, quoted_label=label[1])
    if sitting is None or said.chat.private or quoted is None or quoted.sender is None:
        return invocation
    author, _opened = reach.recognise(work, sitting.row.adapter, quoted.sender)
    member = sitting.member_of(author.id) or sitting.seat(author)
    post = "" if split_command(quoted.text) else clean(quoted.text)[: limits.REASON]
    return replace(invocation, quote=post, quoted=member)


def _talk(visit: Visit, said: Said) -> None:
    """At the table only a reply to the question answers it, so narration is never mistaken."""
    open_menus = menus.of_person(visit.work.db, visit.person.id)
    for menu in (menu for menu in open_menus if menu.typed_in == said.chat.id):
        asked = asked_in(menu)
        replied = (
            said.quoted and said.quoted.ours and said.quoted.text.split() == asked.question.split()
        )
        if asked.typed is not None and said.text and (visit.private or replied):
            answer = clean(said.text).strip()
            if visit.private and visit.sitting and visit.sitting.id != menu.game:
                visit.turn_to(menu.game)
                visit.arrive()
            so_far = replace(asked, trail=(*asked.trail, answer[: limits.NAME]))
            Dialogue(visit, tapped=False, menu=menu, so_far=so_far).run(
                replace(asked.typed, text=f"{asked.typed.text} {answer}".strip())
            )
            return
    if not visit.private:
        _post(visit, said)
    else:
        hint = _("The story is told at the table. Here I take commands, and send your alerts.")
        buttons = [
            Button(_("What do I owe?"), Invoke("pending")),
            Button(_("Help"), Invoke("help")),
        ]
        mail.post(visit.work, visit.letter(Note(hint, [buttons]), headed=False))


def _post(visit: Visit, said: Said) -> None:
    """Narration ends its writer's turn. A command buried in it is offered, never run unasked."""
    sitting = visit.sitting
    if sitting is None or sitting.state.game.status is not Status.PLAYING:
        return
    if not is_aside(said.text):
        draft = sitting.draft(None)
        posted(draft, sitting.seat(visit.person))
        telling.commit(sitting, draft)
    buried = split_command(said.text.rpartition("\n")[2])
    if buried and (command := lookup(buried[0], visit.commands)):
        question = _("A command runs only at the start of a message.")
        label = _("Run {command}", command=slash(command))
        Dialogue(visit, tapped=False).ask(Menu(question, [(label, Invocation(*buried))]))


def _ask_who(
    work: Work, place: Address, sitting: Sitting | None, said: Said, invocation: Invocation
) -> None:
    """The command runs as whoever taps, with their own rights. Nobody anonymous holds a role."""
    asked = Asked(answers=(("", _with_quote(work, sitting, said, invocation)),))
    game, body = sitting.id if sitting else None, msgspec.json.encode(asked).decode()
    id = menus.add(work.db, MenuRow(0, None, game, None, None, body), work.now)
    question = _("That came from an anonymous admin, so I cannot tell whose it is.")
    note = Note(question, [[Button(_("It was me"), FromMenu(id, 0))]])
    message = replace(mail.compose(note, language_of(None, sitting)), reply_to=said.message_id)
    menus.show_on(work.db, id, mail.post_card(work, Letter(place, mail.pack(message)), "menu"))


def _say(visit: Visit, text: Phrase) -> None:
    mail.post(visit.work, visit.letter(Note(text), headed=False))
