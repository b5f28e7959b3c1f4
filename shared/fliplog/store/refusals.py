"""Messages that got no receipt: a count of all, and a bounded sample for operators."""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select

from fliplog.protocol.signatures import without_tokens
from fliplog.store.contract import Store
from fliplog.store.tables import refusals
from fliplog.store.upsert import insert_new

SAMPLES_KEPT = 100
SAMPLE_BYTES = 256
_LOCK = 0x726566757365


class Kind(NamedTuple):
    """`agent_id` is empty unless the sender was authenticated, so a forger adds no kinds."""

    source: str
    reason: str
    agent_id: str = ""


class Sample(NamedTuple):
    refused_at: int
    match_id: str | None
    sample: str


class Refusals:
    """Gathers refusals in memory, so that a flood costs one small write at each `flush`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._counts: Counter[Kind] = Counter()
        self._samples: dict[Kind, deque[Sample]] = defaultdict(lambda: deque(maxlen=SAMPLES_KEPT))

    def add(self, kind: Kind, at: int, sent: bytes | None, match_id: str | None = None) -> None:
        text = without_tokens((sent or b"")[: 2 * SAMPLE_BYTES].decode(errors="backslashreplace"))
        self._counts[kind] += 1
        self._samples[kind].append(Sample(at, match_id, text[:SAMPLE_BYTES].replace("\0", "\\x00")))

    async def flush(self) -> None:
        counts = self._counts.copy()
        if counts:
            samples = {kind: list(self._samples[kind])[-count:] for kind, count in counts.items()}
            await self._store.write(_record, counts, samples)
            self._counts -= counts
            for kind in counts.keys() - self._counts.keys():
                del self._samples[kind]


def counts(connection: Connection) -> dict[Kind, int]:
    kind = (refusals.c.source, refusals.c.reason, refusals.c.agent_id)
    query = select(*kind, func.max(refusals.c.number)).group_by(*kind)
    return {Kind(*row[:3]): row[3] for row in connection.execute(query)}


def _record(
    connection: Connection, added: Mapping[Kind, int], samples: Mapping[Kind, Sequence[Sample]]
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
