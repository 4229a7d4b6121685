"""Standing orders: answers given ahead to the small questions of a fight."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbp.api import Character, Draft, Fact, update_sheet
from pbp.rules.deadlands.sheet import sheet_of

ASK, NEVER = "ask", "never"

ORDERS = {
    "attitude": ("neutral", "violent", "ultra-violent", "safe", "ultra-safe"),
    "vamoose": (NEVER, "always", ASK),
    "shift": ("deadliest", "limbs", NEVER, ASK),
    "wounds": ("serious", "light", "heavy", "critical", "maimed", NEVER),
    "chips": (ASK, "white", "any"),
    "rolls": (NEVER, "white", "any", ASK),
    "sleeve": ("attacked", "friend", "first", NEVER, ASK),
    "joker": ("first", "attacked", "friend", NEVER, ASK),
    "fallen": ("group", "any", ASK),
}
"""The values of each. The first is the one that a character starts with."""
_OF_AN_EXTRA = {"wounds": NEVER, "fallen": "any"}


class OrderGiven(Fact, frozen=True, tag="deadlands.order-given/1"):
    names: tuple[str, ...]
    order: str
    value: str
    secret: bool


def order_of(character: Character, order: str) -> str:
    usual = _OF_AN_EXTRA.get(order) if character.npc else None
    return sheet_of(character).orders.get(order) or usual or ORDERS[order][0]


def give_order(draft: Draft, characters: Sequence[Character], order: str, value: str) -> None:
    for character in characters:
        sheet = sheet_of(character)
        update_sheet(draft, character, replace(sheet, orders={**sheet.orders, order: value}))
    names = tuple(character.name for character in characters)
    draft.tell(OrderGiven(names, order, value, any(one.npc for one in characters)))
