import subprocess
from collections import Counter

import pytest

from fliplog.domain.commands import CreateMatch, RevokeAgent
from fliplog.features.command_history import queries as command_history
from fliplog.features.command_history.refusals import SAMPLES_KEPT
from fliplog.protocol.signatures import sign
from tests.support.arena import RESIGN, move, until
from tests.support.servers import require


async def refused(arena):
    counts = await arena.store.read(command_history.refusal_counts)
    return sum((Counter({kind.reason: count}) for kind, count in counts.items()), Counter())


async def refused_since(arena, before, total):
    async def all_counted():
        added = await refused(arena) - before
        return added if added.total() >= total else None

    return await until(all_counted)


async def test_bad_messages_are_counted_and_the_good_ones_among_them_go_through(arena, cluster):
    alice, bob, gone = await arena.new_agents(3)
    await arena.order_all([RevokeAgent(gone)])
    target = await arena.match(alice, bob)
    resignation, _ = arena.command(alice, target, RESIGN)

    def signed(value):
        return value, sign(arena.tokens[alice], "command", value or b"")

    bad = {
        "not_json": signed(b"resign, please"),
        "not_utf8": signed(resignation.replace(b"resign", b"\xff\xfe")),
        "nul": signed(resignation.replace(b"resign", b"re\0sign")),
        "empty": signed(None),
        "too_deep": signed(b"[" * 5000 + b"]" * 5000),
        "too_large": signed(resignation.ljust(16 * 1024 + 1)),
        "wrong_signature": (resignation, sign(arena.tokens[bob], "command", resignation)),
        "no_signature": (resignation, None),
        "revoked": arena.command(gone, target, RESIGN),
    }
    match_ids = await arena.new_matches([CreateMatch(alice, bob)] * len(bad))
    before = await refused(arena)

    # While the service is frozen, they gather into one batch.
    cluster.services["command"].pause()
    for message, match_id in zip(bad.values(), match_ids, strict=True):
        await arena.post(target, *message)
        await arena.post(target, *arena.command(alice, match_id, move(2, 3)))
    await arena.producer.flush()
    cluster.services["command"].resume()
    await arena.settled()

    assert await refused_since(arena, before, len(bad)) == dict.fromkeys(bad, 1)
    answers = [(receipt["matchId"], receipt["status"]) for receipt in await arena.receipts(alice)]
    assert answers == [(match_id, "accepted") for match_id in match_ids]
    assert len(await arena.events(target)) == 1


async def test_a_flood_of_forgeries_takes_no_command_id_and_leaves_a_bounded_trace(arena):
    alice, mallory = await arena.new_agents(2)
    match_id = await arena.match(alice, mallory)
    before, receipts = await refused(arena), await arena.sql("SELECT count(*) FROM receipts")

    for number in range(3000):
        value, _ = arena.command(alice, match_id, RESIGN, command_id=f"move-{number}")
        await arena.post_signed(mallory, match_id, value)
        await arena.post_signed(mallory, match_id, value.replace(alice.encode(), b"x%d" % number))
    await arena.post(match_id, *arena.command(alice, match_id, move(2, 3), command_id="move-0"))
    await arena.settled()

    [receipt] = await arena.receipts(alice)
    assert (receipt["commandId"], receipt["status"]) == ("move-0", "accepted")
    counted = await refused_since(arena, before, 6000)
    assert counted == {"wrong_signature": 3000, "unknown_agent": 3000}
    assert await arena.sql("SELECT count(*) - 1 FROM receipts") == receipts
    samples = await arena.sql("SELECT count(*) FROM refusals GROUP BY reason, agent_id")
    assert max(samples) == (SAMPLES_KEPT,)


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
async def test_a_client_may_compress_its_commands(arena, codec):
    alice, bob = await arena.new_agents(2)
    match_id = await arena.match(alice, bob)
    value = arena.command(alice, match_id, RESIGN)[0].ljust(4000)
    signature = sign(arena.tokens[alice], "command", value)

    kcat(arena, value, "-z", codec, "-H", f"signature={signature}")

    assert (await until(lambda: arena.result(match_id), 20)).reason == "resignation"


async def test_a_header_name_that_is_not_utf8_is_refused_and_holds_up_nobody(arena, cluster):
    alice, bob = await arena.new_agents(2)
    match_ids = await arena.new_matches([CreateMatch(alice, bob)] * 16)
    before = await refused(arena)

    cluster.services["command"].pause()
    for number, match_id in enumerate(match_ids):
        await arena.post(match_id, *arena.command(alice, match_id, RESIGN), partition=number % 8)
        if number == 7:
            await arena.producer.flush()
            kcat(arena, b"{}", "-p", "4", "-H", b"\xff=1")
    await arena.producer.flush()
    cluster.services["command"].resume()

    assert await refused_since(arena, before, 1) == {"not_utf8": 1}
    await arena.settled()
    assert {receipt["matchId"] for receipt in await arena.receipts(alice)} == set(match_ids)


def kcat(arena, value, *options):
    target = ("-b", arena.cluster.kafka.bootstrap, "-t", arena.topic("commands"))
    subprocess.run([require("kcat"), "-P", *target, *options], input=value, check=True, timeout=30)
