"""The interface that both stores implement."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Concatenate, Literal, ParamSpec, Protocol, TypeVar

from sqlalchemy import Connection

from fliplog.errors import UnavailableError, UsageError
from fliplog.store.rollback_detector import RollbackDetector
from fliplog.store.rows import Append, LoggedEvent, Projection

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[Connection, P], T]

WHOLE_STREAM = 2**31 - 1
LockMode = Literal["alone", "shared"]


class DatabaseLockedError(UsageError):
    """Other services hold the database's lock in a conflicting mode."""

    def __init__(self, wanted: LockMode) -> None:
        super().__init__(
            "Other Fliplog services are running on this database. Without Kafka, one process "
            "runs them all: stop the others, or set FLIPLOG_KAFKA for all of them."
            if wanted == "alone"
            else "A Fliplog server without Kafka is running on this database; stop it first."
        )


class Store(Protocol):
    """The event log and its projections. In an outage any method raises UnavailableError."""

    witness: RollbackDetector

    async def read(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a query. All its statements see the database as of one moment."""

    async def write(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a query in a transaction, which an exception rolls back."""

    async def append(self, batch: Append) -> bool:
        """Append events and receipts, or nothing: False on a changed stream or a known receipt."""

    async def streams(
        self, first_versions: Mapping[str, int], limit: int = WHOLE_STREAM
    ) -> Sequence[tuple[str, str]]:
        """The id and body of up to `limit` of each stream's events from a version on, in order."""

    async def log(self, after: Mapping[int, int], limit: int) -> list[LoggedEvent]:
        """For each partition, up to `limit` events past a position, in order."""

    async def offers(self, turn_numbers: Mapping[str, int]) -> dict[str, tuple[int, int]]:
        """For matches at these turn numbers: the latest turn offered, and when that first was."""

    async def project(self, batch: Projection) -> bool:
        """Store rows with their cursors, or nothing: False if another projector moved a cursor."""

    async def renew(self, service: str, partitions: Collection[int], since: int, at: int) -> int:
        """Advance to `at` the heartbeats that date from `since` or later, and count them."""

    async def acquire_lock(self, mode: LockMode) -> bool:
        """Take the services' lock; False if we hold it still. Raises DatabaseLockedError.

        Called again and again, it is the check of the database's health.
        """

    async def is_locked(self) -> bool:
        """Whether any process holds the services' lock."""

    async def wait_for_append(self, seconds: float) -> None:
        """Wait until events may have been appended since the last call. For one caller only."""

    async def close(self) -> None: ...


async def write_on_exit(
    store: Store, query: Query[P, T], *args: P.args, **kwargs: P.kwargs
) -> None:
    """Make a stopping service's last write. Gives up if the database takes over a second."""
    with suppress(UnavailableError, TimeoutError):
        async with asyncio.timeout(1):
            await store.write(query, *args, **kwargs)
