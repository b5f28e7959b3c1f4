"""Time is an argument here: the tests say when turns were offered and when services ran."""

import json

import pytest

from fliplog.command.matchmaker import Matchmaker
from fliplog.command.service import Intake
from fliplog.command.timekeeper import Timekeeper
from fliplog.command.watermark import Watermark
from fliplog.domain import instants
from fliplog.domain.clock import Clock
from fliplog.domain.commands import TimeOut
from fliplog.features.clock import queries as clocks
from fliplog.features.clock.heartbeat import Heartbeat, record_heartbeat
from fliplog.gateway.queries import Queries
from fliplog.ledger.execute import trusted
from fliplog.projections.follow import catch_up
from fliplog.protocol.signatures import issue_ticket
from fliplog.queue.contract import Message
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.stalls import Stalls
from fliplog.store.queries import heartbeats
from tests.support.arena import SECRET, both_stores, move, until

SECOND = Clock(per_move_ms=1000)


@pytest.fixture
def time(arena):
    """The ledger's present, which stands still."""
    present = now()
    arena.ledger = arena.another_ledger(clock=lambda: present)
    return present


async def offer(arena, at, beat_at):
    """Offer the open turns at a time, with every service up until `beat_at`."""
    await catch_up(arena.store)
    await arena.sql(f"UPDATE turns SET offered_at = {at}")
    await arena.sql(f"UPDATE heartbeats SET beat_at = {beat_at}")
    await arena.ledger.read_uptime()


def queued(entry, at, **headers):
    return Message("key", entry.signed, {"signature": entry.signature, **headers}, at)


def intake(arena):
    return Intake(arena.ledger, MemoryQueue(8), "1", SECRET, Matchmaker(arena.ledger))


async def time_out(arena):
    await Timekeeper(arena.ledger, MemoryQueue(8), SECRET).time_out()


@both_stores
async def test_a_move_that_entered_in_time_counts_however_late_it_is_read(arena, time):
    match = await arena.match(clock=SECOND)
    await offer(arena, time - 60_000, time)
    assert (await arena.send("alice", match, move(2, 3), at=time - 59_000)).status == "accepted"
    assert (await arena.events(match))[-1]["data"]["chargedMs"] == 1000


async def test_no_one_times_out_while_one_partition_is_unread(arena, time):
    match = await arena.match(clock=SECOND)
    await offer(arena, time - 1400, time)
    unread = "WHERE service = 'command' AND partition = 3"
    await arena.sql(f"UPDATE heartbeats SET beat_at = {time - 500} {unread}")
    await time_out(arena)
    assert await arena.result(match) is None
    await arena.sql(f"UPDATE heartbeats SET beat_at = {time} {unread}")
    await time_out(arena)
    assert (await arena.events(match))[-1]["data"] == {
        "winner": "bob",
        "winnerMark": "W",
        "reason": "timeout",
        "pieceCounts": {"B": 2, "W": 2},
        "offeredAt": instants.to_text(time - 1400),
        "deadline": instants.to_text(time - 400),
        "creditedMs": 0,
    }


@pytest.mark.parametrize("one_in_time", [True, False])
async def test_a_late_move_waits_for_one_that_may_be_in_time_elsewhere(arena, time, one_in_time):
    match, service = await arena.match(clock=SECOND), intake(arena)
    await offer(arena, time - 1200, time - 300)
    await service.handle([queued(arena.entry("alice", match, move(3, 2), 0, "late"), time - 100)])
    assert service.deferred
    if one_in_time:
        await service.handle([queued(arena.entry("alice", match, move(2, 3), 0), time - 250)])
    await arena.sql(f"UPDATE heartbeats SET beat_at = {time}")
    await arena.ledger.read_uptime()
    await service.handle([])
    [(code,)] = await arena.sql("SELECT code FROM receipts WHERE command_id = 'late'")
    ended = bool(await arena.result(match))
    assert (code, ended) == (("stale_turn", False) if one_in_time else ("match_over", True))
    assert not service.deferred


@pytest.mark.parametrize(("secret", "code"), [(SECRET, None), ("a client's guess", "match_over")])
async def test_only_a_gateway_can_say_when_a_command_was_received(arena, time, secret, code):
    match = await arena.match(clock=SECOND)
    await offer(arena, time - 5000, time)
    entry = arena.entry("alice", match, move(2, 3), 0, "c")
    ticket = issue_ticket(secret, time - 4900, entry.signature)
    await intake(arena).handle([queued(entry, time, ticket=ticket)])
    assert await arena.sql("SELECT code FROM receipts WHERE command_id = 'c'") == [(code,)]


