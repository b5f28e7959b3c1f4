"""The rollback detector, which notices that the log has lost events, as after a restore.

A database cannot know that of itself. So a process remembers each partition's head as it last saw
it, and keeps the heads in the witness file for the next process. A Postgres server that the log has
never been seen on is doubted too, since a failover or a restore may have happened where no such
file is.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, select

from fliplog.errors import RolledBackError, UnconfirmedLogError
from fliplog.runtime.clock import now
from fliplog.store.queries import identity
from fliplog.store.tables import events, heads

_HEADS = select(heads).where(heads.c.position > 0)
_HASH_AT = select(events.c.log_hash).where(
    events.c.partition == bindparam("partition"), events.c.position == bindparam("position")
)

Heads = Mapping[int, tuple[int, bytes]]


class KnownHeads(msgspec.Struct, frozen=True):
    """A log as it was seen: the position and the hash of each partition that had events."""

    log_id: str
    epoch: str
    at: int
    heads: Heads

    def is_newer_than(self, by_log: Mapping[str, "KnownHeads"]) -> bool:
        """Whether it is of a new log or another epoch, or else further on in the same."""
        other = by_log.get(self.log_id)
        if other is None or self.epoch != other.epoch:
            return True
        return sum(n for n, _ in self.heads.values()) > sum(n for n, _ in other.heads.values())


class RollbackFindings(NamedTuple):
    """What the caller of `examine` should store: a lost event, or a new server as confirmed."""

    lost: str | None = None
    new_server: str | None = None


class RollbackDetector:
    """Compares the log with the heads seen before. With an `objection`, no append is allowed."""

    def __init__(self, file: Path | None = None) -> None:
        self.objection: RolledBackError | None = None
        self.knows_another_log = False
        """Whether the file shows that this place has held some other log."""
        self._file = file
        self._seen: KnownHeads | None = None
        self._saved: dict[str, KnownHeads] = {}
        self._lost_in: tuple[str, str, str] | None = None
        self._is_restoring = False

    def check_append(self) -> None:
        """Raise RolledBackError if the log has, or may have, gone back."""
        if self.objection and not self._is_restoring:
            raise self.objection.with_traceback(None)

    def allow_restore_appends(self) -> None:
        """Allow the appends by which a restore is put on the record."""
        self._is_restoring = True

    def examine(self, connection: Connection, sees_every_event: bool = False) -> RollbackFindings:
        """Compare the log with the known heads, and set or clear the `objection`.

        Call it first in its transaction, so that it sees all that the file can tell of.
        A process that `sees_every_event` as it happens can confirm that a new server lost nothing.
        """
        self._saved = self._read_file()
        known = [each for each in (self._seen, *self._saved.values()) if each]
        at, meta = now(), identity.read_meta(connection)
        if "log_id" not in meta:
            return RollbackFindings()
        history = meta["log_id"], meta["epoch"]
        current = {p: (n, bytes(h)) for p, n, h in connection.execute(_HEADS)}
        self.knows_another_log = any(seen.log_id != meta["log_id"] for seen in known)
        for seen in known:
            is_relevant = seen.log_id == meta["log_id"] and not identity.is_superseded(
                meta, seen.epoch, seen.at
            )
            if is_relevant and (lost := _describe_loss(connection, seen, current)):
                self._lost_in = *history, lost
        # A loss is remembered, since another thread may be examining an older snapshot.
        if self._lost_in and self._lost_in[:2] == history:
            self.objection = identity.rollback_in(meta) or RolledBackError(self._lost_in[2])
            return RollbackFindings(lost=self._lost_in[2])
        server = identity.unconfirmed_server(connection, meta)
        self.objection = identity.rollback_in(meta) or (UnconfirmedLogError() if server else None)
        if not self.objection:
            self._seen = KnownHeads(*history, at, current)
        return RollbackFindings(new_server=server if sees_every_event and self._seen else None)

    def forget(self) -> None:
        """Drop what is known of a history that has been replaced."""
        self._seen = self._lost_in = None
        if self._file:
            with suppress(OSError):
                self._file.unlink()

    def save(self) -> None:
        """Write the known heads to the file, if it can be written: in a container it may not be."""
        seen = self._seen
        if not (self._file and seen) or self.objection or not seen.is_newer_than(self._saved):
            return
        by_log = self._read_file()  # Again, since another process may have saved meanwhile.
        if seen.is_newer_than(by_log):
            draft = self._file.with_name(f"{self._file.name}.{os.getpid()}")
            try:
                draft.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft.touch(mode=0o600)
                draft.write_bytes(msgspec.json.encode(by_log | {seen.log_id: seen}))
                draft.replace(self._file)
            except OSError:
                with suppress(OSError):
                    draft.unlink()

    def _read_file(self) -> dict[str, KnownHeads]:
        """Each log that this place has held. A backup of any of them may be put back."""
        if self._file:
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode(self._file.read_bytes(), type=dict[str, KnownHeads])
        return {}


def _describe_loss(connection: Connection, known: KnownHeads, current: Heads) -> str | None:
    """Describe a known head that the log no longer has, if there is one."""
    for partition, (position, log_hash) in sorted(known.heads.items() - current.items()):
        found = connection.scalar(_HASH_AT, {"partition": partition, "position": position})
        if found != log_hash:
            return f"the event at position {position} of partition {partition}"
    return None
