"""The audit of the whole log checks the results tree against it."""

from fliplog.audit.tree.growth import grow
from fliplog.audit.verify import BatchSizes
from tests.audit.tampering import audit, drop_guard, finished_match, rewrite
from tests.audit.tree.planting import register_many
from tests.support.arena import both_stores

OTHER_HASH = "(SELECT digest FROM tree_leaves WHERE stream_id = 'agent:alice' AND version = 1)"
LEVEL = "(SELECT min(partition) FROM tree_cursors JOIN heads USING (partition, position))"
TAMPERINGS = {
    f"UPDATE tree_leaves SET digest = {OTHER_HASH} WHERE stream_id = 'MATCH'": [
        "is not this event's hash"
    ],
    "DELETE FROM tree_leaves WHERE stream_id = 'MATCH'": ["has no leaf"],
    "DELETE FROM tree_leaves WHERE number = 5": ["has no leaf", "leaf 5 is missing"],
    "UPDATE tree_leaves SET number = -1 WHERE stream_id = 'MATCH'": ["has no leaf"],
    "UPDATE tree_leaves SET number = 1000000000000000 WHERE stream_id = 'MATCH'": ["is missing"],
    f"INSERT INTO tree_leaves SELECT max(number) + 1, 'MATCH', 2, {OTHER_HASH} FROM tree_leaves": [
        "is of no event in the log that should have one"
    ],
    f"UPDATE tree_hashes SET hash = {OTHER_HASH}": ["hash 0 of level 1 is not the root"],
    "DELETE FROM tree_hashes": ["hash 0 of level 1 is missing"],
    f"INSERT INTO tree_hashes VALUES (2, 0, {OTHER_HASH})": ["level 2 has 1 stored hashes"],
    f"UPDATE tree_cursors SET position = 9999 WHERE partition = {LEVEL}": ["past the head"],
}
TABLES = ("tree_leaves", "tree_hashes", "tree_cursors")


async def grown(arena):
    """A tree of over one tile, whose last leaf is the end of the match that is returned."""
    await register_many(arena, 256)
    await grow(arena.store)
    match = await finished_match(arena)
    await grow(arena.store)
    return match


@both_stores
async def test_each_tampering_with_the_tree_is_named(arena):
    match, sizes = await grown(arena), BatchSizes(tree=20)
    await finished_match(arena)
    assert (await audit(arena, sizes=sizes)).faults == [], "a tree that is behind is not at fault"
    await drop_guard(arena, TABLES[:2])
    for table in TABLES:
        await arena.sql(f"CREATE TABLE honest_{table} AS SELECT * FROM {table}")
    for statement, causes in TAMPERINGS.items():
        await arena.sql(statement.replace("MATCH", match))
        faults = (await audit(arena, sizes=sizes)).faults
        assert [fault.check for fault in faults] == ["tree"] * len(causes), statement
        for fault, cause in zip(faults, causes, strict=True):
            assert cause in fault.cause, statement
        for table in TABLES:
            await arena.sql(f"DELETE FROM {table}")
            await arena.sql(f"INSERT INTO {table} SELECT * FROM honest_{table}")


async def test_a_match_rewritten_with_all_its_hashes_differs_from_its_leaf(arena):
    match = await grown(arena)
    await rewrite(arena, match, lambda events: [e | {"at": events[0]["at"]} for e in events])
    last = len(await arena.events(match))
    faults = [(f.check, f.stream_id, f.version) for f in (await audit(arena)).faults]
    assert ("tree", match, last) in faults