@pytest.mark.parametrize(
    ("absent", "spared"),
    [("projector", {"alice", "greedy"}), ("bot", {"greedy"}), ("gateway", {"alice"})],
)
async def test_an_outage_is_credited_to_those_whom_it_kept_from_moving(arena, time, absent, spared):
    await arena.sql(f"DELETE FROM heartbeats WHERE service = '{absent}'")
    arena.tokens["greedy"] = await arena.database.token("greedy")
    for at in (time - 59_500, time):
        matches = {n: await arena.match(n, "bob", clock=SECOND) for n in ("alice", "greedy")}
        await catch_up(arena.store)
        await arena.sql(f"UPDATE turns SET offered_at = {time - 60_000}")
        await arena.sql(f"UPDATE heartbeats SET beat_at = {time} WHERE service != '{absent}'")
        await record_heartbeat(arena.store, absent, [0], at)
        await time_out(arena)
        for name, match in matches.items():
            await arena.send(name, match, move(2, 3), at=time)
        lasts = {name: (await arena.events(match))[1]["data"] for name, match in matches.items()}
        assert {name for name, data in lasts.items() if data.get("chargedMs") == 500} == spared


async def test_a_reset_of_the_clock_starts_every_open_turn_anew(arena, time):
    match, hour = await arena.match(clock=Clock(per_move_ms=60_000)), 3_600_000
    await offer(arena, time - hour, time + hour)
    await arena.store.write(heartbeats.add_outage, "command", time - hour, time + hour)
    await arena.store.write(clocks.reset)
    await time_out(arena)
    assert (await arena.send("alice", match, move(2, 3))).status == "accepted"


async def test_a_house_bot_never_loses_on_time(arena, time):
    arena.tokens["greedy"] = await arena.database.token("greedy")
    match = await arena.match("greedy", "bob", clock=Clock(per_move_ms=1))
    await offer(arena, time - 60_000, time)
    await time_out(arena)
    assert (await arena.send("greedy", match, move(2, 3), at=time)).status == "accepted"
    assert (await arena.events(match))[-1]["data"]["chargedMs"] == 1


@both_stores
async def test_a_stall_is_credited_for_its_length_and_outlives_a_long_outage(arena, time):
    match = await arena.match(clock=SECOND)
    await offer(arena, time - 600_000, time)
    await arena.store.write(heartbeats.add_stalls, [(time - 599_900, time - 599_840)])
    await arena.store.write(heartbeats.add_outage, "command", time - 599_500, time - 5000)
    await arena.store.write(heartbeats.tidy, time)
    await time_out(arena)
    assert (await arena.events(match))[-1]["data"]["creditedMs"] == 60 + 594_500 + 2000
    await catch_up(arena.store)
    await arena.store.write(heartbeats.tidy, time)
    assert await arena.sql("SELECT * FROM stalls") == []


@both_stores
async def test_one_gateways_silence_is_credited_for_half_a_minute(arena, time):
    match = await arena.match(clock=SECOND)
    await offer(arena, time - 20_000, time)
    await record_heartbeat(arena.store, "gateway", [0, 1], time)
    await record_heartbeat(arena.store, "gateway", [2], time - 19_900)
    await time_out(arena)
    assert await arena.result(match) is None
    await arena.sql("UPDATE turns SET offered_at = offered_at - 20000")
    await arena.sql(f"UPDATE heartbeats SET beat_at = {time - 39_900} WHERE beat_at < {time}")
    await arena.store.write(heartbeats.tidy, time)
    await time_out(arena)
    assert (await arena.events(match))[-1]["data"]["creditedMs"] == 30_000 + 2000


async def test_a_service_that_starts_again_credits_even_a_short_break(arena, time):
    await arena.match(clock=SECOND)
    await offer(arena, time - 900, time - 800)
    await Heartbeat(arena.store, "projector", Stalls()).beat(range(8), time - 400)
    assert await arena.sql("SELECT began_at, ended_at FROM outages") == [(time - 800, time - 400)]


async def test_a_silence_that_was_only_a_slow_heartbeat_is_on_record_too(arena, time):
    await offer(arena, time, time - 2000)
    heartbeat = Heartbeat(arena.store, "projector", Stalls())
    for at in (time - 1900, time - 1400):
        await heartbeat.beat(range(8), at)
    [(began, ended)] = await arena.sql("SELECT began_at, ended_at FROM outages")
    assert began == time - 1900 and ended >= time


async def test_no_time_out_overtakes_a_deferred_move_that_a_stall_excuses(arena, time):
    service, queue = intake(arena), MemoryQueue(8)
    async with queue.subscribe("commands", "test") as commands:
        watermark = Watermark(arena.store, queue, commands, Stalls())
        await watermark.advance(lambda: None)
        match = await arena.match(clock=SECOND)
        await offer(arena, time - 1400, time - 1300)
        await service.handle([queued(arena.entry("alice", match, move(2, 3), 0), time - 390)])
        await arena.store.write(heartbeats.add_stalls, [(time - 1000, time - 940)])
        await arena.sql(f"UPDATE heartbeats SET beat_at = {time} WHERE service != 'command'")
        await watermark.advance(lambda: service.deferred_since)
    await time_out(arena)
    await service.handle([])
    assert (await arena.events(match))[-1]["data"]["chargedMs"] == 950


