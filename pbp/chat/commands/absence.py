"""Going away, coming back, and lending a character meanwhile."""

from datetime import timedelta

from pbp.chat.args.cast import OWN_FIRST, PERSON, known_people, read_person
from pbp.chat.command import Access, Arg, Call, Unsure, command
from pbp.chat.durations import duration, is_duration, read_duration
from pbp.chat.matching import find, similar
from pbp.game import absence
from pbp.game.absence import Absence
from pbp.game.characters import members, owned_by, players
from pbp.game.text import Phrase, Refusal, _

_OPEN_ENDED = "#open"


def _read_who(text: str, call: Call) -> tuple[int, str]:
    """Oneself, unless a director names or replies to someone else."""
    people = known_people(call)
    if is_duration(text) or not (find(text, people) or similar(text, people)):
        return (call.directs and call.invocation.quoted) or call.member, text
    member, rest = read_person(text, call)
    if member != call.member and not call.directs:
        raise Refusal(
            _("Only the director can speak for someone else. For yourself, leave the name out.")
        )
    if member not in members(call.draft):
        raise Refusal(_("{name} is not in the game.", name=call.scene.name(member)))
    return member, rest


def _read_span(text: str, call: Call) -> tuple[timedelta | None, str]:
    if text and text != _OPEN_ENDED:
        return read_duration(text, call)
    if text or call[_WHO] != call.member:
        return None, ""
    answers: list[tuple[Phrase, str]] = [
        *((duration(timedelta(days=days)), f"{days}d") for days in (2, 5, 7, 14)),
        (_("Until I am back"), _OPEN_ENDED),
    ]
    if call.directs and not call.invocation.text:
        others = (one for one in known_people(call) if one.value in players(call.draft))
        answers += [(_("{name} is away", name=one.label), one.handle) for one in others]
    raise Unsure(_("How long will you be away?"), answers, typed=True, missing=True)


_WHO = Arg(_("[PERSON]"), _read_who)
_SPAN = Arg(_("[DURATION]"), _read_span)


@command(
    _.words("command", "away"),
    _("Say that you will be away; a director can say it of anyone"),
    Access.MEMBER,
    _WHO,
    _SPAN,
    example=_("5d"),
    featured=True,
)
def away(call: Call) -> None:
    member, span = call[_WHO], call[_SPAN]
    current = call.draft.find(Absence, member)
    covered = member != call.member
    until = call.draft.now + span if span else current.until if current and covered else None
    gone = Absence(member, until, covered)
    if gone == current:
        raise Refusal(_("{name} is already away.", name=call.scene.name(member)))
    absence.go_away(call.draft, gone)


@command(
    _.words("command", "back"),
    _("End your absence, and take back any character that you lent"),
    Access.MEMBER,
    _WHO,
)
def back(call: Call) -> None:
    member = call[_WHO]
    lent = any(character.borrower for character in owned_by(call.draft, member))
    # Writing at all has already ended an absence that the director declared.
    if member != call.member and not absence.is_away(call.draft, member) and not lent:
        raise Refusal(_("{name} is not away.", name=call.scene.name(member)))
    absence.come_back(call.draft, member)


@command(
    _.words("command", "lend"),
    _("Lend your character to someone, until you send /back"),
    Access.MEMBER,
    OWN_FIRST,
    PERSON,
    example=_("Jane @bob"),
)
def lend(call: Call) -> None:
    character = call[OWN_FIRST]
    if character.owner is None or not (call.directs or character.owner == call.member):
        raise Refusal(_("Only a character's own player, or the director for them, can lend it."))
    if character.player == call[PERSON]:
        name = call.scene.name(character.player)
        raise Refusal(_("{player} already plays {name}.", player=name, name=character.name))
    absence.lend(call.draft, character, call[PERSON])
