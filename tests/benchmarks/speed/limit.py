"""The limit: a bare batched insert of the very rows that a run of ours has written."""

import time

import asyncpg

from tests.benchmarks.speed.scenes import opened

TYPES = {
    "events": "smallint bigint text int text text bytea",
    "receipts": "text text text text text int text bigint text",
}
MOVES = {
    "events": "SELECT * FROM events WHERE version > 1 ORDER BY version, partition, position",
    "receipts": "SELECT * FROM receipts WHERE agent_id NOT LIKE '@%' ORDER BY turn_number",
}


async def insert_rate(source_url, empty_url, batch=500):
    """Moves a second, at one transaction for each `batch` of them."""
    async with opened(empty_url):
        pass
    source, target = await asyncpg.connect(source_url), await asyncpg.connect(empty_url)
    rows = {table: await source.fetch(query) for table, query in MOVES.items()}
    rows["events"] = [(row[0], row[1] + 1000, *row[2:]) for row in rows["events"]]
    count = max(1, len(rows["receipts"]) // batch)
    batches = [
        [c for each in rows.values() for c in zip(*_share(each, n, count), strict=True)]
        for n in range(count)
    ]
    numbers = iter(range(1, 99))
    inserts = [
        f"INSERT INTO {table} SELECT * FROM unnest("
        + ", ".join(f"${next(numbers)}::{kind}[]" for kind in kinds.split())
        + ")"
        for table, kinds in TYPES.items()
    ]
    statement = await target.prepare("WITH e AS ({}) {}".format(*inserts))
    began = time.perf_counter()
    for columns in batches:
        await statement.fetch(*columns)
    seconds = time.perf_counter() - began
    await source.close()
    await target.close()
    yield {"limit": len(rows["receipts"]) / seconds}


def _share(rows, number, count):
    return rows[len(rows) * number // count : len(rows) * (number + 1) // count]
