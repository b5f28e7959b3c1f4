"""The audit's queries: the log as stored, a page at a time, each page from one snapshot."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, text

from fliplog.store.queries.lookup import as_bytes, body_bytes, events_at, plain_rows
from fliplog.store.queries.receipts import ReceiptKey
from fliplog.store.rows import MatchRow, ReceiptRow

EventRow = tuple[str, int, str, int, int, bytes, bytes]
"""An event's stream id, version, type, partition, position, body and running hash."""


class PartitionHead(NamedTuple):
    """A partition's head, with the furthest position that an event or a cursor claims."""

    position: int
    log_hash: bytes
    last_event: int
    projected: int


class StreamPage(NamedTuple):
    """Whole streams with ids in a range, and all that other tables hold for that range.

    `last` ends the range, and is None where the range runs to the end of the log.
    """

    events: Sequence[EventRow]
    accepted: Sequence[Any]
    rows: dict[str, MatchRow]
    projected: dict[int, int]
    last: str | None


def partition_heads(connection: Connection) -> dict[int, PartitionHead]:
    found = connection.exec_driver_sql(f"""
        SELECT h.partition, h.position, {as_bytes(connection, "h.log_hash")},
            coalesce((SELECT max(position) FROM events WHERE partition = h.partition), 0),
            coalesce((SELECT projected FROM cursors WHERE partition = h.partition), 0)
        FROM heads AS h ORDER BY h.partition""")
    return {partition: PartitionHead(*rest) for partition, *rest in found}


def next_runs(
    connection: Connection, partition: int, after: int, to: int, limit: int
) -> list[tuple[int, int]]:
    """A partition's next positions, at most `limit`, as the first and last of each unbroken run."""
    within = "FROM events WHERE partition = :partition AND position > :after AND position <= :to"
    last = min(to, after + limit)
    bounds = {"partition": partition, "after": after, "to": last}
    # SQLite lets a tamperer store a position such as 2.5, which must not fill a gap.
    count = text(f"SELECT count(*) {within} AND position = CAST(position AS bigint)")
    if last > after and connection.scalar(count, bounds) == last - after:
        return [(after + 1, last)]
    query = text(f"SELECT position {within} ORDER BY position LIMIT {limit:d}")
    return [(position, position) for position in connection.scalars(query, bounds | {"to": to})]


def log_hashes(
    connection: Connection, places: Sequence[tuple[int, int]]
) -> dict[tuple[int, int], bytes]:
    """The stored running hashes, by partition and position."""
    return events_at(connection, places, as_bytes(connection, "log_hash"))


def streams_after(
    connection: Connection, after: str | None, until: str | None, size: int
) -> StreamPage:
    """Read whole streams, about `size` events in all, with ids past `after` and up to `until`."""
    lower = "{id} >= :after" if after is None else "{id} > :after"
    bounds = {"after": after or ""}
    last = min(filter(None, (boundary(connection, after, size), until)), default=None)
    if last is None:
        return _page(connection, lower, bounds)
    return _page(connection, lower + " AND {id} <= :last", bounds | {"last": last})


def boundary(connection: Connection, after: str | None, events: int) -> str | None:
    """The id of the stream that lies this many events past `after`; None if the log ends first."""
    query = "SELECT stream_id FROM events WHERE stream_id > :after ORDER BY 1 LIMIT 1 OFFSET :n"
    found: str | None = connection.scalar(text(query), {"after": after or "", "n": events})
    return found


def one_stream(connection: Connection, stream_id: str) -> StreamPage:
    return _page(connection, "{id} = :last", {"last": stream_id})


def matchless_receipts(
    connection: Connection, after: ReceiptKey, size: int
) -> tuple[list[ReceiptRow], ReceiptKey | None]:
    """Read a page of the accepted receipts that name no match, and the key where it ends."""
    where, bounds = "(agent_id, command_id) > (:a, :c)", {"a": after[0], "c": after[1]}
    query = f"SELECT agent_id, command_id FROM receipts WHERE {where} ORDER BY 1, 2"
    last = connection.execute(text(f"{query} LIMIT 1 OFFSET {size:d}"), bounds).first()
    if last:
        where += " AND (agent_id, command_id) <= (:y, :z)"
        bounds |= {"y": last[0], "z": last[1]}
    query = f"SELECT * FROM receipts WHERE {where} AND coalesce(match_id, code) IS NULL"
    found = list(map(ReceiptRow._make, connection.execute(text(query), bounds)))
    return found, (last[0], last[1]) if last else None


def _page(connection: Connection, within: str, bounds: dict[str, str]) -> StreamPage:
    def select(query: str, column: str, rest: str = "") -> Sequence[Any]:
        statement = f"SELECT {query} WHERE {within.format(id=column)} {rest}"
        return plain_rows(connection, statement, bounds)

    stored = f"{body_bytes(connection)}, {as_bytes(connection, 'log_hash')}"
    events = f"stream_id, version, type, partition, position, {stored} FROM events"
    return StreamPage(
        select(events, "stream_id", "ORDER BY stream_id, version"),
        select("* FROM receipts", "match_id", "AND code IS NULL"),
        {row[0]: MatchRow._make(row) for row in select("* FROM matches", "match_id")},
        dict(connection.execute(text("SELECT partition, projected FROM cursors")).all()),
        bounds.get("last"),
    )
