"""Making a character from cards or an archetype, and improving one."""

from pbp.api import (
    PLAYING,
    Access,
    Arg,
    Call,
    Character,
    Phrase,
    Refusal,
    Term,
    Unsure,
    command,
    start_flow,
)
from pbp.api.provisional import (
    OWN_FIRST,
    asking,
    choose,
    ensure_plays,
    free_text,
    gain,
    join,
    keyword,
    of_term,
    set_sheet,
    tidy_name,
)
from pbp.rules.deadlands import advancement
from pbp.rules.deadlands.creation import (
    ARCHETYPES,
    Assign,
    Assigning,
    archetype,
    gear_of,
    trained,
    undealt_sheet,
)
from pbp.rules.deadlands.setting import setting_of
from pbp.rules.deadlands.sheet import current, knack, sheet_of, skill_term
from pbp.rules.deadlands.skills import SKILLS, TRAITS
from pbp.rules.deadlands.wording import _

_LONGEST_NAME = 200
_ARCHETYPES = [of_term(term) for term in ARCHETYPES]
_NAME = free_text(_("NAME"), _("What is the character's name?"), _LONGEST_NAME)
_WAY = keyword(
    _("Which?"),
    {"level": _.words("advance", "level, dice"), "die": _.words("advance", "die, type")},
)


def _read_archetype(text: str, call: Call) -> tuple[Term, str]:
    return choose(text, _ARCHETYPES, _("Which archetype?"))


def _read_improvement(text: str, call: Call) -> tuple[tuple[str, str], str]:
    """A skill and the way to improve it. The buttons say what each would give and cost."""
    sheet = sheet_of(call[OWN_FIRST])

    def offers(ids: list[str]) -> list[tuple[Phrase, str]]:
        return [
            (
                _(
                    "{skill} {dice}, for {cost}",
                    skill=skill_term(sheet, id).name,
                    dice=str(knack(step.sheet, id).pool),
                    cost=step.cost,
                ),
                f"{id} {way}",
            )
            for id in ids
            for way, step in advancement.steps(sheet, id).items()
            if len(ids) == 1 or step.cost <= sheet.bounty
        ]

    if not text and not sheet.bounty:
        raise Refusal(_("There are no bounty points to spend. Chips can be cashed with /cash."))
    if not text:
        question = _("Bounty: {points}. What should improve?", points=sheet.bounty)
        raise Unsure(question, offers([*sheet.aptitudes, *TRAITS]), typed=True, missing=True)
    own = [skill_term(sheet, id) for id in (*SKILLS, *sheet.specialities)]
    skill, rest = choose(text, list(map(of_term, own)), _("Which?"))
    ways = advancement.steps(sheet, skill.id)
    if any(letter.isdigit() for letter in rest) or (not rest.strip() and len(ways) > 1):
        raise Unsure(_("Which?"), offers([skill.id]))
    try:
        way, rest = _WAY.read(rest.strip(), call) if rest.strip() else (next(iter(ways), ""), "")
    except Unsure as unsure:
        raise unsure.after(f"{skill.id} ") from None
    if way not in ways:
        raise Refusal(_("{skill} cannot be improved that way.", skill=skill.name))
    return (skill.id, way), rest


def _read_model(text: str, call: Call) -> tuple[Term, str]:
    ensure_plays(call, character := call[OWN_FIRST])
    if any(one.character == character.id for _prompt, one in asking(call.draft, Assign)):
        raise Refusal(_("First give each trait a card. The aptitudes come after that."))
    if (left := sheet_of(character).points_left) <= 0:
        raise Refusal(_("{name} has no aptitude points left. See /advance.", name=character.name))
    question = _(
        "Points to spend: {points}. I can spend them as one of these would, and add its weapon "
        "if there is none. /character changes any level later.",
        points=left,
    )
    return choose(text, _ARCHETYPES, question)


_MODEL = Arg(_("ARCHETYPE"), _read_model)
_ARCHETYPE = Arg(_("ARCHETYPE"), _read_archetype)
_IMPROVEMENT = Arg(_("SKILL [level|die]"), _read_improvement)


@command(
    _.words("command", "archetype"),
    _("Join the game with a ready-made character"),
    Access.TABLE,
    _ARCHETYPE,
    _NAME,
    example=_("gunslinger Calamity Jane"),
    featured=True,
)
def ready_made(call: Call) -> None:
    id = call[_ARCHETYPE].id
    character = join(call, tidy_name(call[_NAME]), archetype(id), outfit=False)
    _equip(call, character, id)


def _equip(call: Call, character: Character, archetype_id: str) -> None:
    known = (perk for _term, perk in call.draft.rules.catalogue(call.draft))
    if gear := [perk for perk in known if perk.known in gear_of(archetype_id)]:
        gain(call.draft, current(call.draft, character), gear)


@command(
    _.words("command", "deal"),
    _("Join the game with a character drawn from twelve cards"),
    Access.TABLE,
    _NAME,
    example=_("Calamity Jane"),
    when=PLAYING,
    featured=True,
)
def deal(call: Call) -> None:
    character = join(call, tidy_name(call[_NAME]), undealt_sheet())
    start_flow(call.draft, Assigning(character.id))


@command(
    _.words("command", "train"),
    _("Spend a new character's aptitude points as an archetype would"),
    Access.MEMBER,
    OWN_FIRST,
    _MODEL,
    example=_("gunslinger"),
)
def train(call: Call) -> None:
    character = call[OWN_FIRST]
    set_sheet(call.draft, character, trained(sheet_of(character), call[_MODEL].id))
    if not any(map(character.has, setting_of(call.draft).weapons)):
        _equip(call, character, call[_MODEL].id)


@command(
    _.words("command", "advance"),
    _("Spend bounty points on a trait or an aptitude"),
    Access.MEMBER,
    OWN_FIRST,
    _IMPROVEMENT,
    example=_("deftness die"),
)
def advance(call: Call) -> None:
    ensure_plays(call, call[OWN_FIRST])
    advancement.advance(call.draft, call[OWN_FIRST], *call[_IMPROVEMENT])
