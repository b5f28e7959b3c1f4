"""Checking the results tree against the log, as far as the tree's cursors say that it has grown."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress

from sqlalchemy import Connection

from fliplog.audit.report import Fault, Report
from fliplog.audit.tree.reading import DamagedTreeError, root_of_tile
from fliplog.audit.tree.selection import Selection, select_leaves
from fliplog.audit.tree.tiles import HEIGHT, WIDTH, Tile, width_in
from fliplog.store.contract import Store
from fliplog.store.queries import tree
from fliplog.store.queries.tree import LeafRow, TreeCursor


async def check_tree(
    store: Store, partitions: int, page_size: int, report: Report
) -> AsyncIterator[tuple[int, int]]:
    """Add the tree's faults to a report. Yields how many more events are done, and of how many.

    The tree may grow meanwhile: what it held at the start is checked. Besides one page, this keeps
    one bit for each leaf.
    """
    cursors, size, hash_counts = await store.read(_extent)
    for lost in sorted(set(range(partitions)) - cursors.keys()):
        report.add(Fault("tree", "the tree has no cursor in this partition", partition=lost))
    # For each tile, a bit for each of its leaves that an event of the log calls for.
    called_for: dict[int, int] = defaultdict(int)
    total = sum(min(at) for at in cursors.values())
    for partition, at in cursors.items():
        if at.taken > at.appended:
            cause = f"the tree has taken in events up to {at.taken}, which is past the head"
            report.add(Fault("tree", cause, partition=partition, position=at.appended + 1))
        after = 0
        while after < min(at):
            due, stored = await store.read(
                _due_and_stored_leaves, partition, after, min(after + page_size, *at)
            )
            for number in _check_stretch(due, stored, report):
                called_for[number // WIDTH] |= 1 << number % WIDTH
            # The check of its stream names an event of a newer release. We go on after it.
            reached = due.reached[partition] + (1 if due.newer else 0)
            yield reached - after, total
            after = reached
    if await _check_leaves(store, size, called_for, report):
        await _check_hashes(store, size, hash_counts, report)


def _extent(connection: Connection) -> tuple[dict[int, TreeCursor], int, dict[int, int]]:
    return tree.progress(connection), tree.size(connection), tree.hash_counts(connection)


def _due_and_stored_leaves(
    connection: Connection, partition: int, after: int, to: int
) -> tuple[Selection, list[LeafRow]]:
    """The leaves that a stretch of the log calls for, and those that the tree has for them."""
    due = select_leaves(connection, {partition: (after, to)})
    keys = [(event.stream_id, event.version) for event, _ in due.leaves]
    return due, tree.find_leaves(connection, keys)


def _check_stretch(due: Selection, stored: list[LeafRow], report: Report) -> list[int]:
    """Check that each event has its leaf, and return those leaves' indexes."""
    found = {
        (leaf.stream_id, leaf.version): leaf
        for leaf in stored
        if isinstance(leaf.number, int) and leaf.number >= 0
    }
    for event, digest in due.leaves:
        where = event.stream_id, event.version, event.partition, event.position
        if (leaf := found.get((event.stream_id, event.version))) is None:
            report.add(Fault("tree", "the event has no leaf in the tree", *where))
        elif leaf.digest != digest:
            report.add(Fault("tree", f"leaf {leaf.number} is not this event's hash", *where))
    return [leaf.number for leaf in found.values()]


async def _check_leaves(
    store: Store, size: int, called_for: dict[int, int], report: Report
) -> bool:
    """Name the leaves that no event calls for. False at the first gap among the leaves."""
    for start in range(0, size, WIDTH):
        width, bits = width_in(size, 0, start // WIDTH), called_for[start // WIDTH]
        if bits == (1 << width) - 1:
            continue
        leaves = {leaf.number: leaf for leaf in await store.read(tree.leaves, start, start + width)}
        for number in range(start, start + width):
            if (leaf := leaves.get(number)) is None:
                report.add(Fault("tree", f"leaf {number} is missing"))
                return False
            if not bits >> (number - start) & 1:
                cause = f"leaf {number} is of no event in the log that should have one"
                report.add(Fault("tree", cause, leaf.stream_id, leaf.version))
    return True


async def _check_hashes(store: Store, size: int, counts: dict[int, int], report: Report) -> None:
    """Check that the root of each full tile is stored one level up, and that nothing else is."""
    due = {level: size >> HEIGHT * level for level in range(1, size.bit_length() // HEIGHT + 1)}
    for level in sorted(due.keys() | counts.keys(), key=str):
        has, should = counts.get(level, 0), due.get(level, 0)
        if has > should:
            cause = f"level {level} has {has} stored hashes, where {size} leaves make {should}"
            report.add(Fault("tree", cause))
        for index in range(should):
            if cause := await store.read(_hash_fault, level, index):
                report.add(Fault("tree", f"stored hash {index} of level {level} {cause}"))


def _hash_fault(connection: Connection, level: int, index: int) -> str:
    """What is wrong with a stored hash, if anything."""
    stored = tree.hashes(connection, level, index, index + 1)
    if not stored:
        return "is missing"
    with suppress(DamagedTreeError):  # That fault has been named, one level down.
        if stored != [root_of_tile(connection, Tile(level - 1, index))]:
            return "is not the root of the tile below it"
    return ""
