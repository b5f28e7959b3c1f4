"""Noticing that the log went back, as when a backup is restored or a replica was behind.

A database cannot know that of itself. So a process remembers the heads that it last saw, and keeps
them in a file for the next process. A Postgres server that the log has never been seen on is
doubted too, since a failover or a restore may have happened where no such file is.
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


class Sighting(msgspec.Struct, frozen=True):
    """A log as it was seen: the position and the hash of each partition that had events."""

    log_id: str
    epoch: str
    at: int
    heads: Heads

    def adds_to(self, by_log: Mapping[str, "Sighting"]) -> bool:
        """Whether it is of a new log or another epoch, or else further on in the same."""
        other = by_log.get(self.log_id)
        if other is None or self.epoch != other.epoch:
            return True
        return sum(n for n, _ in self.heads.values()) > sum(n for n, _ in other.heads.values())


class Findings(NamedTuple):
    """What a look at the log calls for: a loss to note, or a new server to confirm."""

    lost: str | None = None
    new_server: str | None = None


class Witness:
    """One process's knowledge of a log. While it has an `objection`, the store takes no append."""

    def __init__(self, file: Path | None = None) -> None:
        self.objection: RolledBackError | None = None
        self.knows_another_log = False
        """Whether the file shows that this place has held some other log."""
        self._file = file
        self._seen: Sighting | None = None
        self._saved: dict[str, Sighting] = {}
        self._lost_in: tuple[str, str, str] | None = None
        self._is_overruled = False

    def allow_append(self) -> None:
        if self.objection and not self._is_overruled:
            raise self.objection.with_traceback(None)

    def overrule(self) -> None:
        """Allow the appends by which a restore is put on the record."""
        self._is_overruled = True

    def examine(self, connection: Connection, has_watched: bool = False) -> Findings:
        """Hold the log against all that is known of it, and set or clear the `objection`.

        Call it first in its transaction, so that it sees all that the file can tell of.
        A process that `has_watched` the log until now can confirm that a new server lost nothing.
        """
        self._saved = self._read_file()
        known = [each for each in (self._seen, *self._saved.values()) if each]
        at, meta = now(), identity.read_meta(connection)
        if "log_id" not in meta:
            return Findings()
        history = meta["log_id"], meta["epoch"]
        current = {p: (n, bytes(h)) for p, n, h in connection.execute(_HEADS)}
        self.knows_another_log = any(seen.log_id != meta["log_id"] for seen in known)
        for seen in known:
            is_relevant = seen.log_id == meta["log_id"] and not identity.is_superseded(
                meta, seen.epoch, seen.at
            )
            if is_relevant and (lost := _lacking(connection, seen, current)):
                self._lost_in = *history, lost
        # A loss is remembered, since another thread's look may be at an older snapshot.
        if self._lost_in and self._lost_in[:2] == history:
            self.objection = identity.rollback_in(meta) or RolledBackError(self._lost_in[2])
            return Findings(lost=self._lost_in[2])
        server = identity.unconfirmed_server(connection, meta)
        self.objection = identity.rollback_in(meta) or (UnconfirmedLogError() if server else None)
        if not self.objection:
            self._seen = Sighting(*history, at, current)
        return Findings(new_server=server if has_watched and self._seen else None)

    def forget(self) -> None:
        """Drop what is known of a history that has been replaced."""
        self._seen = self._lost_in = None
        if self._file:
            with suppress(OSError):
                self._file.unlink()

    def save(self) -> None:
        """Keep the last sighting, if there is a place for it: a container may have none."""
        seen = self._seen
        if not (self._file and seen) or self.objection or not seen.adds_to(self._saved):
            return
        by_log = self._read_file()  # Again, since another process may have saved meanwhile.
        if seen.adds_to(by_log):
            draft = self._file.with_name(f"{self._file.name}.{os.getpid()}")
            try:
                draft.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft.touch(mode=0o600)
                draft.write_bytes(msgspec.json.encode(by_log | {seen.log_id: seen}))
                draft.replace(self._file)
            except OSError:
                with suppress(OSError):
                    draft.unlink()

    def _read_file(self) -> dict[str, Sighting]:
        """Each log that this place has held. A backup of any of them may be put back."""
        if self._file:
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode(self._file.read_bytes(), type=dict[str, Sighting])
        return {}


def _lacking(connection: Connection, sighting: Sighting, current: Heads) -> str | None:
    """An event of the sighting that the log no longer has, in words."""
    for partition, (position, log_hash) in sorted(sighting.heads.items() - current.items()):
        found = connection.scalar(_HASH_AT, {"partition": partition, "position": position})
        if found != log_hash:
            return f"the event at position {position} of partition {partition}"
    return None