async def test_a_published_deadline_stands_when_a_slow_heartbeat_proves_no_outage(arena, time):
    async def published():
        [turn] = await Queries(arena.another_ledger(), Stalls()).open_turns("alice")
        return instants.from_text(turn.deadline)

    await arena.match(clock=Clock(per_move_ms=5000))
    await offer(arena, time - 2000, time - 1600)
    during_the_silence = await published()
    for service in ("command", "projector", "bot"):
        await record_heartbeat(arena.store, service, range(8), time - 1000)
    assert await published() == during_the_silence == time + 3000
    await record_heartbeat(arena.store, "projector", range(8), time + 1000)
    assert await published() == time + 3000 + 2000 + 2000


async def test_no_one_times_out_during_a_silence_that_may_become_an_outage(arena, time):
    match = await arena.match(clock=SECOND)
    await offer(arena, time - 1400, time)
    await arena.sql(f"UPDATE heartbeats SET beat_at = {time - 1400} WHERE service = 'projector'")
    await time_out(arena)
    assert await arena.result(match) is None
    await record_heartbeat(arena.store, "projector", range(8), time)
    await time_out(arena)
    assert (await arena.result(match)).reason == "timeout"


async def test_a_time_out_that_was_refused_during_a_stall_is_tried_again(arena, time, monkeypatch):
    match = await arena.match(clock=SECOND)
    await offer(arena, time - 1700, time)
    execute = arena.ledger.execute

    async def after_a_stall(batch):
        await arena.sql(
            f"UPDATE heartbeats SET beat_at = {time - 1600} WHERE service = 'projector'"
        )
        await arena.ledger.read_uptime()
        [outcome] = await execute(batch)
        assert outcome.receipt.code == "forbidden"
        return [outcome]

    with monkeypatch.context() as patch:
        patch.setattr(arena.ledger, "execute", after_a_stall)
        await time_out(arena)
    await arena.sql(f"UPDATE heartbeats SET beat_at = {time}")
    await time_out(arena)
    assert (await arena.result(match)).reason == "timeout"


async def test_a_match_that_release_1_0_left_stuck_on_a_refused_time_out_ends(arena, time):
    match = await arena.match(clock=SECOND)
    await offer(arena, time - 1700, time)
    sent = trusted("@clock", TimeOut(), time, match, 0, f"{match}:0:{time - 700}")
    await arena.sql(
        "INSERT INTO receipts (agent_id, command_id, match_id, code, entered_at, sent) "
        f"VALUES ('@clock', '{sent.command.command_id}', '{match}', 'forbidden', 1, '{sent.sent}')"
    )
    await time_out(arena)
    assert (await arena.result(match)).reason == "timeout"


async def test_a_bank_pays_for_each_move_and_gains_the_increment(arena, time):
    match = await arena.match(clock=Clock(4000, 5000, 500), opening="f5d6")
    await offer(arena, time - 3000, time)
    await arena.send("alice", match, move(2, 2), at=time)
    await offer(arena, time - 100, time)
    assert await arena.sql("SELECT allowance_ms, bank_ms FROM turns") == [(4000, 5000)]
    await arena.send("bob", match, move(2, 3), at=time)
    await catch_up(arena.store)
    assert await arena.sql("SELECT allowance_ms, bank_ms FROM turns") == [(2500, 2500)]


async def test_illegal_moves_forfeit_only_where_limited_and_restart_no_clock(arena, time):
    limited, free = await arena.match(max_illegal_moves=3), await arena.match()
    await offer(arena, time - 7, time)
    for match in (limited, free):
        await arena.send("bob", match, move(0, 0))
        await arena.send("alice", match, move(3, 3))
        await arena.send("alice", match, move(9, 9))
    await catch_up(arena.store)
    assert await arena.sql("SELECT offered_at FROM turns") == [(time - 7,)] * 2
    assert (await arena.send("alice", free, move(0, 0))).result is None
    last = await arena.send("alice", limited, move(0, 0))
    assert (last.code, last.result.reason, last.result.winner) == ("no_flips", "forfeit", "bob")


async def test_a_silent_agent_loses_on_time(arena):
    async with arena.running("command", "projector"):
        match = await arena.match(clock=Clock(per_move_ms=100))
        result = await until(lambda: arena.result(match))
    assert (result.reason, result.winner) == ("timeout", "bob")
    [(body,)] = await arena.sql("SELECT body FROM events WHERE type = 'MatchEnded'")
    assert json.loads(body)["actor"] == "@clock"
