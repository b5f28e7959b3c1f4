"""The results tree's tables, and finding the events that may be its leaves."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, text, update

from fliplog.store.dialect import on_sqlite
from fliplog.store.queries import identity
from fliplog.store.queries.lookup import (
    as_bytes,
    body_bytes,
    events_at,
    for_each,
    key_number,
)
from fliplog.store.tables import heads, tree_cursors, tree_hashes, tree_leaves


class LeafRow(NamedTuple):
    """A leaf. `number` is its index in the tree, and `digest` the hash of its event's bytes."""

    number: int
    stream_id: str
    version: int
    digest: bytes


class TreeCursor(NamedTuple):
    """How far the tree has taken in a partition, and how far the partition goes."""

    taken: int
    appended: int


class CandidateFilter(NamedTuple):
    """Which events `candidates` finds: by type, by their stream's prefix, or as unknown."""

    types: Collection[str]
    prefixes: Collection[str]
    known_types: Collection[str]


class Candidate(NamedTuple):
    """An event that may be a leaf. `follows_leaf` says that its stream's previous one is."""

    partition: int
    position: int
    stream_id: str
    version: int
    type: str
    follows_leaf: bool


def progress(connection: Connection) -> dict[int, TreeCursor]:
    query = select(heads.c.partition, tree_cursors.c.position, heads.c.position).join(
        tree_cursors, tree_cursors.c.partition == heads.c.partition
    )
    return {partition: TreeCursor(*rest) for partition, *rest in connection.execute(query)}


def size(connection: Connection) -> int:
    count: int | None = connection.scalar(select(func.max(tree_leaves.c.number) + 1))
    return max(0, int(count or 0))


def may_grow(connection: Connection) -> bool:
    """Whether this database role may write to the tree. A mirror's is only ever copied."""
    if on_sqlite(connection):
        return not identity.read(connection).is_mirror
    return bool(connection.scalar(text("SELECT has_table_privilege('tree_leaves', 'INSERT')")))


def lock(connection: Connection) -> None:
    """Be the tree's only writer until the commit. The first cursor's row stands for all of it."""
    connection.execute(select(tree_cursors).filter_by(partition=0).with_for_update())


def candidates(
    connection: Connection, stretches: Mapping[int, tuple[int, int]], wanted: CandidateFilter
) -> list[Candidate]:
    """The wanted events of each partition, after one position and up to another, in order."""
    tests = [
        f"e.type NOT IN {_sql_list({*wanted.known_types} - {*wanted.types})}",
        *(_has_prefix("e.stream_id", prefix) for prefix in wanted.prefixes),
    ]
    columns = """e.partition, e.position, e.stream_id, e.version, e.type, (
        SELECT 1 FROM tree_leaves WHERE stream_id = e.stream_id AND version = e.version - 1
    ) IS NOT NULL"""
    where = (
        f"e.partition = {key_number(connection, 0)} AND e.position > {key_number(connection, 1)} "
        f"AND e.position <= {key_number(connection, 2)} AND ({' OR '.join(tests)})"
    )
    keys = [(partition, *stretch) for partition, stretch in stretches.items()]
    return sorted(map(Candidate._make, for_each(connection, keys, columns, "events", where)))


def bodies(connection: Connection, events: Sequence[Candidate]) -> dict[tuple[int, int], bytes]:
    """These events' stored bytes, by partition and position."""
    places = [(event.partition, event.position) for event in events]
    return events_at(connection, places, body_bytes(connection))


def find_leaves(connection: Connection, keys: Sequence[tuple[str, int]]) -> list[LeafRow]:
    """The leaves of these versions of these streams, as far as the tree has them."""
    stream_id = "json_extract(k.value, '$[0]')" if on_sqlite(connection) else "k.value ->> 0"
    where = f"e.stream_id = {stream_id} AND e.version = {key_number(connection, 1)}"
    rows = for_each(connection, keys, _leaf_columns(connection), "tree_leaves", where)
    return list(map(LeafRow._make, rows))


def last_versions(connection: Connection, ids: Sequence[str], size: int) -> dict[str, int]:
    """The version of each stream's last leaf, in the tree as it was at this size."""
    query = select(tree_leaves.c.stream_id, tree_leaves.c.version, tree_leaves.c.number)
    found = connection.execute(query.where(tree_leaves.c.stream_id.in_(ids)))
    return dict(sorted((id_, version) for id_, version, number in found if number < size))


def leaves(connection: Connection, start: int, end: int) -> list[LeafRow]:
    """The leaves from index `start` to before `end`."""
    query = f"""
        SELECT {_leaf_columns(connection)} FROM tree_leaves AS e
        WHERE number >= :start AND number < :end ORDER BY number"""
    return list(map(LeafRow._make, connection.execute(text(query), {"start": start, "end": end})))


def hashes(connection: Connection, level: int, start: int, end: int) -> list[bytes]:
    """The stored hashes of a tile level above 0, from index `start` to before `end`."""
    query = f"""
        SELECT {as_bytes(connection, "hash")} FROM tree_hashes
        WHERE level = :level AND number >= :start AND number < :end ORDER BY number"""
    return list(connection.scalars(text(query), {"level": level, "start": start, "end": end}))


def hash_counts(connection: Connection) -> dict[int, int]:
    """How many hashes are stored at each tile level."""
    query = select(tree_hashes.c.level, func.count()).group_by(tree_hashes.c.level)
    return dict(connection.execute(query).all())


def add_leaves(connection: Connection, rows: Sequence[LeafRow]) -> None:
    if rows:
        connection.execute(insert(tree_leaves), [row._asdict() for row in rows])


def add_hash(connection: Connection, level: int, number: int, value: bytes) -> None:
    connection.execute(insert(tree_hashes), {"level": level, "number": number, "hash": value})


_MOVE = (
    update(tree_cursors)
    .where(tree_cursors.c.partition == bindparam("which"))
    .values(position=bindparam("to"))
)


def move_cursors(connection: Connection, positions: Mapping[int, int]) -> None:
    if positions:
        connection.execute(_MOVE, [{"which": p, "to": to} for p, to in positions.items()])


def _has_prefix(column: str, prefix: str) -> str:
    """An SQL test for a prefix from our own code. Comparing is quicker than cutting the text."""
    following = prefix[:-1] + chr(ord(prefix[-1]) + 1)
    return f"({column} >= '{prefix}' AND {column} < '{following}')"


def _sql_list(names: Collection[str]) -> str:
    """An SQL list of names from our own code."""
    return "(" + ", ".join(f"'{name}'" for name in sorted(names)) + ")"


def _leaf_columns(connection: Connection) -> str:
    return f"e.number, e.stream_id, e.version, {as_bytes(connection, 'e.digest')}"
