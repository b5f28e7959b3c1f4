"""Checking the log's partitions: their positions, their heads and their running hashes.

Each event's running hash follows from the one that is stored before it. So the events may be
checked in any order, and the audit does so in the one pass in which it referees their streams.
"""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from fliplog.audit import queries as audit
from fliplog.audit.log_checkpoint import CheckpointHead
from fliplog.audit.queries import EventRow, PartitionHead
from fliplog.audit.report import Check, Fault, Report
from fliplog.protocol.envelope import FIRST_LOG_HASH, log_hash
from fliplog.store.contract import Store

Ends = Mapping[int, int]
"""The position of each partition's head when the audit began. The log may grow meanwhile."""


async def check_positions(
    store: Store,
    partition: int,
    head: PartitionHead,
    signed: CheckpointHead | None,
    page_size: int,
    report: Report,
) -> int:
    """Check a partition for gaps, and against its head and a log checkpoint. Counts its events."""

    def fault(check: Check, cause: str, position: int) -> None:
        report.add(Fault(check, cause, partition=partition, position=position))

    reached = count = 0
    while runs := await store.read(audit.next_runs, partition, reached, head.position, page_size):
        for first, last in runs:
            if first != reached + 1:
                fault("position", _missing(reached + 1, first - 1), reached + 1)
            reached, count = last, count + last - first + 1
    promised = signed.position if signed else 0
    stored = await store.read(_running_hashes, [(partition, reached), (partition, promised)])
    if reached < head.position:
        fault("position", f"the tail is cut: {_missing(reached + 1, head.position)}", reached + 1)
    elif stored.get((partition, reached)) != head.log_hash:
        fault("hash", "the head's hash is not that of its last event", reached)
    if head.last_event > head.position:
        fault("position", f"events go on past the head, to {head.last_event}", head.position + 1)
    if head.projected > head.position:
        fault("position", f"the head went back: {head.projected} was projected", head.position + 1)
    if promised > reached:
        fault("checkpoint", f"the log checkpoint goes on to position {promised}", reached + 1)
    elif signed and stored.get((partition, promised), FIRST_LOG_HASH).hex() != signed.log_hash:
        fault("checkpoint", "history up to here is not what the log checkpoint signed", promised)
    return count


async def check_hashes(
    store: Store, rows: Sequence[EventRow], digests: Sequence[bytes], ends: Ends, report: Report
) -> int:
    """Check the running hash of each of these events that lies within `ends`, and count those.

    An event that follows a gap is passed over, since `check_positions` names the gap.
    """
    doubtful, count = [], 0
    last_partition, last_position, last_hash = -1, -1, b""
    for row, digest in zip(rows, digests, strict=True):
        _, _, _, partition, position, _, stored = row
        if 0 < position <= ends.get(partition, 0):
            count += 1
            # The events of one command lie together, so the row before is often the one needed.
            follows = position == last_position + 1 and partition == last_partition
            if not follows or log_hash(last_hash, digest) != stored:
                doubtful.append((row, digest))
        last_partition, last_position, last_hash = partition, position, stored
    found = await store.read(_running_hashes, [(row[3], row[4] - 1) for row, _ in doubtful])
    for (stream_id, version, _, partition, position, _, stored), digest in doubtful:
        previous = found.get((partition, position - 1))
        if previous is not None and log_hash(previous, digest) != stored:
            cause = "the event does not have the hash that the log recorded for it"
            report.add(Fault("hash", cause, stream_id, version, partition, position))
    return count


def _running_hashes(
    connection: Connection, places: Sequence[tuple[int, int]]
) -> dict[tuple[int, int], bytes]:
    """The running hash at each place that the log has. Position 0 is a partition's beginning."""
    beginnings = {place: FIRST_LOG_HASH for place in places if place[1] == 0}
    return audit.log_hashes(connection, places) | beginnings


def _missing(first: int, last: int) -> str:
    if first == last:
        return f"position {first} is missing"
    return f"positions {first} to {last} are missing"
