import pytest
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.conn import AIOKafkaConnection

from fliplog.queue.contract import Message
from fliplog.queue.kafka import inbox_writer
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.layout import ensure_inbox
from fliplog.queue.kafka.queue import KafkaQueue
from tests.support.arena import until


async def test_a_missing_inbox_holds_up_no_other_and_is_not_made_by_writing_to_it(
    kafka, topic_prefix
):
    broker = Broker(kafka.bootstrap, topic_prefix)
    queue = KafkaQueue(broker)
    await ensure_inbox(broker, "alice")
    values = [b"%04d" % number * 500 for number in range(300)]
    connecting = queue.copy_to_inboxes("receipt", [("alice", Message("k", values[0], {}))])
    await until(lambda: not connecting.pending)
    stuck = queue.copy_to_inboxes("turn", [("gone", Message("m", b"{}", {}))])
    sound = queue.copy_to_inboxes("receipt", [("alice", Message("k", v, {})) for v in values[1:]])
    await until(lambda: not sound.pending)
    assert stuck.pending == 1

    await until(lambda: not stuck.pending)
    await queue.close()
    async with AIOKafkaConsumer(
        bootstrap_servers=kafka.bootstrap, auto_offset_reset="earliest"
    ) as consumer:
        assert broker.inbox("gone") not in await consumer.topics()
        consumer.assign([TopicPartition(broker.inbox("alice"), 0)])
        records = [await consumer.getone() for _ in values]
    assert [record.value for record in records] == values
    assert dict(records[0].headers) == {"kind": b"receipt"}
    assert await inbox_writer.unwritable_topics(broker, [broker.inbox("alice")]) == []


async def test_only_so_many_messages_wait_for_an_inbox(kafka, topic_prefix):
    limit = inbox_writer.MAX_WAITING_MESSAGES
    queue = KafkaQueue(Broker(kafka.bootstrap, topic_prefix))
    first = queue.copy_to_inboxes("turn", [("gone", Message("m", b"{}", {}))] * 2)
    second = queue.copy_to_inboxes("turn", [("gone", Message("m", b"{}", {}))] * limit)
    assert (first.pending, second.pending) == (0, limit)
    await queue.close()


@pytest.mark.slow
async def test_a_silent_connection_puts_inboxes_behind_until_it_is_replaced(
    kafka, topic_prefix, monkeypatch
):
    broker, transports, connect = (
        Broker(kafka.bootstrap, topic_prefix),
        [],
        AIOKafkaConnection.connect,
    )
    await ensure_inbox(broker, "alice")

    async def connect_and_note(connection):
        reader, writer = await connect(connection)
        transports.append(writer.transport)
        return reader, writer

    monkeypatch.setattr(AIOKafkaConnection, "connect", connect_and_note)
    queue, copies = KafkaQueue(broker), [("alice", Message("m", b"{}", {}))]
    first = queue.copy_to_inboxes("turn", copies)
    await until(lambda: not first.pending)
    for transport in transports:
        transport.pause_reading()

    second = queue.copy_to_inboxes("turn", copies)
    await until(queue.inboxes_are_behind)
    await until(lambda: not second.pending)
    assert not queue.inboxes_are_behind()
    await queue.close()
