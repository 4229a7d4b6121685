"""`pbp run` with Discord misconfigured, alone or beside Telegram."""

import pytest

from tests.discord.party import Party
from tests.e2e.program import Program
from tests.telegram.bot_api import BotApi

pytestmark = pytest.mark.slow


@pytest.fixture
def telegram():
    with BotApi() as api:
        yield api


@pytest.fixture
def without_the_extra(tmp_path):
    """Settings under which Python finds no discord.py."""
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['discord'] = None\n")
    return {"PYTHONPATH": str(tmp_path)}


def assert_telegram_answers(telegram):
    ana = telegram.user("Ana")
    ana.start()
    assert ana.private.wait_for("/newgame")


def test_a_missing_extra_says_what_to_install(own_program, without_the_extra):
    own_program.settings |= without_the_extra
    own_program.launch()
    assert own_program.wait_for_exit() == 2
    (line,) = own_program.log.splitlines()
    assert 'pip install ".[discord]"' in line


def test_a_missing_extra_does_not_stop_telegram(api, telegram, tmp_path, without_the_extra):
    with Program(telegram, tmp_path, settings=api.settings | without_the_extra) as program:
        program.start()
        assert_telegram_answers(telegram)
        assert "That platform is off" in program.log
        assert ".[discord]" in program.log


def test_a_refused_token_does_not_stop_telegram(api, telegram, tmp_path):
    api.world.token = "reset.since.then"
    with Program(telegram, tmp_path, settings=api.settings) as program:
        program.start()
        program.wait_for_log("Discord refused PBP_DISCORD_TOKEN")
        assert_telegram_answers(telegram)
        assert program.stop() == 0


def test_when_every_token_is_refused_each_is_named_and_the_exit_is_2(own_program, telegram):
    own_program.api.world.token = "reset.since.then"
    own_program.settings |= telegram.settings | {"PBP_TELEGRAM_TOKEN": "424242:Revoked-by-now"}
    own_program.expect_refusal("Unauthorized")
    own_program.launch()
    assert own_program.wait_for_exit() == 2
    assert len(own_program.log.splitlines()) == 2
    assert "PBP_DISCORD_TOKEN" in own_program.log
    assert "PBP_TELEGRAM_TOKEN" in own_program.log


def test_messages_wait_while_discord_is_off_and_telegram_goes_on(api, own_program, telegram):
    own_program.start()
    party = Party(own_program)
    party.play("marta> /newgame Tombstone\nana> /character Jane\nmarta> /check Jane spades")
    api.world.token = "reset.since.then"
    own_program.expect_refusal("Unauthorized")
    party["ana"].press("Roll", party["ana"].private)
    own_program.wait_for_log("trying again")
    assert own_program.stop() == 0

    with Program(telegram, own_program.folder, settings=api.settings) as both:
        both.start()
        both.wait_for_log("That platform is off")
        assert_telegram_answers(telegram)
        assert both.stop() == 0
    assert not party.table.having("🎲")

    api.world.token = api.token
    own_program.start()
    own_program.settle()
    assert len(party.table.having("🎲")) == 1
