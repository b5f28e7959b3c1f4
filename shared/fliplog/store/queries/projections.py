"""Writing projections, and the cursors of how far the log is projected and published."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, select, update

from fliplog.store import tables
from fliplog.store.rows import AgentRow, MatchRow, SeekRow, TournamentRow, TurnRow
from fliplog.store.tables import cursors, heads, turns
from fliplog.store.upsert import upsert

TABLE_OF: dict[type[Any], Table] = {
    AgentRow: tables.agents,
    SeekRow: tables.seeks,
    TournamentRow: tables.tournaments,
    MatchRow: tables.matches,
    TurnRow: turns,
}


class Progress(NamedTuple):
    """The position that each stage has reached in a partition."""

    appended: int
    projected: int
    published: int


def progress(connection: Connection) -> dict[int, Progress]:
    query = select(
        heads.c.partition, heads.c.position, cursors.c.projected, cursors.c.published
    ).join(cursors, cursors.c.partition == heads.c.partition)
    return {partition: Progress(*rest) for partition, *rest in connection.execute(query)}


def lock_cursors(connection: Connection, partitions: Collection[int]) -> dict[int, int]:
    """Lock these partitions' cursors until the commit, and return how far each is projected."""
    query = select(cursors.c.partition, cursors.c.projected).order_by(cursors.c.partition)
    locked = connection.execute(query.where(cursors.c.partition.in_(partitions)).with_for_update())
    return dict(locked.all())


def rows_by_table(rows: Sequence[tuple[Any, ...]]) -> dict[Table, list[tuple[Any, ...]]]:
    """Group projection rows by their table, leaving out the tables that have none."""
    grouped = {table: [r for r in rows if type(r) is kind] for kind, table in TABLE_OF.items()}
    return {table: found for table, found in grouped.items() if found}


def replace_rows(connection: Connection, rows: Sequence[tuple[Any, ...]]) -> None:
    for table, found in rows_by_table(rows).items():
        upsert(connection, table, found)


def mark_published(connection: Connection, positions: Mapping[int, int]) -> None:
    for partition, position in sorted(positions.items()):
        connection.execute(
            update(cursors)
            .where(cursors.c.partition == partition, cursors.c.published < position)
            .values(published=position)
        )
