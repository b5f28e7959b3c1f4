"""Writing projections, and the cursors that say how far they and the feed have come."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, bindparam, delete, select, update

from fliplog.store import tables
from fliplog.store.rows import AgentRow, MatchRow, Projection, SeekRow, TournamentRow, TurnRow
from fliplog.store.tables import cursors, heads, turns
from fliplog.store.upsert import upsert

TABLE_OF: dict[type[Any], Table] = {
    AgentRow: tables.agents,
    SeekRow: tables.seeks,
    TournamentRow: tables.tournaments,
    MatchRow: tables.matches,
    TurnRow: turns,
}

_ADVANCE = (
    update(cursors)
    .where(cursors.c.partition == bindparam("of"))
    .values(projected=bindparam("to_project"), published=bindparam("to_publish"))
)


class Progress(NamedTuple):
    appended: int
    projected: int
    published: int


def progress(connection: Connection) -> dict[int, Progress]:
    """For each partition, the position that each stage has reached."""
    query = select(
        heads.c.partition, heads.c.position, cursors.c.projected, cursors.c.published
    ).join(cursors, cursors.c.partition == heads.c.partition)
    return {partition: Progress(*rest) for partition, *rest in connection.execute(query)}


def lock_cursors(connection: Connection, partitions: Collection[int]) -> dict[int, int]:
    """How far these partitions are projected. No projector moves them until we commit."""
    query = select(cursors.c.partition, cursors.c.projected).order_by(cursors.c.partition)
    locked = connection.execute(query.where(cursors.c.partition.in_(partitions)).with_for_update())
    return dict(locked.all())


def save(connection: Connection, batch: Projection) -> bool:
    starts = {step.partition: step.start for step in batch.advances}
    if lock_cursors(connection, list(starts)) != starts:
        return False
    connection.execute(
        _ADVANCE,
        [{"of": p, "to_project": end, "to_publish": fed} for p, _, end, fed in batch.advances],
    )
    replace_rows(connection, [*batch.matches, *batch.opened, *batch.others])
    if batch.closed:
        connection.execute(delete(turns).where(turns.c.match_id.in_(batch.closed)))
    return True


def replace_rows(connection: Connection, rows: Sequence[tuple[Any, ...]]) -> None:
    for kind, table in TABLE_OF.items():
        upsert(connection, table, [row for row in rows if type(row) is kind])


def mark_published(connection: Connection, positions: Mapping[int, int]) -> None:
    for partition, position in sorted(positions.items()):
        connection.execute(
            update(cursors)
            .where(cursors.c.partition == partition, cursors.c.published < position)
            .values(published=position)
        )
