"""One `pbp run` with two platforms, of which one is in trouble."""

import pytest

from tests.e2e.tables import free_rolls
from tests.matrix.people import PASSWORD, wait_for
from tests.matrix.relay import Relay
from tests.matrix.table import Table

pytestmark = pytest.mark.slow


def telegram_answers(program):
    bo = program.api.user("Bo")
    bo.say(bo.private, "/roll 2d6")
    return wait_for(lambda: free_rolls(bo.private))


@pytest.mark.parametrize("token", ["half", "424242:Revoked-and-refused-by-now"])
def test_matrix_is_served_while_telegram_is_misconfigured(program, synapse, token):
    program.settings["PBP_TELEGRAM_TOKEN"] = token
    program.expect_refusal("Unauthorized")
    program.start()
    program.wait_for_log("That platform is off")
    matrix = Table(program, synapse)
    matrix.seat("Ana", private=False).say("!roll 2d6")
    assert "2d6" in matrix.read(" = ").text
    assert program.log.count("PBP_TELEGRAM_TOKEN") == 1


def test_matrixs_messages_wait_out_an_outage_and_a_bad_password_while_telegram_goes_on(
    program, synapse
):
    with Relay(synapse.port) as relay:
        program.settings["PBP_MATRIX_HOMESERVER"] = relay.url
        program.start()
        matrix = Table(program, synapse)
        ana = matrix.seat("Ana", private=False)
        with relay.losing_requests(b"/send/"):
            ana.user.say(matrix.room, "!roll 2d6")
            program.wait_for_log("trying again")
            assert telegram_answers(program)
            program.kill()

        program.settings["PBP_MATRIX_PASSWORD"] = "not the password"
        program.launch()
        program.wait_for_log("refused PBP_MATRIX_USER and PBP_MATRIX_PASSWORD")
        assert telegram_answers(program)
        assert program.stop() == 0
        assert not matrix.posts(" = ")

        program.settings["PBP_MATRIX_PASSWORD"] = PASSWORD
        program.start()
        ana.say("Anyone?")
        assert len(matrix.posts("2d6 = ")) == 1


def test_with_every_platform_refused_each_is_named_and_the_exit_is_2(program):
    program.settings["PBP_TELEGRAM_TOKEN"] = "424242:Revoked-and-refused-by-now"
    program.settings["PBP_MATRIX_PASSWORD"] = "not the password"
    program.expect_refusal("Unauthorized")
    program.launch()
    assert program.wait_for_exit() == 2
    assert "PBP_TELEGRAM_TOKEN" in program.log
    assert "PBP_MATRIX_PASSWORD" in program.log
