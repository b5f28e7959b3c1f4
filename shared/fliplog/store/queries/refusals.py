"""Messages that got no receipt: a count of all, and a bounded sample for operators."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select

from fliplog.store.tables import refusals
from fliplog.store.upsert import insert_new

SAMPLES_KEPT = 100
SAMPLE_BYTES = 256
_LOCK = 0x726566757365


class RefusalKind(NamedTuple):
    """`agent_id` is empty unless the sender was authenticated, so a forger adds no kinds."""

    source: str
    reason: str
    agent_id: str = ""


class Sample(NamedTuple):
    refused_at: int
    match_id: str | None
    sample: str


def counts(connection: Connection) -> dict[RefusalKind, int]:
    kind = (refusals.c.source, refusals.c.reason, refusals.c.agent_id)
    query = select(*kind, func.max(refusals.c.number)).group_by(*kind)
    return {RefusalKind(*row[:3]): row[3] for row in connection.execute(query)}


def _record(
    connection: Connection,
    added: Mapping[RefusalKind, int],
    samples: Mapping[RefusalKind, Sequence[Sample]],
) -> None:
    """A kind's samples are numbered by its running count, so the highest number is the total."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    for kind, count in added.items():
        of_kind = [refusals.c[name] == value for name, value in kind._asdict().items()]
        total = count + (
            connection.scalar(select(func.max(refusals.c.number)).where(*of_kind)) or 0
        )
        numbered = enumerate(samples[kind], total - len(samples[kind]) + 1)
        insert_new(connection, refusals, [(*kind, number, *sample) for number, sample in numbered])
        too_old = refusals.c.number <= total - SAMPLES_KEPT
        connection.execute(delete(refusals).where(*of_kind, too_old))
