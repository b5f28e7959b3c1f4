"""Refusals, the messages that got no receipt: a count of all, and the latest samples."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select

from fliplog.store.tables import refusals
from fliplog.store.upsert import insert_new

_LOCK = 0x726566757365


class RefusalKind(NamedTuple):
    """What refusals are counted by. Only an authenticated sender is named, which bounds them."""

    source: str
    reason: str
    agent_id: str = ""


class Sample(NamedTuple):
    """The beginning of one refused message."""

    refused_at: int
    match_id: str | None
    sample: str


def counts(connection: Connection) -> dict[RefusalKind, int]:
    kind = (refusals.c.source, refusals.c.reason, refusals.c.agent_id)
    query = select(*kind, func.max(refusals.c.number)).group_by(*kind)
    return {RefusalKind(*row[:3]): row[3] for row in connection.execute(query)}


def record(
    connection: Connection,
    added: Mapping[RefusalKind, int],
    samples: Mapping[RefusalKind, Sequence[Sample]],
    kept: int,
) -> None:
    """Add samples, and keep each kind's latest. Its highest sample number is its total count."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    for kind, count in added.items():
        of_kind = [refusals.c[name] == value for name, value in kind._asdict().items()]
        before = connection.scalar(select(func.max(refusals.c.number)).where(*of_kind))
        total = (before or 0) + count
        numbered = enumerate(samples[kind], total - len(samples[kind]) + 1)
        insert_new(connection, refusals, [(*kind, number, *sample) for number, sample in numbered])
        too_old = refusals.c.number <= total - kept
        connection.execute(delete(refusals).where(*of_kind, too_old))
