"""Checking a download and adding it to the copy, in one transaction that any fault rolls back."""

from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from fliplog.audit.log_key import remember_public_key
from fliplog.audit.mirror.faults import MirrorError, place
from fliplog.audit.mirror.kept import Heads, Kept, save_kept
from fliplog.audit.tree import reading
from fliplog.audit.tree.growth import append_leaves
from fliplog.audit.tree.selection import select_leaves
from fliplog.audit.tree.tree_head import TreeHead
from fliplog.protocol.envelope import body_hash
from fliplog.store import tables
from fliplog.store.queries import identity, tree
from fliplog.store.queries.tree import LeafRow, TreeCursor
from fliplog.store.upsert import upsert

_ROWS_PER_STEP = 10_000
_CACHE_KB = 32_000

_HELD = "(SELECT position FROM heads WHERE partition = new.partition)"
_FORK = f"""
SELECT partition, position FROM new_events AS new WHERE position = {_HELD}
AND log_hash != (SELECT log_hash FROM heads WHERE partition = new.partition)"""
_COPY = f"""
INSERT INTO events SELECT partition, position, stream_id, version, type, body, log_hash
FROM new_events AS new WHERE position > {_HELD}"""
_UNLINKED = """
SELECT new.partition, new.position, new.stream_id, new.version, new.prev_hash, e.position, e.body
FROM new_events AS new
LEFT JOIN events AS e ON e.stream_id = new.stream_id AND e.version = new.version - 1
WHERE NOT new.is_linked"""


def accept(connection: Connection, download: Path, reached: Heads, kept: Kept) -> int:
    """Add a download whose events led to the `reached` heads. Raises MirrorError.

    Returns how many of the copy's events still wait for their leaves in the signed tree.
    """
    run, signed = connection.exec_driver_sql, kept.signed
    run(f"PRAGMA cache_size = -{_CACHE_KB}")
    run("ATTACH ? AS download", (str(download),))
    unsigned = [p for p, head in enumerate(signed.heads) if head != reached[p]]
    if not unsigned and (fork := run(_FORK).first()):
        raise MirrorError("forked", f"It signed another history up to {place(*fork)}.")
    try:
        run(_COPY)
    except IntegrityError:
        raise MirrorError("altered", "Two events have one version of one stream.") from None
    _check_links(connection)  # First, since a broken link shows which event is at fault.
    if unsigned:
        where = place(unsigned[0], reached[unsigned[0]][0])
        raise MirrorError("altered", f"The events up to {where} are not those that were signed.")
    upsert(connection, tables.heads, [(p, *head) for p, head in enumerate(reached)])
    identity.set_epoch(connection, signed.checkpoint.epoch)
    waiting = _match_leaves(connection, _add_leaves(connection, signed.tree))
    remember_public_key(connection, signed.checkpoint.key, replacing=True)
    save_kept(connection, kept)
    return waiting


def _check_links(connection: Connection) -> None:
    """Check that each event follows the one before it in its stream."""
    with connection.exec_driver_sql(_UNLINKED) as rows:
        for partition, position, stream_id, version, prev_hash, before, body in rows:
            if body and before < position and body_hash(body.encode()).hex() == prev_hash:
                continue
            this = f"version {version}, at {place(partition, position)}"
            earlier = f"Version {version - 1} of {stream_id[:200]}"
            if version == 1:
                raise MirrorError("altered", f"In {stream_id[:200]}, {this}, has a prevHash.")
            if body is None:
                raise MirrorError("missing", f"{earlier} does not come before {this}.")
            if before > position:
                raise MirrorError("reordered", f"{earlier} comes after {this}.")
            raise MirrorError("altered", f"{earlier} does not have the hash named by {this}.")


def _add_leaves(connection: Connection, signed: TreeHead) -> int:
    """Add the new leaves, check that they give the signed root, and count them."""
    held = tree.size(connection)
    query = "SELECT * FROM new_leaves WHERE number >= ? ORDER BY number LIMIT ?"
    try:
        for first in range(held, signed.size, _ROWS_PER_STEP):
            rows = connection.exec_driver_sql(query, (first, _ROWS_PER_STEP))
            append_leaves(connection, list(map(LeafRow._make, rows)))
    except IntegrityError:
        raise MirrorError("bad_tiles", "The server's tree has one event twice.") from None
    if reading.head(connection) != signed:
        raise MirrorError("bad_tiles", "The server's leaves do not lead to the signed root.")
    return signed.size - held


def _match_leaves(connection: Connection, new_leaves: int) -> int:
    """Check that the new leaves are the log's own, and count the events that have none yet."""
    counts = [_match_partition(connection, p, at) for p, at in tree.progress(connection).items()]
    if strays := new_leaves - sum(matched for matched, _ in counts):
        cause = f"The log has no event for {strays} of the signed tree's leaves."
        raise MirrorError("missing", cause)
    return sum(waiting for _, waiting in counts)


def _match_partition(connection: Connection, partition: int, at: TreeCursor) -> tuple[int, int]:
    """Move the tree's cursor as far as the leaves go. Counts the events with one, and without.

    The tree may lag behind the log, but it takes in a partition in order.
    """
    matched, waiting, taken = 0, 0, at.appended
    for after in range(at.taken, at.appended, _ROWS_PER_STEP):
        due = select_leaves(connection, {partition: (after, after + _ROWS_PER_STEP)})
        if due.newer:
            raise due.newer
        found = tree.find_leaves(connection, [(e.stream_id, e.version) for e, _ in due.leaves])
        digests = {(leaf.stream_id, leaf.version): leaf.digest for leaf in found}
        for event, digest in due.leaves:
            signed = digests.get((event.stream_id, event.version))
            if signed is None:
                waiting, taken = waiting + 1, min(taken, event.position - 1)
            elif waiting:
                cause = f"The signed tree leaves out the event at {place(partition, taken + 1)}."
                raise MirrorError("missing", cause)
            elif signed != digest:
                name = f"Version {event.version} of {event.stream_id[:200]}"
                raise MirrorError("altered", f"{name} is not the event in the signed tree.")
            else:
                matched += 1
    tree.move_cursors(connection, {partition: taken})
    return matched, waiting
