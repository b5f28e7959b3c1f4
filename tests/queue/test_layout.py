"""Creating, checking and mending the topics, on one broker."""

from types import SimpleNamespace
from typing import get_args

import pytest
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource
from aiokafka.errors import PolicyViolationError

from fliplog.errors import UnavailableError
from fliplog.queue.contract import Topic, TopicFault
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.queue.memory import MemoryQueue
from tests.support.arena import until
from tests.support.probing import ask


@pytest.fixture
def broker(kafka, topic_prefix):
    return Broker(kafka.bootstrap, topic_prefix)


async def make_with_defaults(broker, **settings):
    """Make every topic with one partition and one replica, as a broker does unasked."""
    topics = [
        NewTopic(broker.name(topic), 1, 1, topic_configs=settings.get(topic))
        for topic in get_args(Topic)
    ]
    async with broker.admin() as admin:
        assert not any(code for _, code, _ in (await admin.create_topics(topics)).topic_errors)

        async def all_listed():
            return {topic.name for topic in topics} <= set(await admin.list_topics())

        await until(all_listed)


async def own_settings(broker, topic):
    async with broker.admin() as admin:
        [answer] = await admin.describe_configs([ConfigResource("topic", broker.name(topic))])
    return {key: value for key, value, _, source, *_ in answer.resources[0][4] if source == 1}


async def until_sound(queue, partitions):
    async def sound():
        return not await queue.check_topics(partitions)

    await until(sound, 20)


async def test_topics_with_the_defaults_are_reported_and_mended_and_keep_other_settings(broker):
    await make_with_defaults(broker, commands={"retention.ms": "123456789"})
    queue, name = KafkaQueue(broker), broker.name

    assert [(each.message, each.stops_clocks) for each in await queue.check_topics(4)] == [
        (
            f"{name('commands')}, {name('turns')}: 1 of 4 partitions, so the clocks stand still",
            True,
        ),
        (f"{name('commands')}: message.timestamp.type is CreateTime, not LogAppendTime", False),
        (f"{name('receipts')}, {name('events')}, {name('notes')}: 1 of 4 partitions", False),
    ]
    assert await queue.check_topics(4, mend=True) == []

    await until_sound(queue, 4)
    assert await own_settings(broker, "commands") == {
        "retention.ms": "123456789",
        "message.timestamp.type": "LogAppendTime",
    }
    assert (await own_settings(broker, "turns"))["retention.ms"] == "86400000"
    [surplus] = await queue.check_topics(2)
    assert "4 partitions, where the log has 2" in surplus.message


async def test_topics_are_made_where_a_policy_refuses_to_set_compression(broker, monkeypatch):
    create = AIOKafkaAdminClient.create_topics

    async def as_managed_kafka(admin, topics):
        if any("compression.type" in topic.topic_configs for topic in topics):
            refused = [(topic.name, PolicyViolationError.errno, "no") for topic in topics]
            return SimpleNamespace(topic_errors=refused)
        return await create(admin, topics)

    monkeypatch.setattr(AIOKafkaAdminClient, "create_topics", as_managed_kafka)
    queue = KafkaQueue(broker, 2)
    await queue.prepare()

    await until_sound(queue, 2)
    assert await own_settings(broker, "turns") == {
        "retention.ms": "86400000",
        "message.timestamp.type": "LogAppendTime",
    }


async def test_a_set_replication_is_never_lowered_to_fit_the_cluster(broker):
    queue = KafkaQueue(Broker(broker.servers, broker.prefix, replication=3), 1)
    with pytest.raises(UnavailableError, match="FLIPLOG_KAFKA_REPLICATION is 3"):
        await queue.prepare()

    await make_with_defaults(broker)
    [fault] = await queue.check_topics(1, mend=True)
    assert fault.message.endswith("1 of 3 replicas")


@pytest.mark.slow
async def test_readyz_shows_every_fault_and_fails_only_if_the_clocks_stop(arena, monkeypatch):
    faults = [TopicFault("Few replicas", "Add some.", stops_clocks=False)]

    async def check_topics(*_, **__):
        return faults

    async def readyz_gives(status, troubles):
        answer = await ask(url, "/readyz")
        return (answer.status_code, answer.json()["troubles"]) == (status, troubles)

    monkeypatch.setattr(MemoryQueue, "check_topics", check_topics)
    async with arena.running("command") as url:
        assert await readyz_gives(200, {"topics": "Few replicas. Add some."})
        faults[:] = [TopicFault("Few partitions", "Add some.", stops_clocks=True)]
        await until(lambda: readyz_gives(503, {"topics": "Few partitions. Add some."}))
        faults.clear()
        await until(lambda: readyz_gives(200, {}))
