"""Finds the posts for a fact and the card for a document."""

from collections.abc import Sequence
from functools import cache

from pbp.chat.notes import Card, Place, Post, Privately
from pbp.chat.rule_system import RuleSystem
from pbp.chat.scene import Scene, Views
from pbp.chat.views import (
    characters,
    checks,
    clock,
    dice,
    games,
    options,
    outfit,
    results,
    story,
    waiting,
)
from pbp.game.flows import Prompt
from pbp.game.records import Document, Fact
from pbp.game.state import Status
from pbp.game.text import _
from pbp.game.undo import Undone

UNDONE = "↩️"
_MODULES = (characters, checks, clock, dice, games, options, outfit, results, story, waiting)


def posts_of(fact: Fact, scene: Scene) -> list[Post]:
    if isinstance(fact, Undone):
        return [_undone(fact, scene)]
    return list(_views(scene.system).posts[type(fact)](fact, scene))


def card_of(document: Document, scene: Scene) -> Card | None:
    """A game that has ended shows no cards."""
    cards = _views(scene.system).cards
    if scene.state.game.status is Status.ENDED:
        return None
    if isinstance(document, Prompt):
        return cards[type(document.question)](document.question, scene)
    return cards[type(document)](document, scene) if type(document) in cards else None


def first_post(facts: Sequence[Fact], scene: Scene) -> Post:
    """What a step is known by."""
    told = (post for fact in facts for post in posts_of(fact, scene))
    return next(told, Post(_("The last step")))


def is_secret(post: Post) -> bool:
    return isinstance(post.to, Privately) and post.to.secret


def _undone(undone: Undone, scene: Scene) -> Post:
    first = first_post(undone.facts, scene)
    audience = scene.directors(secret=True) if is_secret(first) else Place.TABLE
    return Post(_("Undone: “{step}”", step=first.headline), to=audience, icon=UNDONE)


@cache
def _views(system: RuleSystem) -> Views:
    merged = Views()
    for views in (*(module.views for module in _MODULES), *system.views):
        merged.posts.update(views.posts)
        merged.cards.update(views.cards)
    return merged
