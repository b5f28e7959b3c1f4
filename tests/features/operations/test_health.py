import asyncio
import os
import signal
from contextlib import contextmanager

import asyncpg
import pytest
import structlog

from deploy.stack.process import free_port
from deploy.stack.services import Service
from fliplog.domain.clock import Clock
from fliplog.runtime import logs
from tests.support.arena import move, on_postgres, until
from tests.support.over_http import over_http, problem
from tests.support.probing import address, ask, logged, scrape, scrape_with


@contextmanager
def launched(directory, *args, **env):
    service = Service([*args, "--port", "0"], env, directory / f"{args[-1]}.log")
    try:
        yield service.start(wait=False)
    finally:
        service.kill()


async def troubles_once(url, task):
    async def found():
        troubles = (await ask(url, "/readyz")).json()["troubles"]
        return troubles if troubles.get(task, "starting") != "starting" else None

    return await until(found)


@pytest.mark.server
async def test_services_answer_and_say_what_they_lack_before_their_database_is_there(tmp_path):
    nowhere = f"127.0.0.1:{free_port()}"
    env = {
        "FLIPLOG_DATABASE_URL": f"postgresql://me:open-sesame@{nowhere}/db",
        "FLIPLOG_KAFKA": nowhere,
    }
    with (
        launched(tmp_path, "run", "gateway", **env) as gateway,
        launched(tmp_path, "run", "projector", **env) as projector,
    ):
        for service, other_routes in (
            (gateway, (503, "unavailable")),
            (projector, (404, "not_found")),
        ):
            url = await until(lambda service=service: address(service))
            assert "Postgres is unavailable" in (await troubles_once(url, "database"))["database"]
            healthy, ready = await ask(url, "/healthz"), await ask(url, "/readyz")
            assert (healthy.status_code, ready.status_code) == (200, 503)
            assert "open-sesame" not in ready.text + service.log()
            assert (await scrape(url))["fliplog_ready",] == 0
            assert problem(await ask(url, "/v1/matches")) == other_routes
            assert problem(await ask(url, "/readyz", "POST")) == (405, "method_not_allowed")
            assert service.stop() == 0


@on_postgres
async def test_without_its_broker_a_service_is_not_ready_and_still_reports(arena, tmp_path):
    with launched(tmp_path, "run", "command", FLIPLOG_KAFKA=f"127.0.0.1:{free_port()}") as service:
        url = await until(lambda: address(service))
        assert "Kafka at" in (await troubles_once(url, "commands"))["commands"]
        metrics = await scrape_with(url, "fliplog_open_turns")
        assert metrics["fliplog_problem", "kafka_unavailable"] == 1
        assert metrics["fliplog_open_turns",] == 0
        assert service.stop() == 0


@pytest.mark.server
@pytest.mark.slow
async def test_metrics_and_logs_tell_what_became_of_each_command(arena, tmp_path):
    match = await arena.match()
    with launched(tmp_path, "serve", FLIPLOG_LOG_LEVEL="debug", FLIPLOG_BOT_THINKERS="1") as server:
        server.wait_ready()
        url, hurried = address(server), await arena.match(clock=Clock(per_move_ms=100))
        assert (await ask(url, "/readyz")).json() == {"ready": True, "troubles": {}}
        async with over_http(url, arena.tokens) as http:
            for _ in range(2):
                await http.act("alice", match, move(2, 3), "first")
            await asyncio.gather(*(http.act("bob", match, move(0, 0), f"k{n}") for n in range(90)))
            await http.act(None, match, move(0, 0))
            await http.get("/any/thing")
        [lost] = await until(lambda: logged(server, "match lost on time"))
        metrics = await scrape_with(url, "fliplog_refusals_total", "unauthenticated", "gateway")

    assert lost["matchId"] == hurried and metrics["fliplog_timeouts_total",] == 1
    [accepted], rejected = logged(server, "command accepted"), logged(server, "command rejected")
    assert (accepted["matchId"], accepted["commandId"]) == (match, "first")
    assert {(line["matchId"], line["commandId"][0]) for line in rejected} == {(match, "k")}
    assert metrics["fliplog_commands_total", "", "accepted"] == 1
    assert metrics["fliplog_commands_total", "", "repeated"] == 1
    assert metrics["fliplog_commands_total", rejected[0]["code"], "rejected"] == 90
    assert metrics["fliplog_command_seconds_count",] == 92
    assert metrics["fliplog_command_seconds_bucket", "60.0"] == 92
    assert metrics["fliplog_projection_seconds_count",] > 0
    actions = "/v1/matches/{match_id}/actions"
    assert metrics["fliplog_http_seconds_count", "POST", actions, "200"] == 2
    assert metrics["fliplog_http_seconds_count", "GET", "other", "404"] == 1
    assert metrics["fliplog_refusals_total", "unauthenticated", "gateway"] == 1
    assert metrics["fliplog_consumer_lag_messages", "command-service"] == 0


def test_a_flood_of_lines_is_cut_short_and_the_next_one_counts_them():
    structlog.reset_defaults()  # An earlier test may have raised the level.
    flood = logs.RateLimitedLog("flood", per_second=2, clock=iter([1, 1, 1, 1, 1, 2]).__next__)
    with structlog.testing.capture_logs() as lines:
        for number in range(6):
            flood.info(number=number)
    assert [(line["number"], line.get("omitted")) for line in lines] == [
        (0, None),
        (1, None),
        (5, 3),
    ]


@pytest.mark.slow
@on_postgres
async def test_on_sigterm_the_actions_in_flight_get_their_receipts(arena, database_url, tmp_path):
    first, second, late = [await arena.match() for _ in range(3)]
    blocker = await asyncpg.connect(database_url)
    with launched(tmp_path, "serve", FLIPLOG_BOT_THINKERS="1") as server:
        server.wait_ready()
        url = address(server)

        async def queued():
            return (await scrape(url))["fliplog_consumer_lag_messages", "command-service"]

        async with over_http(url, arena.tokens) as http:
            # One action waits for the log's heads, and another waits on the queue behind it.
            async with blocker.transaction():
                await blocker.execute("SELECT FROM heads FOR UPDATE")
                acts = [asyncio.create_task(http.act("alice", first, move(2, 3)))]
                await until(lambda: blocker.fetchval("SELECT 1 FROM pg_locks WHERE NOT granted"))
                acts += [asyncio.create_task(http.act("alice", second, move(2, 3)))]
                await until(queued)
                os.kill(server.pid, signal.SIGTERM)
                assert (await troubles_once(url, "process"))["process"] == "stopping"
                assert (await ask(url, "/readyz")).status_code == 503
                assert problem(await http.act("alice", late, move(2, 3))) == (503, "unavailable")
            assert [(await act).json()["status"] for act in acts] == ["accepted", "accepted"]
        await until(lambda: not server.running)
        assert server.returncode == 0 and logged(server, "stopped")
    await blocker.close()
    assert (await arena.state(late)).turn_number == 0
