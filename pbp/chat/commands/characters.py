"""Making, showing and passing on characters."""

from pbp.chat.args.basic import free_text, keyword, tidy_name
from pbp.chat.args.cast import CHARACTER, OWN_CHARACTER, PERSON, ensure_plays
from pbp.chat.args.sheets import SHEET
from pbp.chat.command import ALWAYS, Access, Call, command
from pbp.chat.notes import Note
from pbp.chat.views.characters import word_sheet
from pbp.game import characters, flows, limits, table
from pbp.game.characters import Character, Gender
from pbp.game.outfit import Outfitting
from pbp.game.text import Refusal, _

_NEW_NAME = free_text(_("; NAME"), _("What is the new name?"), limits.NOTE)
_GENDER = keyword(
    _("Which grammatical gender should I use for this character?"),
    {
        Gender.FEMININE: _.words("gender", "feminine, female, she, f"),
        Gender.MASCULINE: _.words("gender", "masculine, male, he, m"),
        Gender.NEUTRAL: _.words("gender", "neutral, they, n"),
    },
)


@command(
    _.words("command", "character"),
    _("Join the game with a character, or change yours"),
    Access.TABLE,
    SHEET,
    example=_("Calamity Jane spades 3 hearts 2 clubs 2 diamonds 1"),
    featured=True,
)
def character(call: Call) -> None:
    existing = characters.named(call.draft, call[SHEET].name)
    if existing and (existing.owner == call.member or call.directs):
        _rewrite(call, existing)
        return
    sheet = call.draft.rules.sheet(call.draft, call[SHEET].levels, None, npc=False)
    made = characters.make(call.draft, call[SHEET].name, sheet, owner=call.member)
    flows.start(call.draft, Outfitting(made.id))
    call.desk.pick_game(call.seat.game)


@command(
    _.words("command", "npc"),
    _("Make or change a non-player character"),
    Access.DIRECTOR,
    SHEET,
    example=_("Sheriff spades 2 diamonds 3"),
    featured=True,
)
def npc(call: Call) -> None:
    existing = characters.named(call.draft, call[SHEET].name)
    if existing and existing.npc:
        _rewrite(call, existing)
        return
    sheet = call.draft.rules.sheet(call.draft, call[SHEET].levels, None, npc=True)
    characters.make(call.draft, call[SHEET].name, sheet, owner=None, hidden=call.private)


def _rewrite(call: Call, existing: Character) -> None:
    sheet = call.draft.rules.sheet(call.draft, call[SHEET].levels, existing.sheet, existing.npc)
    if sheet == existing.sheet:
        raise Refusal(
            _(
                "{name} is already in the game like that. To change a skill, give its new level.",
                name=existing.name,
            )
        )
    characters.set_sheet(call.draft, existing, sheet)


@command(
    _.words("command", "sheet"),
    _("Show a character sheet"),
    Access.TABLE,
    OWN_CHARACTER,
    when=ALWAYS,
    featured=True,
)
def sheet(call: Call) -> Note | None:
    shown = call[OWN_CHARACTER]
    note = Note(word_sheet(call.scene, shown))
    if not shown.npc:
        return note
    if not call.directs:
        raise Refusal(_("Only the director can see a non-player character's sheet."))
    call.desk.confide(note)
    return None


@command(
    _.words("command", "rename"),
    _("Rename a character"),
    Access.MEMBER,
    CHARACTER,
    _NEW_NAME,
    example=_("Jane; Martha Canary"),
)
def rename(call: Call) -> None:
    ensure_plays(call, call[CHARACTER])
    characters.rename(call.draft, call[CHARACTER], tidy_name(call[_NEW_NAME]))


@command(
    _.words("command", "gender"),
    _("Choose a character's grammatical gender, for languages that mark it"),
    Access.MEMBER,
    OWN_CHARACTER,
    _GENDER,
)
def gender(call: Call) -> None:
    ensure_plays(call, call[OWN_CHARACTER])
    characters.set_gender(call.draft, call[OWN_CHARACTER], call[_GENDER])


@command(
    _.words("command", "give"),
    _("Hand a character over to another person"),
    Access.MEMBER,
    CHARACTER,
    PERSON,
    example=_("Jane @ana"),
)
def give(call: Call) -> None:
    ensure_plays(call, call[CHARACTER])
    characters.give(call.draft, call[CHARACTER], call[PERSON])


@command(
    _.words("command", "retire"), _("Take a character out of the game"), Access.MEMBER, CHARACTER
)
def retire(call: Call) -> None:
    ensure_plays(call, call[CHARACTER])
    table.retire(call.draft, call[CHARACTER])
