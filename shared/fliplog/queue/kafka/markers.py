"""Markers: the empty records on the commands topic by which its reader proves a watermark.

A topic's end offset proves nothing. The leader stamps a record at once, but hides it until every
in-sync follower has it, so a command that entered in time may lie beyond the end. A marker that is
written now and then read back has everything earlier before it.

Its key is random, so no record with that key can be older than the marker, whoever wrote it.

A marker also has both our time and the broker's, and so converts the stamps that follow it.
"""

import secrets
from collections.abc import Collection

from aiokafka import ConsumerRecord

from fliplog.queue.contract import Message

_PREFIX = "marker:"
_PREFIX_BYTES = _PREFIX.encode()
_DRIFT_MS = 1


class BrokerClock:
    """Converts the broker's stamps to arena time, by the markers read in each partition."""

    def __init__(self) -> None:
        self._skews_ms: dict[int, int] = {}
        self._last_stamps: dict[int, int] = {}

    def note_marker(self, partition: int, sent_at: int, stamp: int, read_at: int) -> None:
        """Take the skew from the quickest marker since the broker's clock last stepped."""
        min_skew, max_skew = stamp - read_at, stamp - sent_at
        known = self._skews_ms.get(partition, max_skew) + _DRIFT_MS
        self._skews_ms[partition] = known if min_skew <= known <= max_skew else max_skew
        self._last_stamps[partition] = stamp

    def keep_only(self, partitions: Collection[int]) -> None:
        for partition in self._skews_ms.keys() - partitions:
            del self._skews_ms[partition], self._last_stamps[partition]

    def entered_at(self, partition: int, stamp: int, read_at: int) -> int:
        """When a record reached the broker, by our clock: its stamp less the skew, up to `read_at`.

        Before our first marker, or after the broker's clock went back, the skew is unknown and this
        is `read_at`. A delay in reading is then credited as an outage or a stall.
        """
        if partition not in self._skews_ms or stamp < self._last_stamps[partition]:
            return read_at
        return min(read_at, stamp - self._skews_ms[partition])

    def skew_ms(self) -> int | None:
        """How far the clock of the partitions' leaders is ahead: the worst, where they differ."""
        return max(self._skews_ms.values(), key=abs, default=None)


def new_marker() -> Message:
    return Message(_PREFIX + secrets.token_urlsafe(12), None, {})


def is_marker(record: ConsumerRecord) -> bool:
    """Whether it has a marker's form, which no command has."""
    return record.value is None and (record.key or b"").startswith(_PREFIX_BYTES)
