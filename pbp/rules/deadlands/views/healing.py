"""What days of rest came to: a line for each character, however many rolls it took."""

import dataclasses
from collections.abc import Iterator, Sequence

from pbp.api import Phrase, Post, Scene, Views, bold, dotted, joined, spaced
from pbp.rules.deadlands.anatomy import LEVEL_NAMES
from pbp.rules.deadlands.body.healing import HealingRolled
from pbp.rules.deadlands.views.phrases import told, word_level
from pbp.rules.deadlands.views.rolls import word_throw
from pbp.rules.deadlands.wording import _

views = Views()


def _word_area(scene: Scene, rolls: Sequence[HealingRolled]) -> Phrase:
    first, last = rolls[0], rolls[-1]
    change = _("(no better)")
    if last.level_after != first.level_before:
        change = _("(was: {level})", level=LEVEL_NAMES[first.level_before])
    return spaced(word_level(scene.state, last.area, last.level_after, lost=last.lost_limb), change)


def _word_rolls(rolls: Sequence[HealingRolled]) -> Phrase:
    if len(rolls) == 1:
        roll = rolls[0].roll
        return _("Vigor {dice} against {number}", dice=word_throw(roll), number=roll.target)
    made = sum(one.roll.succeeded for one in rolls)
    return _("Vigor rolls passed: {made} of {all}", made=made, all=len(rolls))


@views.fact(HealingRolled)
def healed(fact: HealingRolled, scene: Scene) -> Iterator[Post]:
    """The last roll tells them all. How a non-player character mends is the Marshal's business."""
    rolls = scene.happened(HealingRolled)
    rolls = rolls if any(one is fact for one in rolls) else [fact]
    if fact is not rolls[-1]:
        return
    for who in sorted({one.who for one in rolls}, key=lambda who: (who.npc, who.id)):
        own = [one for one in rolls if one.who == who]
        areas = dict.fromkeys(one.area for one in own)
        outcomes = (_word_area(scene, [one for one in own if one.area == area]) for area in areas)
        line = dotted(bold(who.name), joined(", ", outcomes), _word_rolls(own))
        post = told(scene, who, line, "🩹")
        yield dataclasses.replace(post, to=scene.directors(secret=True)) if who.npc else post
