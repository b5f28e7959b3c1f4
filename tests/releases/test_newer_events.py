"""An event from a newer release is never passed, and one of an older schema is upcast."""

import asyncio
import json
from typing import ClassVar

import pytest
from msgspec.structs import replace

from fliplog.audit.verify import verify
from fliplog.command.service import CommandService
from fliplog.domain.events import MatchAnnulled, PlayerResigned, Versioned
from fliplog.errors import NewerEventError
from fliplog.projections.follow import catch_up
from fliplog.projector.service import Projector
from fliplog.protocol import envelope
from fliplog.protocol.messages import encode
from fliplog.protocol.partitions import partition_of
from fliplog.queue.contract import Message
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime, together
from fliplog.store.queries import instances
from fliplog.store.rows import Append, NewEvent
from tests.support.arena import RESIGN, SECRET, both_stores, move, until
from tests.support.command_line import fliplog
from tests.support.over_http import gateway, problem

newer_events = pytest.mark.parametrize(
    "newer", [("MatchAdjourned", 1), ("DiscPlaced", 2)], ids=["type", "schema"]
)


async def append_newer(arena, match, kind, schema):
    """Append to a match as a newer release would."""
    stream = await arena.ledger.streams.latest(match)
    version, partition = stream.version + 1, partition_of(match, arena.ledger.partitions)
    first = (await arena.events(match))[0]
    changed = {"version": version, "type": kind, "schema": schema, "prevHash": stream.last_hash}
    body = json.dumps(first | changed | {"data": {"until": "noon"}})
    event = NewEvent(partition, match, version, kind, body, envelope.body_hash(body.encode()))
    assert await arena.store.append(Append([], [event], []))


@both_stores
@newer_events
async def test_the_services_wait_and_say_why_with_no_cursor_moved_and_no_receipt(arena, newer):
    match, store, identity = await arena.match(), arena.store, arena.database.identity
    await catch_up(store)
    await append_newer(arena, match, *newer)
    cursors = await arena.sql("SELECT projected FROM cursors ORDER BY partition")
    life, queue = Lifetime(), MemoryQueue(identity.partitions)
    command = CommandService(store, queue, identity, SECRET, life.stalls, 10)
    running = asyncio.ensure_future(
        together(command.run(life), Projector(store, queue, identity, SECRET).run(life))
    )
    await until(lambda: "upgrade" in life.not_ready.get("projecting", ""))
    await until(lambda: "commands" not in life.not_ready)
    sent = arena.entry("alice", match, move(2, 3))
    await queue.publish("commands", [Message(match, sent.signed, {"signature": sent.signature})])

    await until(lambda: "executing" in life.not_ready)
    for task in ("executing", "projecting"):
        assert newer[0] in life.not_ready[task] and "upgrade Fliplog" in life.not_ready[task]

    async def gave_up_its_share():
        return not await store.read(instances.alive, "projector", now())

    await until(gave_up_its_share)
    life.stop()
    await running
    assert await arena.sql("SELECT projected FROM cursors ORDER BY partition") == cursors
    assert await arena.sql("SELECT * FROM receipts WHERE agent_id = 'alice'") == []


@pytest.mark.server
@newer_events
async def test_readers_say_to_upgrade_and_the_audit_goes_on(arena, newer):
    match, other = await arena.match(), await arena.match()
    await append_newer(arena, match, *newer)
    async with gateway(arena) as http:
        answer = await http.get(f"/v1/matches/{match}")
        assert problem(answer) == (503, "unavailable")
        assert "upgrade Fliplog" in answer.json()["detail"]
        assert (await http.act("alice", other, RESIGN)).is_success
    for command in (("replay", match), ("export", match, "--format", "pgn"), ("rebuild",)):
        assert "upgrade Fliplog" in fliplog(*command, exits=1).err
    report = await verify(arena.store, arena.database.identity)
    [fault] = report.faults
    assert (fault.stream_id, fault.version, report.matches) == (match, 2, 2)
    assert "upgrade Fliplog" in fault.cause


class Annulled(Versioned, frozen=True):
    """`MatchAnnulled` as it might be two schema versions from now."""

    schema: ClassVar[int] = 3
    reasons: list[str]
    by_appeal: bool


Annulled.__name__ = MatchAnnulled.__name__
UPCASTERS = {
    ("MatchAnnulled", 1): lambda data: {"reasons": [data["reason"]]},
    ("MatchAnnulled", 2): lambda data: data | {"byAppeal": False},
}


@pytest.mark.parametrize(
    ("schema", "data"),
    [
        (1, {"reason": "Why"}),
        (2, {"reasons": ["Why"]}),
        (3, {"reasons": ["Why"], "byAppeal": False}),
    ],
)
def test_each_older_schema_of_a_type_is_upcast_step_by_step(schema, data):
    readers = envelope.make_readers([Annulled, PlayerResigned], UPCASTERS)
    stored = envelope.Envelope("m", 2, "MatchAnnulled", schema, "", "op", "c", data, None)
    assert envelope.read_event(encode(stored), readers).data == Annulled(["Why"], False)
    unchanged = replace(stored, type="PlayerResigned", schema=1, data={"mark": "B"})
    assert envelope.read_event(encode(unchanged), readers).data == PlayerResigned("B")
    with pytest.raises(NewerEventError):
        envelope.read_event(encode(replace(unchanged, schema=2)), readers)


def test_a_raised_schema_without_its_upcaster_is_found_at_once():
    with pytest.raises(KeyError, match="MatchAnnulled"):
        envelope.make_readers([Annulled], {})
