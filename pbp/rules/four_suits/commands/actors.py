"""Who is acting, and whether it is their turn."""

from pbp.api import Call, Character, Refusal
from pbp.api.provisional import played_by
from pbp.rules.four_suits.fight import Fight, due, is_busy, yet_to_act
from pbp.rules.four_suits.sheet import health_of
from pbp.rules.four_suits.wording import _


def likely_actors(call: Call) -> list[Character]:
    """The sender's own, or a director's non-player characters: those due to act, if any are."""
    own = played_by(call.draft, call.member)
    if call.directs:
        everyone = call.draft.all(Character)
        own += [one for one in everyone if one.player is None and (call.personal or not one.hidden)]
    able = [one for one in own if health_of(one).can_act]
    return [one for one in due(call.draft) if one in able] or able or own


def ensure_due(call: Call, character: Character) -> None:
    """The director may give anyone an extra action, but nobody has two under way."""
    draft, fight = call.draft, call.draft.find(Fight)
    if fight is None or character.id not in fight.order:
        return
    if is_busy(draft, character):
        raise Refusal(
            _(
                "{name}'s action is waiting for its roll. See /pending, or /cancel it.",
                name=character.name,
            )
        )
    if call.directs:
        return
    if character.id in fight.acted:
        raise Refusal(
            _(
                "{name} has already acted this round. See /pending for who has not.",
                name=character.name,
            )
        )
    if fight.fixed and (waiting := yet_to_act(draft)) and waiting[0] != character:
        raise Refusal(_("This fight has a fixed order, and {name} is next.", name=waiting[0].name))
