"""Arguments that name characters or people."""

from collections.abc import Sequence
from dataclasses import replace

from pbp.chat.args.basic import after_word, choose, only, unknown
from pbp.chat.command import Arg, Call, Unsure
from pbp.chat.matching import Candidate, find
from pbp.game.characters import Character, owned_by
from pbp.game.text import Refusal, _

ALL = _.words("who", "all, everyone, everybody")
AND = _.words("list", "and")


def handle(character: Character) -> str:
    return f"#c{character.id}"


def read_character(text: str, call: Call) -> tuple[Character, str]:
    known = _candidates(call)
    skills = (name for term in call.draft.rules.skills(call.draft) for name in term.names)
    if found := find(text, known, reserved=skills):
        narrowed = _mentionable(found.candidates, call) or found.candidates
        return only(replace(found, candidates=narrowed)), found.rest
    shown = _mentionable(known, call)
    if not shown:
        raise Refusal(_("There are no characters yet. Make one with /character or /npc."))
    raise unknown(text, shown, _("Which character?"))


def read_characters(text: str, call: Call) -> tuple[list[Character], str]:
    """A list with commas, or `all` for every player's character."""
    known = _candidates(call)
    party = [one.value for one in known if one.value.owner is not None]
    if (after := after_word(text, ALL)) is not None and not find(text, known, prefixes=False):
        if not party:
            raise Refusal(_("No player has a character yet. They join with /character."))
        return party, after
    cast: dict[int, Character] = {}
    remaining: str | None = text
    while remaining is not None:
        try:
            character, rest = read_character(remaining, call)
        except Unsure as unsure:
            if unsure.missing and not cast and len(party) > 1:
                unsure.answers = [(_("Everyone"), f"all {text}"), *unsure.answers]
            raise unsure.after(text[: len(text) - len(remaining)]) from None
        cast[character.id] = character
        remaining = _next_in_list(rest, known)
    return list(cast.values()), rest


def _next_in_list(rest: str, known: Sequence[Candidate[Character]]) -> str | None:
    if rest.lstrip().startswith(","):
        listed = rest.lstrip(", ")
        return after_word(listed, AND) or listed
    after = after_word(rest, AND)
    return after if after and find(after, known) else None


def read_own(text: str, call: Call) -> tuple[Character, str]:
    """A character, which need not be named by a player who has only one."""
    if not text:
        own = owned_by(call.draft, call.invocation.quoted) or owned_by(call.draft, call.member)
        if len(own) == 1:
            return own[0], ""
    return read_character(text, call)


def quoted_characters(text: str, call: Call) -> tuple[list[Character], str] | None:
    """The character whose player's post the command replied to, unless the text names one."""
    owned = owned_by(call.draft, call.invocation.quoted)
    named = find(text, _candidates(call)) or after_word(text, ALL) is not None
    if not owned or named:
        return None
    if len(owned) > 1:
        answers = [(character.name, f"{handle(character)} {text}") for character in owned]
        raise Unsure(_("Which character?"), answers, missing=not text)
    return owned, text


def ensure_plays(call: Call, character: Character) -> None:
    if not call.directs and character.owner != call.member:
        raise Refusal(
            _(
                "{name} is not your character. Ask their player or the director.",
                name=character.name,
            )
        )


def _candidates(call: Call) -> list[Candidate[Character]]:
    everyone = sorted(call.draft.all(Character), key=lambda character: character.npc)
    return [
        Candidate(one, one.name, handle(one), (one.name,), _known_as(call, one.owner))
        for one in everyone
        if call.directs or not one.hidden
    ]


def _mentionable(known: Sequence[Candidate[Character]], call: Call) -> list[Candidate[Character]]:
    """Buttons at the table must not give away a character that it has not met."""
    return [one for one in known if call.private or not one.value.hidden]


def _known_as(call: Call, member: int | None) -> tuple[str, ...]:
    if member is None:
        return ()
    person = call.scene.people[member]
    return (person.name, *([f"@{person.username}"] if person.username else []))


def _read_person(text: str, call: Call) -> tuple[int, str]:
    if not text and call.invocation.quoted is not None:
        return call.invocation.quoted, ""
    known = []
    for member, person in call.scene.people.items():
        plays = [character.name for character in owned_by(call.draft, member)]
        shown = f"{person.name} ({plays[0]})" if plays else person.name
        if person.present:
            known.append(Candidate(member, shown, f"#m{member}", _known_as(call, member), plays))
    question = _("Who? If they are not listed, send the command as a reply to a post of theirs.")
    return choose(text.lstrip(";, "), known, question)


_WHO = _("WHO")
CHARACTER = Arg(_WHO, read_character)
CHARACTERS = Arg(_WHO, read_characters)
OWN_CHARACTER = Arg(_("[WHO]"), read_own)
PERSON = Arg(_("PERSON"), _read_person)
