"""Ways to give the stored tree many leaves, and to look at them."""

import hashlib
import json

from fliplog.domain.commands import RegisterAgent
from fliplog.ledger.execute import trusted
from fliplog.protocol.partitions import partition_of
from fliplog.runtime.clock import now
from fliplog.store.rows import Append, NewEvent


async def register_many(arena, count, prefix="agent"):
    """Register agents, each of which is one leaf."""
    actions = (RegisterAgent(f"{prefix}-{number}", "player") for number in range(count))
    await arena.ledger.execute([trusted("@cli:test", action, now()) for action in actions])


async def append_raw(arena, stream_id, types):
    """Begin a stream with events that have a type and nothing else, which is all the tree reads."""
    partition, events = partition_of(stream_id, arena.ledger.partitions), []
    for version, kind in enumerate(types, 1):
        body = json.dumps({"streamId": stream_id, "version": version, "type": kind})
        digest = hashlib.sha256(body.encode()).digest()
        events.append(NewEvent(partition, stream_id, version, kind, body, digest))
    assert await arena.store.append(Append([], events, []))


async def leaf_keys(arena):
    rows = await arena.sql("SELECT stream_id, version FROM tree_leaves ORDER BY number")
    return list(map(tuple, rows))


async def entries(arena):
    rows = await arena.sql("SELECT stream_id, version, digest FROM tree_leaves ORDER BY number")
    return [f"{stream} {version} {digest.hex()}\n".encode() for stream, version, digest in rows]
