"""Sheets: showing them, drawing them and improving them."""

from collections.abc import Iterator

from pbp.api import (
    Button,
    Card,
    Character,
    Choose,
    Phrase,
    Post,
    Scene,
    SheetChanged,
    Views,
    bold,
    dotted,
    grid,
    joined,
    lines,
    spaced,
)
from pbp.rules.deadlands.advancement import Advanced, BountyChanged
from pbp.rules.deadlands.creation import Assign, CardsDrawn, Drawn
from pbp.rules.deadlands.sheet import GRIT, SIZE, sheet_of
from pbp.rules.deadlands.skills import APTITUDES, SKILLS, TRAIT_OF, TRAITS
from pbp.rules.deadlands.views.chips import word_chips
from pbp.rules.deadlands.wording import _

views = Views()

_SUITS = str.maketrans("CDHS", "♣♦♥♠")


def word_sheet(character: Character) -> Phrase:
    sheet = sheet_of(character)

    def trait(id: str) -> Phrase:
        known = (one for one in APTITUDES if TRAIT_OF[one] == id and one in sheet.aptitudes)
        levels = joined(", ", (spaced(APTITUDES[one].name, sheet.aptitudes[one]) for one in known))
        return dotted(bold(spaced(TRAITS[id].name, str(sheet.trait(id)))), levels)

    derived = dotted(
        spaced(_("Pace"), sheet.pace),
        spaced(SIZE.name, sheet.size),
        spaced(_("Wind"), sheet.wind),
        spaced(GRIT.name, sheet.grit),
    )
    purse = dotted(
        _("Chips: {chips}", chips=word_chips(sheet.chips)),
        _("Bounty: {points}", points=sheet.bounty),
    )
    left = sheet.points - sheet.points_spent
    unspent = _.plural(
        "{count} aptitude point is unspent: use /character with the name and each level.",
        "{count} aptitude points are unspent: use /character with the name and each level.",
        left,
    )
    own = [purse, unspent if left > 0 else None] if not character.npc else []
    return lines(*map(trait, TRAITS), derived, *own)


def word_card(drawn: Drawn) -> Phrase:
    face = "🃏" if drawn.card.endswith("J") else drawn.card.translate(_SUITS)
    return f"{drawn.pool} ({face})"


@views.card(Assign)
def assign(question: Assign, scene: Scene) -> Card:
    traits, position = list(TRAITS.values()), len(question.placed)
    so_far = (
        spaced(term.name, str(card.pool))
        for term, card in zip(traits, question.placed, strict=False)
    )
    cards = (
        Button(word_card(one), Choose(f"put:{position}:{one.card}")) for one in question.offered()
    )
    set_now = bool(scene.happened(SheetChanged))
    back = [Button(_("‹ Back"), Choose(f"back:{position - 1}"))] if position else []
    return Card(
        bold(_("Traits for {name}", name=scene.character(question.character).name)),
        lines(
            joined(", ", so_far),
            _("Which card is for {trait}?", trait=bold(traits[position].name)),
            _(
                "Still to come: {traits}.",
                traits=joined(", ", (term.name for term in traits[position + 1 :])),
            )
            if traits[position + 1 :]
            else None,
            _("Two cards will be left over, but never a deuce or a joker."),
        ),
        [*grid(cards, 3), back],
        ending=_("The traits are set.") if set_now else None,
    )


@views.fact(CardsDrawn)
def drawn(fact: CardsDrawn, scene: Scene) -> Iterator[Post]:
    yield Post(
        _("{name} draws twelve cards.", name=fact.name), joined(", ", map(word_card, fact.cards))
    )


@views.fact(Advanced)
def advanced(fact: Advanced, scene: Scene) -> Iterator[Post]:
    headline = _(
        "{name} improves {skill} to {dice}.",
        name=fact.name,
        skill=SKILLS[fact.skill].name,
        dice=str(fact.pool),
    )
    yield Post(headline, _("Bounty spent: {cost}. Left: {left}.", cost=fact.cost, left=fact.left))


@views.fact(BountyChanged)
def bounty(fact: BountyChanged, scene: Scene) -> Iterator[Post]:
    yield Post(dotted(fact.name, _("Bounty: {points}", points=fact.bounty)))
