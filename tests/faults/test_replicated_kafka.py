"""Three brokers that, as Apache's do by default, make any topic that a client mentions."""

import asyncio
import json
import os
import subprocess
from contextlib import suppress
from datetime import datetime

import pytest

from deploy.stack.services import FLIPLOG
from fliplog.domain.clock import Clock
from fliplog.errors import UnavailableError
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue
from tests.queue.test_layout import own_settings
from tests.support.arena import move, until
from tests.support.cluster import private_cluster
from tests.support.probing import address, ask
from tests.support.servers import private_kafka_cluster

pytestmark = [pytest.mark.long, pytest.mark.kafka, pytest.mark.postgres]


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    """A running arena whose clients start from the first broker. Tests freeze the third."""
    with private_kafka_cluster({"auto.create.topics.enable": "true"}) as brokers:
        first = brokers.brokers[0]
        with private_cluster(postgres, first, tmp_path_factory.mktemp("replicated")) as site:
            site.brokers = brokers
            site.start("command", "projector")
            yield site


async def test_a_move_in_time_counts_though_a_frozen_follower_hides_it(site, topic_prefix):
    brokers, follower = site.brokers, site.brokers.brokers[2]
    await brokers.demote(follower)
    async with site.connect() as arena, arena.consumer("turns") as turns:
        alice, bob = await arena.new_agents(2)
        await arena.post("warm", b"{}", None)
        await arena.settled()
        match = await arena.match(alice, bob, clock=Clock(per_move_ms=3000))
        deadline = datetime.fromisoformat(json.loads((await turns.getone()).value)["deadline"])
        follower.pause()
        try:
            await arena.post(match, *arena.command(alice, match, move(2, 3)))

            async def decided():
                state = await arena.state(match)
                return state if state.turn_number or state.result else None

            state = await until(decided)
            assert state.turn_number == 1, state.result

            # The frozen broker is by now out of the cluster's list, and still counts as a replica.
            await until(lambda: prepared(Broker(site.kafka.bootstrap, topic_prefix)))
            made = await until(lambda: brokers.partitions(topic_prefix))
            assert {len(each.replicas) for each in made} == {3}
        finally:
            follower.resume()
        [sent] = [each for each in await arena.read("commands") if each.key == match.encode()]
        assert sent.timestamp / 1000 < deadline.timestamp()
    settings = await own_settings(Broker(site.kafka.bootstrap, site.prefix), "commands")
    assert settings["min.insync.replicas"] == "2"


async def prepared(broker):
    with suppress(UnavailableError):
        await KafkaQueue(broker, 1).prepare()
        return True
    return False


async def test_clocks_run_out_again_after_the_broker_remakes_a_topic_with_its_defaults(site):
    await site.brokers.wait_in_sync()
    broker, command = Broker(site.kafka.bootstrap, site.prefix), site.services["command"]
    name = broker.name("commands")
    command.pause()
    async with broker.admin(60) as admin:
        await admin.delete_topics([name])

        async def remade():
            [topic] = await admin.describe_topics([name])  # The mention makes it.
            return len(topic["partitions"]) == 1

        await until(remade)
    assert any("1 of 8 partitions" in message for message in await topic_problems(site))
    command.resume()

    async with site.connect() as arena:
        alice, bob = await arena.new_agents(2)
        match = await arena.match(alice, bob, clock=Clock(per_move_ms=100))
        assert (await until(lambda: arena.result(match))).reason == "timeout"
    assert await topic_problems(site) == [f"{name}: 1 of 3 replicas"]
    assert (
        "1 of 3 replicas" in (await ask(address(command), "/readyz")).json()["troubles"]["topics"]
    )
    assert "Traceback" not in command.log()


async def topic_problems(site):
    """The messages of `fliplog status` about topics."""
    run = [*FLIPLOG, "status", "--json"]
    done = await asyncio.to_thread(
        subprocess.run, run, env=os.environ | site.env, cwd=site.directory, capture_output=True
    )
    problems = json.loads(done.stdout)["problems"]
    return [each["message"] for each in problems if each["code"] == "topic_misconfigured"]
