"""Options that last: abilities, items and the situation."""

from pbp.chat.args.basic import after_word, choose, is_word
from pbp.chat.args.cast import CHARACTER, CHARACTERS
from pbp.chat.args.options import has_modifier, read_known, read_lasting
from pbp.chat.command import Access, Arg, Call, Unsure, command
from pbp.chat.matching import Candidate
from pbp.chat.views.options import word_option
from pbp.game import characters, options
from pbp.game.options import Option, Source
from pbp.game.text import Phrase, Refusal, _
from pbp.game.words import spellings

_END = _.words("situation", "end, clear, off")


def _perk(source: Source) -> Arg[Option]:
    def read(text: str, call: Call) -> tuple[Option, str]:
        text = text.strip(";: \n")
        return read_known(text, call, source) or read_lasting(text, source, call), ""

    return Arg(_("; NAME [+N] [SKILL]"), read)


def _candidates(known: tuple[Option, ...]) -> list[Candidate[Option]]:
    return [Candidate(one, one.name, f"#{one.key}", tuple(spellings(one.name))) for one in known]


def _read_held(text: str, call: Call) -> tuple[Option, str]:
    holder = call[CHARACTER]
    if not holder.perks:
        raise Refusal(_("{name} has no abilities or items.", name=holder.name))
    if holder.npc and not call.private and not text.strip("; "):
        raise Unsure(_("Which one?"), typed=True)
    return choose(text.lstrip(";: "), _candidates(holder.perks), _("Which one?"))


def _read_situation(text: str, call: Call) -> tuple[Option | tuple[Option, ...], str]:
    """An option to set, or the ones to end."""
    current = options.situation(call.draft)
    if not text:
        question = _("What affects everyone's checks? Type it like “-1 Darkness”.")
        answers: list[tuple[Phrase, str]] = [
            (_("End: {option}", option=word_option(call.scene, one)), f"end #{one.key}")
            for one in current
        ]
        raise Unsure(question, answers, typed=True, missing=True, columns=1)
    if (named := after_word(text, _END)) is None or has_modifier(text):
        return read_lasting(text, Source.SITUATION, call), ""
    if not current:
        raise Refusal(_("No situation is set. Set one like this: /situation -1 Darkness"))
    if is_word(text, _END):
        return current, ""
    try:
        ended, rest = choose(named, _candidates(current), _("Which one?"))
    except Unsure as unsure:
        raise unsure.after("end ") from None
    return (ended,), rest


_ABILITY, _ITEM = _perk(Source.ABILITY), _perk(Source.ITEM)
_HELD = Arg(_("; NAME"), _read_held)
_SITUATION = Arg(_("±N NAME [SKILL]|end [NAME]"), _read_situation)


@command(
    _.words("command", "ability"),
    _("Give characters an ability"),
    Access.DIRECTOR,
    CHARACTERS,
    _ABILITY,
    example=_("Jane; Eagle eye +1 notice"),
    featured=True,
)
def ability(call: Call) -> None:
    for character in call[CHARACTERS]:
        characters.gain(call.draft, character, [call[_ABILITY]])


@command(
    _.words("command", "item"),
    _("Give characters an item"),
    Access.DIRECTOR,
    CHARACTERS,
    _ITEM,
    example=_("Jane; Lucky hat +1"),
    featured=True,
)
def item(call: Call) -> None:
    for character in call[CHARACTERS]:
        characters.gain(call.draft, character, [call[_ITEM]])


@command(
    _.words("command", "drop"),
    _("Take an ability or an item away"),
    Access.DIRECTOR,
    CHARACTER,
    _HELD,
    example=_("Jane; Lucky hat"),
)
def drop(call: Call) -> None:
    characters.lose(call.draft, call[CHARACTER], call[_HELD])


@command(
    _.words("command", "situation"),
    _("Set an option for everyone's checks, until you end it"),
    Access.DIRECTOR,
    _SITUATION,
    example=_("-1 Darkness"),
)
def situation(call: Call) -> None:
    match call[_SITUATION]:
        case Option() as option:
            options.set_situation(call.draft, option)
        case ended:
            options.clear_situation(call.draft, ended)
