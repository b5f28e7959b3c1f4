"""Growing the results tree from the log. Any number of processes may do so at once."""

import asyncio
from collections.abc import Mapping, Sequence
from math import inf
from time import monotonic

from sqlalchemy import Connection

from fliplog.audit.tree.reading import root_of_tile
from fliplog.audit.tree.selection import select_leaves
from fliplog.audit.tree.tiles import WIDTH, Tile
from fliplog.errors import NewerEventError
from fliplog.runtime.clock import now
from fliplog.store.contract import Store
from fliplog.store.queries import instances, tree
from fliplog.store.queries.tree import LeafRow

MAX_STEP_EVENTS = 4000
"""The most events that one step looks at, over all partitions."""
REQUEST_WAIT_SECONDS = 2.0
"""Seconds for which a request waits for the tree."""

_POLL_SECONDS = 0.03
_STALLED_SECONDS = 6.0
"""A projector that leaves the tree as it is for this long, beyond any rest, is not waited for."""


async def grow(store: Store, max_events: int = MAX_STEP_EVENTS) -> bool:
    """Take in the next stretch of the log, and return whether the log went on beyond it.

    Raises NewerEventError when all that is left lies behind an event of a newer release.
    """
    progress = await store.read(tree.progress)
    if all(at.taken >= at.appended for at in progress.values()):
        return False
    return await store.write(_step, max_events)


async def wait_for_tree(store: Store, seconds: float | None) -> bool:
    """Wait until the tree has every leaf that the log holds now. False if that was not in time.

    A running projector is waited for. Without one we do its work, if our database role may.
    """
    deadline = monotonic() + (inf if seconds is None else seconds)
    target = await store.read(_target)
    behind, moved_at = None, monotonic()
    while target:
        before, (behind, has_projector, may_grow) = behind, await store.read(_lag, target)
        if not behind:
            break
        if behind != before:
            moved_at = monotonic()
        if monotonic() >= deadline:
            return False
        if has_projector and monotonic() - moved_at < _STALLED_SECONDS:
            await asyncio.sleep(_POLL_SECONDS)
            continue
        if not may_grow:
            return False
        try:
            await store.write(_step, MAX_STEP_EVENTS)
        except NewerEventError:
            if seconds is None:
                raise
            return False
    return True


def _target(connection: Connection) -> dict[int, int]:
    """The positions that the tree must reach. Moves alone, as in play, are not waited for."""
    behind = {p: at for p, at in tree.progress(connection).items() if at.taken < at.appended}
    if sum(at.appended - at.taken for at in behind.values()) <= MAX_STEP_EVENTS:
        found = select_leaves(connection, behind)
        if not found.newer:
            return {event.partition: event.position for event, _ in found.leaves}
    return {partition: at.appended for partition, at in behind.items()}


def _lag(connection: Connection, target: Mapping[int, int]) -> tuple[int, bool, bool]:
    """How many events the tree is short of the target, if a projector runs, and if we may write."""
    progress = tree.progress(connection)
    behind = sum(max(0, position - progress[p].taken) for p, position in target.items())
    has_projector = bool(instances.alive(connection, "projector", now()))
    return behind, has_projector, tree.may_grow(connection)


def _step(connection: Connection, max_events: int) -> bool:
    """Read and write under the lock, so that no leaf outlives its event in a failover."""
    tree.lock(connection)
    behind = {p: at for p, at in tree.progress(connection).items() if at.taken < at.appended}
    share = max(1, max_events // max(1, len(behind)))
    stretches = {p: (at.taken, min(at.appended, at.taken + share)) for p, at in behind.items()}
    found = select_leaves(connection, stretches)
    moved = {p: position for p, position in found.reached.items() if position > behind[p].taken}
    if found.newer and not moved:
        raise found.newer
    if found.leaves:
        size = tree.size(connection)
        rows = [
            LeafRow(number, event.stream_id, event.version, digest)
            for number, (event, digest) in enumerate(found.leaves, size)
        ]
        append_leaves(connection, rows)
    tree.move_cursors(connection, moved)
    return any(position < behind[p].appended for p, position in moved.items())


def append_leaves(connection: Connection, rows: Sequence[LeafRow]) -> None:
    """Store the tree's next leaves, and the root of each tile that they fill."""
    tree.add_leaves(connection, rows)
    before, after, level = rows[0].number, rows[-1].number + 1, 0
    while (before := before // WIDTH) < (after := after // WIDTH):
        for index in range(before, after):
            value = root_of_tile(connection, Tile(level, index))
            tree.add_hash(connection, level + 1, index, value)
        level += 1
