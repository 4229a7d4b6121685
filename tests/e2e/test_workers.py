"""Several `pbp run` processes at once."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from tests.e2e.postgresql import PostgreSQL
from tests.e2e.program import LONG_PATIENCE, Program, by_webhook, eventually, free_port
from tests.e2e.tables import CHECK, DIE, Game, data_of, free_rolls, open_game, results, with_button
from tests.telegram.bot_api import BotApi

pytestmark = pytest.mark.slow

ROLLS = 30


@pytest.fixture(scope="module")
def server() -> Iterator[PostgreSQL]:
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="module")
def fleet(server: PostgreSQL, tmp_path_factory: pytest.TempPathFactory) -> Iterator[list[Program]]:
    with BotApi() as api, ExitStack() as stack:
        ports = [free_port() for _ in range(3)]
        yield [
            stack.enter_context(
                Program(
                    api,
                    tmp_path_factory.mktemp("worker"),
                    database_url=server.url,
                    settings=by_webhook(port, ports[0]),
                )
            )
            for port in ports
        ]


@pytest.fixture
def workers(fleet: list[Program]) -> Iterator[list[Program]]:
    """The leader first. They start at the same moment, the first time on an empty database."""
    for worker in fleet:
        if not worker.running:
            worker.launch()
    eventually(lambda: all(worker.health().get("database") for worker in fleet))
    fleet[0].api.world.balanced = [worker.port for worker in fleet]
    leader = leader_of(fleet)
    yield [leader, *(worker for worker in fleet if worker is not leader)]
    for worker in fleet:
        worker.expect_refusal("query is too old", "message is not modified")
        worker.check()


def leader_of(workers: Sequence[Program]) -> Program:
    eventually(lambda: any("telegram" in one.health().get("adapters", ()) for one in workers))
    (leader,) = (one for one in workers if one.health()["leader"])
    return leader


def counted(worker: Program, metric: str) -> float:
    lines = re.findall(rf"^{metric}{{.*}} (\S+)$", worker.request("/metrics").text, re.MULTILINE)
    return sum(map(float, lines))


def start_rolling(games: Sequence[Game]) -> None:
    """Returns with most of the rolls still to be taken or answered."""
    for number in range(ROLLS):
        for game in games:
            game.ana.say(game.table, f"/roll d1000 shot-{number}.")
    games[0].table.wait_for("shot-2.")


def assert_all_rolled_once_and_in_order(worker: Program, games: Sequence[Game]) -> None:
    """A message may be repeated, but a second roll would read differently."""
    for game in games:
        game.table.wait_for(f"shot-{ROLLS - 1}.", timeout=LONG_PATIENCE)
    worker.settle()
    for game in games:
        texts = dict.fromkeys(post.text for post in free_rolls(game.table))
        assert [int(re.findall(r"shot-(\d+)", text)[0]) for text in texts] == list(range(ROLLS))


def test_every_worker_takes_input_and_only_the_leader_delivers(workers: list[Program]) -> None:
    games = [open_game(workers[0]) for _ in range(2)]
    inputs = [counted(worker, "pbp_inputs_total") for worker in workers]
    sent = [counted(worker, "pbp_deliveries_total") for worker in workers]
    start_rolling(games)
    assert_all_rolled_once_and_in_order(workers[0], games)
    assert [len(free_rolls(game.table)) for game in games] == [ROLLS, ROLLS]
    for worker, taken, delivered in zip(workers, inputs, sent, strict=True):
        assert counted(worker, "pbp_inputs_total") > taken
        assert (counted(worker, "pbp_deliveries_total") > delivered) == (worker is workers[0])


def test_taps_that_reach_two_workers_at_once_roll_once(workers: list[Program]) -> None:
    game = open_game(workers[0])
    game.marta.say(game.table, CHECK)
    alert, other = with_button(game.ana.private, "Roll"), game.table.bot_messages[-1]
    with workers[0].api.world.changed:
        # From two chats, since one chat's updates are posted one by one.
        queries = [game.ana.tap(post, data_of(alert, "Roll")) for post in (alert, other)]
    assert sorted(game.ana.answer_to(query).alert for query in queries) == [False, True]
    game.table.wait_for(DIE)
    workers[0].settle()
    assert len(results(game.table)) == 1


@pytest.mark.parametrize("victim", [0, 1], ids=["the leader", "a follower"])
def test_a_kill_loses_nothing_and_keeps_each_chats_order(
    workers: list[Program], victim: int
) -> None:
    games = [open_game(workers[0]) for _ in range(2)]
    start_rolling(games)
    killed = workers.pop(victim)
    killed.kill()
    assert_all_rolled_once_and_in_order(leader_of(workers), games)


def test_a_crash_of_postgresql_loses_nothing_and_leaves_one_leader(
    workers: list[Program], server: PostgreSQL
) -> None:
    games = [open_game(workers[0]) for _ in range(2)]
    start_rolling(games)
    server.crash()
    assert workers[1].request("/healthz").status == 503
    eventually(lambda: not workers[0].health()["leader"])
    server.start()
    assert_all_rolled_once_and_in_order(leader_of(workers), games)


def test_a_leader_that_loses_only_its_lock_stops_delivering(workers: list[Program]) -> None:
    api, game = workers[0].api, open_game(workers[0])
    sends = len(api.calls("sendMessage"))
    api.fail("sendMessage", "hang", times=2)
    for number in range(ROLLS):
        game.ana.say(game.table, f"/roll d1000 shot-{number}.")
    api.wait_until_confirmed(LONG_PATIENCE)
    workers[0].query("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'")
    api.wait_for(lambda: len(api.calls("sendMessage")) == sends + 2, LONG_PATIENCE)
    api.release()
    assert_all_rolled_once_and_in_order(workers[0], [game])
    assert len(free_rolls(game.table)) == ROLLS + 1, "Only the send that was under way is repeated"


def test_workers_that_start_together_migrate_in_turn(
    server: PostgreSQL, tmp_path_factory: pytest.TempPathFactory
) -> None:
    with psycopg.connect(server.url, autocommit=True) as admin:
        admin.execute("CREATE DATABASE blank")
    url = server.url.rpartition("/")[0] + "/blank"
    with BotApi() as api, ExitStack() as stack:
        pair = [
            stack.enter_context(
                Program(api, tmp_path_factory.mktemp("new"), database_url=url, settings=settings)
            )
            for settings in (by_webhook(free_port()), by_webhook(free_port()))
        ]
        with psycopg.connect(url) as gate:
            # Until this is rolled back, nobody gets past the first table.
            gate.execute("CREATE TABLE alembic_version ()")
            for worker in pair:
                worker.launch()
            eventually(lambda: len(pair[0].query("SELECT 1 FROM pg_locks WHERE NOT granted")) == 2)
            gate.rollback()
        eventually(lambda: all(worker.health().get("database") for worker in pair))
        assert "this worker leads" in leader_of(pair).log


def test_a_second_process_on_one_sqlite_file_is_turned_away(
    own_program: Program, tmp_path_factory: pytest.TempPathFactory
) -> None:
    own_program.start()
    folder = tmp_path_factory.mktemp("second")
    with Program(own_program.api, folder, database_url=own_program.database_url) as second:
        second.launch()
        assert second.wait_for_exit() == 2
    assert second.log.startswith(f"pbp: Another pbp run is using {own_program.sqlite_file}.")
    assert len(own_program.api.calls("getMe")) == 1
    own_program.settle()


def test_a_second_poller_is_named_in_both_logs(own_program: Program, tmp_path: Path) -> None:
    own_program.start()
    (folder := tmp_path / "second").mkdir()
    with Program(own_program.api, folder) as second:
        second.start()
        for program in (own_program, second):
            program.expect_refusal("terminated by other getUpdates")
            program.wait_for_log("Another program is polling Telegram with this bot's token")
        assert second.stop() == 0
