"""Reading topics that keep their senders' compression, as managed Kafka's do."""

import struct

import pytest
from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy as BatchBuilder
from aiokafka.record.util import calc_crc32c

from fliplog.command.service import Intake
from fliplog.features.command_history import queries as command_history
from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.queue.kafka.salvage import Undecodable, decode
from fliplog.queue.memory import MemoryQueue
from tests.queue.test_layout import make_with_defaults
from tests.queue.test_markers import beat
from tests.queue.test_queue_contract import reading, take
from tests.support.arena import SECRET

CODECS = {"gzip": 1, "snappy": 2, "lz4": 3, "zstd": 4}
# Where a batch has its checksum, and where what that covers begins.
CHECKSUM, CHECKED = 17, 21
HEADER_BYTES = 61


@pytest.fixture
async def queue(kafka, topic_prefix):
    broker = Broker(kafka.bootstrap, topic_prefix)
    await make_with_defaults(broker)
    queue = KafkaQueue(broker)
    yield queue
    await queue.close()


def batch(offset, values, codec=0):
    builder = BatchBuilder(2, codec, False, -1, -1, -1, 1 << 20)
    for delta, value in enumerate(values):
        builder.append(delta, None, b"k", value.ljust(500), [])
    built = builder.build()
    struct.pack_into(">q", built, 0, offset)
    return built


def garbled(built, checksum_fits=True):
    built[HEADER_BYTES:] = b"\xfe" * (len(built) - HEADER_BYTES)
    if checksum_fits:
        struct.pack_into(">I", built, CHECKSUM, calc_crc32c(bytes(built[CHECKED:])))
    return built


@pytest.mark.parametrize("checksum_fits", [True, False])
@pytest.mark.parametrize("codec", [0, *CODECS.values()])
def test_a_garbled_batch_is_one_stand_in_between_its_neighbours(codec, checksum_fits):
    bad = garbled(batch(2, [b"lost"] * 3, codec), checksum_fits)
    fetched = bytes(batch(0, [b"old", b"before"], codec) + bad + batch(5, [b"after"], codec))

    before, stand_in, after = decode(fetched, TopicPartition("t", 0), 1)

    assert (before.value.strip(), after.value.strip()) == (b"before", b"after")
    assert type(stand_in) is Undecodable
    assert stand_in.offset == (4 if checksum_fits else 2)


async def test_every_codec_is_read(queue, kafka, topic_prefix):
    async def read(turns):
        for codec in CODECS:
            sender = AIOKafkaProducer(bootstrap_servers=kafka.bootstrap, compression_type=codec)
            async with sender:
                await sender.send_and_wait(f"{topic_prefix}.turns", codec.encode().ljust(4000))
        return await take(turns, len(CODECS))

    taken = await reading(queue, "turns", None, read)
    assert [message.value.strip().decode() for message in taken] == list(CODECS)


async def test_a_large_batch_that_cannot_be_unpacked_is_stepped_over_at_once_and_for_good(
    queue, kafka, topic_prefix, monkeypatch
):
    sender = AIOKafkaProducer(
        bootstrap_servers=kafka.bootstrap, compression_type="lz4", max_batch_size=1 << 19
    )
    await queue.publish("commands", [Message("k", b"before", {})])
    async with sender:
        large = sender.create_batch()
        for _ in range(5000):
            large.append(key=None, value=b"lost", timestamp=None)
        await (await sender.send_batch(large, f"{topic_prefix}.commands", partition=0))
    await queue.publish("commands", [Message("k", b"after", {})])
    # Apache's broker lets no garbled batch in, so this reader lacks the codec instead.
    monkeypatch.setattr("aiokafka.codec.cramjam", None)

    async def read(commands):
        before, bad, after = await take(commands, 3)
        assert (before.value, bad.undecodable, after.value) == (b"before", True, b"after")

    async def read_and_finish(commands):
        await read(commands)
        commands.done()

    await reading(queue, "commands", "group", read)
    await reading(queue, "commands", "group", read_and_finish)
    assert await reading(queue, "commands", "group", beat) == {0}


async def test_what_was_stepped_over_is_recorded_as_a_refusal(arena):
    intake = Intake(arena.ledger, MemoryQueue(1), "epoch", SECRET, matchmaker=None)
    await intake.handle([Message("", b"DecompressionError()", {}, undecodable=True)])
    await intake.refusals.flush()

    counts = await arena.store.read(command_history.refusal_counts)
    assert {kind.reason: count for kind, count in counts.items()} == {"undecodable": 1}
