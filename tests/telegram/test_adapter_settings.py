from urllib.parse import quote

import pytest

from pbp.api import BadSetting, Chat
from pbp_adapters.telegram import TelegramAdapter
from pbp_adapters.telegram.settings import API_URL, RATE_LIMIT, TOKEN, read_settings
from tests.telegram import bot_api


def configured(values: dict[str, str]) -> TelegramAdapter:
    adapter = TelegramAdapter.configure({TOKEN: "123:abc"} | values)
    assert adapter is not None
    return adapter


@pytest.mark.parametrize("values", [{}, {TOKEN: ""}, {TOKEN: ' "" '}, {RATE_LIMIT: "maybe"}])
def test_without_a_token_there_is_no_adapter(values: dict[str, str]) -> None:
    assert TelegramAdapter.configure(values) is None


@pytest.mark.parametrize("token", ["123:abc", " 123:abc\r\n", '"123:abc"', "' 123:abc '"])
def test_spaces_and_quotes_around_a_token_are_dropped(token: str) -> None:
    assert configured({TOKEN: token}).secrets()[-1] == "123:abc"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((TOKEN, token) for token in ["hunter2", "1:a b", "1:a/b", "1:a?b", "77:", ":zz", "1:ñ"]),
        *((API_URL, url) for url in ["localhost:81", "ftp://x", "http:///x", "http://x:port"]),
        *((API_URL, url) for url in ["http://[", "http://a b", "http://x/?q"]),
        (RATE_LIMIT, "maybe"),
    ],
)
def test_a_bad_setting_is_named_and_never_repeated(name: str, value: str) -> None:
    with pytest.raises(BadSetting, match=name) as refusal:
        configured({name: value})
    assert value not in str(refusal.value)


def test_a_trailing_slash_on_the_address_is_dropped() -> None:
    settings = read_settings({TOKEN: "123:abc", API_URL: "http://127.0.0.1:81/tg/"})
    assert settings is not None
    assert settings.api_url == "http://127.0.0.1:81/tg"
    assert "123:abc" not in repr(settings)


def test_only_a_group_has_a_limit_per_minute() -> None:
    def limits(chat: Chat) -> set[tuple[int, float]]:
        return {(pace.count, pace.seconds) for pace in configured({}).pace(chat)}

    assert limits(Chat("7", private=True)) == {(1, 1), (30, 1)}
    assert limits(Chat("-7")) == {(1, 1), (30, 1), (20, 60)}


def test_topics_share_their_groups_budgets_and_groups_share_only_the_overall_one() -> None:
    pace = configured({}).pace
    assert pace(Chat("-7", "3")) == pace(Chat("-7"))
    assert [shared.count for shared in set(pace(Chat("-7"))) & set(pace(Chat("-8")))] == [30]


def test_the_rate_limit_can_be_turned_off_in_any_case() -> None:
    assert not configured({RATE_LIMIT: "OFF"}).pace(Chat("-7"))


def test_the_token_is_a_secret_in_every_spelling() -> None:
    token = bot_api.TOKEN
    secrets = configured({TOKEN: token}).secrets()
    assert {token, quote(token), token.replace(":", "%3a"), token.split(":")[1]} <= set(secrets)


def test_half_of_a_short_token_is_too_common_to_blank_out() -> None:
    assert "abc" not in configured({}).secrets()
