"""Checking a download against the signed heads and the tree, before it is committed."""

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from fliplog.audit.log_key import remember_public_key
from fliplog.audit.mirror.download import Download
from fliplog.audit.mirror.faults import MirrorError, place
from fliplog.audit.mirror.kept import Kept, SignedHeads, save_kept
from fliplog.audit.mirror.source import fetch_leaves
from fliplog.audit.tree import reading
from fliplog.audit.tree.growth import append_leaves
from fliplog.audit.tree.selection import select_leaves
from fliplog.audit.tree.tiles import WIDTH, Tile, width_in
from fliplog.audit.tree.tree_head import TreeHead
from fliplog.audit.tree.watch.remote import RemoteLog
from fliplog.store.queries import identity, tree
from fliplog.store.queries.tree import TreeCursor

_ROWS_PER_STEP = 10_000


async def accept(
    connection: Connection, log: RemoteLog, download: Download, signed: SignedHeads
) -> int:
    """Add the tree's leaves, and commit if all is as it was signed. Raises MirrorError.

    Returns how many of the copy's events still wait for their leaves in the signed tree.
    """
    unsigned = [p for p, head in enumerate(signed.heads) if head != download.heads[p]]
    if download.fork and not unsigned:
        raise MirrorError("forked", f"It signed another history up to {place(*download.fork)}.")
    download.writer.check_left_out()  # First, since a broken link shows which event is at fault.
    if unsigned:
        where = place(unsigned[0], download.heads[unsigned[0]][0])
        raise MirrorError("altered", f"The events up to {where} are not those that were signed.")
    download.writer.retry_left_out()
    identity.set_epoch(connection, signed.checkpoint.epoch)
    waiting = _match_leaves(connection, await _add_leaves(connection, log, signed.tree))
    remember_public_key(connection, signed.checkpoint.key, replacing=True)
    save_kept(connection, Kept(signed, download.bookmark))
    connection.commit()
    return waiting


async def _add_leaves(connection: Connection, log: RemoteLog, signed: TreeHead) -> int:
    """Add the new leaves, check that they give the signed root, and count them."""
    held, size = tree.size(connection), signed.size
    for index in range(held // WIDTH, -(-size // WIDTH) if size > held else 0):
        leaves = await fetch_leaves(log, Tile(0, index, width_in(size, 0, index)))
        try:
            append_leaves(connection, [leaf for leaf in leaves if leaf.number >= held])
        except IntegrityError:
            raise MirrorError("bad_tiles", "The server's tree has one event twice.") from None
    if reading.head(connection) != signed:
        raise MirrorError("bad_tiles", "The server's leaves do not lead to the signed root.")
    return size - held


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
