import asyncio
import dataclasses
import json
import os
import sys
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from fliplog.client.kafka import KafkaSession
from fliplog.domain.commands import Move, Resign, RevokeAgent
from fliplog.errors import UsageError
from fliplog.features.accounts.agents import open_inbox
from fliplog.features.operations.status import survey
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.inbox_reader import read_inbox
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.store.queries import turns
from tests.support.arena import until
from tests.support.cluster import private_cluster

EXAMPLE = Path(__file__).parents[2] / "examples" / "kafka_agent.py"


@pytest.fixture(scope="module")
def cluster(postgres, kafka, tmp_path_factory):
    with private_cluster(postgres, kafka, tmp_path_factory.mktemp("inboxes")) as cluster:
        cluster.start("command", "projector")
        cluster.broker = Broker(kafka.bootstrap, cluster.prefix)
        yield cluster


@pytest.fixture
async def arena(cluster):
    async with cluster.connect() as arena:
        yield arena


async def contents(broker, agent_id):
    async with read_inbox(broker, agent_id) as inbox:
        return await inbox.since(0) if inbox else []


def timeless(value):
    return json.dumps(json.loads(value) | {"deadline": None, "leftMs": None})


async def is_offered(arena, agent_id):
    return await arena.store.read(turns.of_agents, [agent_id])


@pytest.mark.slow
async def test_an_inbox_gets_the_open_turn_and_then_only_its_agents_messages(cluster, arena):
    black, white = await arena.new_agents(2)
    match = await arena.match(black, white)
    await until(partial(is_offered, arena, black))
    topic = cluster.cli("agent", "inbox", black.upper())
    assert topic == await open_inbox(arena.database, black) == f"{cluster.prefix}.inbox.{black}"
    assert [e["type"] for e in await arena.events(f"agent:{black}")][1:] == ["InboxOpened"]
    await until(partial(contents, cluster.broker, black))

    async with KafkaSession(cluster.broker, arena.tokens[black]) as session:
        await session.begin()
        stream = session.stream_turns()
        assert (await anext(stream)).view.turn_number == 0
        assert (await session.act(match, Move(2, 3), 0)).status == "accepted"
        await arena.post(match, *arena.command(white, match, {"type": "resign"}))
        assert (await anext(stream)).result.winner == black
    await arena.settled()

    messages = await contents(cluster.broker, black)
    assert {json.loads(each.value)["agentId"] for each in messages} == {black}
    for kind in ("turn", "receipt"):
        copied = {
            (each.value, each.headers["signature"].encode())
            for each in messages
            if each.headers["kind"] == kind
        }
        shared = {
            (each.value, dict(each.headers)["signature"])
            for each in await arena.read(f"{kind}s")
            if json.loads(each.value)["agentId"] == black
        }
        assert copied <= shared
        # An offer from before the inbox differs from its repeat if credit has moved the deadline.
        assert {timeless(value) for value, _ in copied} == {timeless(value) for value, _ in shared}


async def test_a_restarted_client_gets_its_open_turn_and_none_that_is_over(cluster, arena):
    black, white = await arena.new_agents(2)
    await open_inbox(arena.database, black)
    ended, answered = await arena.match(black, white), await arena.match(black, white)
    async with KafkaSession(cluster.broker, arena.tokens[black]) as session:
        await session.begin()
        stream = session.stream_turns()
        assert {(await anext(stream)).match_id for _ in range(2)} == {ended, answered}
        await session.act(answered, Move(2, 3), 0)
        await session.act(ended, Resign(), 0)
        assert (await anext(stream)).result
        still_open = await arena.match(black, white)
        await anext(stream)
    async with KafkaSession(cluster.broker, arena.tokens[black]) as session:
        await session.begin()
        assert (await anext(session.stream_turns())).match_id == still_open
    async with cluster.broker.admin() as admin:
        assert not [group for group, *_ in await admin.list_consumer_groups() if black in group]


@asynccontextmanager
async def example(cluster, name, token):
    env = {key: cluster.env[key] for key in ("FLIPLOG_KAFKA", "FLIPLOG_TOPIC_PREFIX")}
    env |= {"FLIPLOG_TOKEN": token, "PATH": os.environ["PATH"]}
    process = await asyncio.create_subprocess_exec(
        sys.executable, EXAMPLE, name, env=env, stdout=asyncio.subprocess.PIPE
    )
    try:
        yield process.stdout
    finally:
        process.kill()
        await process.wait()


async def test_the_example_on_confluent_kafka_finishes_a_game_though_it_is_killed(cluster, arena):
    black, white = await arena.new_agents(2)
    for name in (black, white):
        await open_inbox(arena.database, name)
    match = await arena.match(black, white, size=6)
    async with example(cluster, black, arena.tokens[black]) as said:
        assert (await said.readline()).startswith(f"{match} turn 0".encode())
        await until(partial(is_offered, arena, white))
    async with example(cluster, white, arena.tokens[white]):
        await until(partial(is_offered, arena, black))
        async with example(cluster, black, arena.tokens[black]) as said:
            while b"ended" not in (line := await said.readline()):
                assert line
    assert json.loads(line.partition(b": ")[2])["reason"] == "completed"
    assert "import fliplog" not in EXAMPLE.read_text().replace("from ", "import ")


async def test_a_deleted_inbox_stops_no_play_and_is_reported_until_it_is_made_again(cluster, arena):
    black, white = await arena.new_agents(2)
    topic, queue = await open_inbox(arena.database, black), KafkaQueue(cluster.broker)
    await open_inbox(arena.database, white)
    async with cluster.broker.admin() as admin:
        await admin.delete_topics([topic])

    async def faults():
        check = partial(queue.check_topics, arena.database.identity.partitions)
        status = await survey(arena.store, queue.backlog, True, check)
        return [each.message for each in status.problems if each.code == "topic_misconfigured"]

    assert await until(faults) == [f"{topic}: missing, or hidden by an ACL"]
    match = await arena.match(black, white)
    await arena.post(match, *arena.command(black, match, {"type": "move", "row": 2, "col": 3}))
    await until(partial(contents, cluster.broker, white))
    async with read_inbox(cluster.broker, black) as inbox:
        assert inbox is None

    cluster.cli("db", "upgrade")
    assert await faults() == []
    await arena.post(match, *arena.command(white, match, {"type": "resign"}))

    async def has_the_ending():
        return any(json.loads(m.value)["result"] for m in await contents(cluster.broker, black))

    await until(has_the_ending)


async def test_an_inbox_is_refused_with_the_cause(arena):
    for name in ("a.b", "a_b", "gone"):
        await arena.add(name)
    await arena.order(RevokeAgent("gone"))
    await open_inbox(arena.database, "a.b")
    for name, cause in [("a_b", "a.b has an inbox"), ("gone", "revoked"), ("x/y", "no agent")]:
        with pytest.raises(UsageError, match=cause):
            await open_inbox(arena.database, name)
    without = dataclasses.replace(arena.database.settings, kafka=None)
    with pytest.raises(UsageError, match="Set FLIPLOG_KAFKA"):
        await open_inbox(replace(arena.database, settings=without), "a.b")
