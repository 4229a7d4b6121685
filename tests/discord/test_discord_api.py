"""The stand-in refuses what Discord's reference forbids."""

import httpx
import pytest

from tests.discord.fake.limits import ApiError, check_commands


def buttons(*ids, label="Go"):
    return {"type": 1, "components": [{"type": 2, "custom_id": id, "label": label} for id in ids]}


@pytest.fixture
def send(api, channel):
    headers = {"Authorization": f"Bot {api.token}"}
    with httpx.Client(headers=headers, trust_env=False) as client:
        url = f"{api.world.url}/api/v10/channels/{channel.id}/messages"
        yield lambda **body: client.post(url, json=body)


@pytest.mark.parametrize(
    ("most", "too_much"),
    [
        ({"content": "x" * 2000}, {"content": "x" * 2001}),
        ({"content": "x"}, {"content": " "}),
        ({"components": [buttons(*"abcde")]}, {"components": [buttons(*"abcdef")]}),
        ({"components": [*map(buttons, "abcde")]}, {"components": [*map(buttons, "abcdef")]}),
        ({"components": [buttons("a", "b")]}, {"components": [buttons("a", "a")]}),
        ({"components": [buttons("a" * 100)]}, {"components": [buttons("a" * 101)]}),
        (
            {"components": [buttons("a", label="x" * 80)]},
            {"components": [buttons("a", label="x" * 81)]},
        ),
    ],
)
def test_a_message_just_past_a_limit_is_refused(send, most, too_much):
    assert (send(**most).status_code, send(**too_much).status_code) == (200, 400)


def test_everyone_is_pinged_unless_that_is_ruled_out(send, channel):
    send(content="@everyone")
    send(content="@everyone", allowed_mentions={"parse": []})
    assert [post.pings for post in channel.posts] == [{"everyone"}, set()]


@pytest.mark.parametrize("names", [[f"c{n}" for n in range(101)], ["a", "a"], ["A"], ["a b"]])
def test_too_many_commands_or_a_bad_name_is_refused(names):
    with pytest.raises(ApiError):
        check_commands([{"name": name, "description": "x"} for name in names])
