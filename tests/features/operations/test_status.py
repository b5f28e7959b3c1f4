import asyncio

from deploy.stack.process import free_port
from fliplog.domain.commands import StartGame
from fliplog.features.clock import queries as clocks
from fliplog.features.operations import status
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from fliplog.store.queries import instances
from fliplog.store.queries.instances import Instance
from tests.support.arena import both_stores, move, until
from tests.support.command_line import fliplog
from tests.support.tournaments import create

HOUR = 60 * 60 * 1000


async def nothing_waits():
    return {}


async def beating(arena, **silent_ms):
    """Write the signs of life of a cluster whose services last spoke so long ago."""
    at = now()
    await arena.store.write(instances.announce, Instance("projector", "one", at + HOUR))
    await arena.sql(f"UPDATE heartbeats SET beat_at = {at}")
    for name, silence in silent_ms.items():
        await arena.sql(f"UPDATE heartbeats SET beat_at = {at - silence} WHERE service = '{name}'")


async def test_status_says_to_start_a_server_and_then_that_all_is_well(arena):
    assert "Run: fliplog serve" in fliplog("status", exits=1).out
    match = await arena.match()
    await arena.send("bob", match, move(2, 3))

    async def well():
        return (await status.survey(arena.store, nothing_waits, on_kafka=False)).ok

    async with arena.running():
        await until(well)
        shown = (await asyncio.to_thread(fliplog, "status")).out
    assert "All is well." in shown and "1 not_your_turn" in shown
    assert "1, the oldest offered" in shown


def test_a_database_that_is_not_there_is_a_problem_in_the_json_too():
    env = {"FLIPLOG_DATABASE_URL": f"postgresql://me:open-sesame@127.0.0.1:{free_port()}/db"}
    answer = fliplog("status", "--json", env=env, exits=1)
    [problem] = answer.json()["problems"]
    assert problem["code"] == "database_unavailable" and "open-sesame" not in answer.out
    assert answer.json()["ok"] is False and answer.json()["figures"] is None


@both_stores
async def test_the_service_at_fault_is_named_and_not_those_that_depend_on_it(arena):
    await beating(arena, command=HOUR, bot=HOUR)
    found = await status.survey(arena.store, nothing_waits, on_kafka=True)
    states = [service.state for service in found.services]
    assert states == ["down", "up", "unknown", "unused", "unused", "unused"]
    [problem] = found.problems
    assert problem.code == "command_down" and "fliplog run command" in problem.advice


async def test_a_hosted_game_whose_host_has_gone_is_a_problem(arena):
    tournament_id = await create(arena, "random", "greedy")
    await arena.order(StartGame(tournament_id, 1, "random", "greedy", ("B", "W")))
    await catch_up(arena.store)
    await beating(arena)
    found = await status.survey(arena.store, nothing_waits, on_kafka=True)
    assert "host_down" in [problem.code for problem in found.problems]


async def test_a_running_tournament_needs_an_arena_only_while_it_has_no_host(arena):
    async def problems():
        await beating(arena)
        found = await status.survey(arena.store, nothing_waits, on_kafka=True)
        return [problem.code for problem in found.problems]

    tournament_id = await create(arena, "alice", "bob")
    await catch_up(arena.store)
    assert await problems() == ["arena_down"]
    await arena.store.write(
        instances.announce, instances.Instance("host", "h", now() + HOUR, tournament_id)
    )
    assert await problems() == []


async def test_lag_and_a_wrong_clock_are_problems(arena):
    await arena.sql("UPDATE heads SET position = position + 20000 WHERE partition = 0")
    await beating(arena)
    await arena.store.write(clocks.exchange, clocks.ProcessClock("p", "the gateway", -2000, 900))

    async def flood():
        return {"command-service": 50_000, "bot-worker": 3}

    found = await status.survey(arena.store, flood, on_kafka=True)
    codes = [problem.code for problem in found.problems]
    assert codes == ["projector_behind", "consumer_behind", "clock_skew"]
    assert "the gateway is 2.0 s behind" in found.problems[-1].message


async def test_a_broker_that_hangs_does_not_hang_the_status(arena):
    found = await status.survey(arena.store, asyncio.Event().wait, on_kafka=True, seconds=0.5)
    assert "kafka_unavailable" in [problem.code for problem in found.problems]
    assert found.consumer_lag is None
