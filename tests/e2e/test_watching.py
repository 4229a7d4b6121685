"""What an operator watches and limits: health, metrics, logs, who starts games, and floods."""

import json
import resource
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.e2e.program import Program, eventually, free_port
from tests.e2e.tables import Game, free_rolls, having, open_game
from tests.telegram.bot_api import BotApi, Raw

pytestmark = pytest.mark.slow

METRICS_TOKEN = "only-for-the-scraper"
BEARER = {"Authorization": f"Bearer {METRICS_TOKEN}"}


@pytest.fixture(scope="module")
def shared_program(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Program]:
    settings = {
        "PBP_HTTP_PORT": str(free_port()),
        "PBP_METRICS_TOKEN": METRICS_TOKEN,
        "PBP_LOG_FORMAT": "json",
        "PBP_PERSON_RATE_LIMIT": "3",
    }
    folder = tmp_path_factory.mktemp("watched")
    with BotApi() as api, Program(api, folder, settings=settings) as program:
        program.start()
        yield program


def metric(program: Program, name: str, **labels: str) -> float:
    families = text_string_to_metric_families(program.request("/metrics", headers=BEARER).text)
    samples = [sample for family in families for sample in family.samples]
    return sum(one.value for one in samples if (one.name, one.labels) == (name, labels))


def test_health_follows_the_database(program: Program) -> None:
    health = program.health()
    assert (health["database"], health["leader"]) == (True, True)
    assert sorted(health["adapters"]) == ["telegram", "web"]
    with closing(sqlite3.connect(program.sqlite_file)) as other:
        other.execute("BEGIN IMMEDIATE")
        status, text = program.request("/healthz")
    assert (status, json.loads(text)["database"]) == (503, False)
    eventually(lambda: program.request("/healthz").status == 200)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits another process's files")
def test_a_database_that_reads_but_cannot_write_is_not_healthy(own_program: Program) -> None:
    program = own_program
    program.settings["PBP_HTTP_PORT"] = str(free_port())
    program.start()
    game = open_game(program)
    program.limit_files(16_384)
    game.ana.say(game.table, "/roll d6")
    program.wait_for_log("database fault")
    assert program.request("/healthz").status == 503

    program.limit_files(resource.RLIM_INFINITY)
    program.settle()
    assert len(free_rolls(game.table)) == 1
    assert program.request("/healthz").status == 200


def test_metrics_count_inputs_deliveries_and_what_waits(program: Program, game: Game) -> None:
    def counts() -> tuple[float, float, float]:
        return (
            metric(program, "pbp_inputs_total", adapter="telegram", outcome="handled"),
            metric(program, "pbp_deliveries_total", adapter="telegram", outcome="Delivered"),
            metric(program, "pbp_outbox", status="queued"),
        )

    program.api.wait_until_confirmed()
    inputs, delivered, _queued = counts()
    program.api.fail("sendMessage", "hang")
    game.ana.say(game.table, "/roll d6")
    program.api.wait_until_confirmed()
    program.api.wait_for(lambda: program.api.calls("sendMessage")[-1].status is None)
    assert counts() == (inputs + 1, delivered, 1)
    program.api.release()
    program.wait_until_delivered()
    assert counts() == (inputs + 1, delivered + 1, 0)
    assert metric(program, "pbp_leader") == 1


def test_with_a_token_metrics_need_it_even_from_this_machine(program: Program) -> None:
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": METRICS_TOKEN}):
        assert program.request("/metrics", headers=headers) == (403, "")
    assert program.request("/metrics", headers=BEARER | {"X-Forwarded-For": "::1"}).status == 200


@pytest.mark.parametrize(("public_url", "status"), [("", 200), ("https://pbp.invalid", 403)])
def test_with_no_token_metrics_are_only_for_a_server_that_is_not_public(
    own_program: Program, public_url: str, status: int
) -> None:
    own_program.settings |= {"PBP_HTTP_PORT": str(free_port()), "PBP_PUBLIC_URL": public_url}
    own_program.start()
    assert own_program.request("/metrics").status == status
    assert own_program.request("/metrics", headers={"X-Forwarded-For": "::1"}).status == 403
    assert own_program.request("/healthz").status == 200


def test_json_logs_hold_no_token_and_no_narration(program: Program, game: Game) -> None:
    api, page = program.api, f"<h1>No route to /bot{program.api.token}/sendMessage</h1>"
    api.fail("sendMessage", Raw(502, page))
    api.fail("sendMessage", 400)
    program.expect_refusal("No route", "Bad Request")
    game.ana.say(game.table, "Jane buries the nugget.")
    game.ana.say(game.table, "/roll d6 digging for the nugget")
    program.wait_for_log("rejected message")

    # The web table's link is on standard output, for a person, and the log on standard error.
    logged = [line for line in program.log.splitlines() if not line.startswith("The web table")]
    lines = [json.loads(line) for line in logged]
    assert all(set(line) == {"time", "level", "logger", "message"} for line in lines)
    assert any("No route to /bot[token]/" in line["message"] for line in lines)
    for private in (api.token, METRICS_TOKEN, "nugget"):
        assert private not in program.log


def test_a_flooder_is_told_once_and_dropped_while_another_is_served(
    program: Program, game: Game
) -> None:
    with program.api.world.changed:
        for _ in range(60):
            game.ana.say(game.table, "/roll d6 flood")
        game.ana.say(game.table, "Jane catches her breath.")
        game.marta.say(game.table, "/roll d6 calm")
    game.table.wait_for("calm")

    served = len(free_rolls(game.table)) - 1
    assert 4 <= served <= 6, "Twice the limit at once, less the two commands that she joined with"
    assert len(having(game.table, "too fast")) == 1
    assert program.query("SELECT id FROM entries WHERE body LIKE '%catches her breath%'")
    throttled = metric(program, "pbp_inputs_total", adapter="telegram", outcome="throttled")
    assert throttled == 60 - served


def test_only_those_on_the_list_start_games_and_anyone_plays(own_program: Program) -> None:
    program, api = own_program, own_program.api
    marta, bo, ana = api.user("Marta"), api.user("Bo", username="Big_Bo"), api.user("Ana")
    cy = api.user("Cy", username="cy_gm")
    program.settings["PBP_GAME_STARTERS"] = f"telegram:{marta.id}, telegram:@big_bo telegram:cy_gm"
    program.start()
    tables = {who: api.group("Saloon", who, ana) for who in (marta, bo, cy, ana)}
    for who, table in tables.items():
        table.add_bot(admin=True)
        who.say(table, f"/newgame Game of {who.profile['first_name']}")
    ana.say(tables[marta], "/character Jane spades 3 hearts 2 clubs 2 diamonds 1")

    assert f"telegram:{ana.id}" in tables[ana].wait_for("Only some people can start games").text
    tables[marta].wait_for("joins as Jane")
    names = [name for (name,) in program.query("SELECT name FROM games ORDER BY id")]
    assert names == ["Game of Marta", "Game of Bo", "Game of Cy"]


@pytest.mark.parametrize(
    ("setting", "value"),
    [("PBP_LOG_FORMAT", "xml"), ("PBP_GAME_STARTERS", "ana"), ("PBP_PERSON_RATE_LIMIT", "-1")],
)
def test_a_bad_value_is_named(own_program: Program, setting: str, value: str) -> None:
    own_program.settings[setting] = value
    own_program.launch()
    assert own_program.wait_for_exit() == 2
    assert own_program.log.startswith(f"pbp: {setting} must be")
