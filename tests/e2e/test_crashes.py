import pytest

from tests.e2e.program import Program
from tests.e2e.scenario import play_a_check_through_crashes
from tests.e2e.tables import CHECK, DIE, data_of, free_rolls, open_game, results, with_button

pytestmark = pytest.mark.slow


def test_a_check_survives_a_kill_between_every_two_steps(own_program: Program) -> None:
    play_a_check_through_crashes(own_program)


def test_updates_redelivered_after_a_crash_are_not_handled_again(own_program: Program) -> None:
    program, api = own_program, own_program.api
    program.start()
    game = open_game(program)
    game.marta.say(game.table, CHECK)
    alert = with_button(game.ana.private, "Roll")
    api.wait_until_confirmed()
    with api.world.changed:
        # The open poll hands these over, and no later one gets through to confirm them.
        api.fail("getUpdates", "drop", times=1000)
        game.ana.say(game.table, "/roll d6")
        query = game.ana.tap(alert, data_of(alert, "Roll"))
    game.ana.answer_to(query)
    program.wait_until_delivered()
    program.kill()
    assert len(api.unconfirmed) == 2

    api.release()
    program.start()
    program.settle()
    assert len(free_rolls(game.table)) == 1
    assert len(results(game.table)) == 1


def test_a_crash_while_sending_a_result_repeats_the_message_and_not_the_roll(
    own_program: Program,
) -> None:
    program, api = own_program, own_program.api
    program.start()
    game = open_game(program)
    game.marta.say(game.table, CHECK)
    program.settle()
    api.fail("sendMessage", "hang")
    game.ana.press("Roll", game.ana.private)
    api.wait_for(lambda: DIE in api.calls("sendMessage")[-1].params["text"])
    program.kill()
    api.release()
    game.table.wait_for(DIE)

    program.start()
    program.settle()
    first, again = results(game.table)
    assert first.text == again.text
