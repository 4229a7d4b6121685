"""The fake's own rules, where no adapter test would notice them going slack."""

import pytest

from tests.telegram.bot_api import ApiError, BotApi, User
from tests.telegram.fake.limits import FloodControl, Json, checked_text


def test_privacy_mode_passes_a_bare_command_only_if_the_bot_spoke_last(
    api: BotApi, ana: User
) -> None:
    group = api.group("Tombstone", ana)
    group.add_bot()
    group.room.bot_spoke_last = True
    for text in ("/one", "prose", "/atención", "/no@other_bot"):
        ana.say(group, text)
    group.another_bot_speaks()
    for text in ("/no", "/two@pbp_test_bot"):
        ana.say(group, text)
    passed = [update["message"]["text"] for update in api.unconfirmed[2:]]
    assert passed == ["/one", "/two@pbp_test_bot"]


@pytest.mark.parametrize(
    ("sends", "wait"),
    [
        ([(7, 0.0), (7, 0.5)], 1),
        ([(-7, float(second)) for second in range(21)], 40),
        ([(chat, 0.0) for chat in range(31)], 1),
    ],
)
def test_flood_control_refuses_the_first_send_over_a_limit(
    sends: list[tuple[int, float]], wait: int
) -> None:
    flood = FloodControl()
    for send in sends[:-1]:
        flood.spend(*send)
    with pytest.raises(ApiError, match=f"retry after {wait}$"):
        flood.spend(*sends[-1])


@pytest.mark.parametrize("span", [{"offset": 1, "length": 2}, {"offset": 2, "length": 2}])
def test_an_entity_must_cover_whole_characters_of_the_text(span: Json) -> None:
    with pytest.raises(ApiError, match="can't parse entities"):
        checked_text({"text": "🎲x", "entities": [{"type": "bold"} | span]})
