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


class BrokerClock:
    """Converts the broker's stamps to arena time, by the last marker read in each partition."""

    def __init__(self) -> None:
        self._markers: dict[int, tuple[int, int]] = {}

    def note_marker(self, partition: int, sent_at: int, stamp: int) -> None:
        self._markers[partition] = sent_at, stamp

    def keep_only(self, partitions: Collection[int]) -> None:
        self._markers = {p: marker for p, marker in self._markers.items() if p in partitions}

    def entered_at(self, partition: int, stamp: int, read_at: int) -> int:
        """When a record entered. Whatever the broker's clock did, that was after the last marker.

        What comes before our first marker counts as entered when read: that time is an outage.
        """
        if partition not in self._markers:
            return read_at
        sent_at, marker_stamp = self._markers[partition]
        return min(read_at, sent_at + max(0, stamp - marker_stamp))

    def skew_ms(self) -> int | None:
        """How far the clock of the partitions' leaders is ahead: the worst, where they differ."""
        return max((stamp - at for at, stamp in self._markers.values()), key=abs, default=None)


def new_marker() -> Message:
    return Message(_PREFIX + secrets.token_urlsafe(12), None, {})


def is_marker(record: ConsumerRecord) -> bool:
    """Whether it has a marker's form, which no command has."""
    return record.value is None and (record.key or b"").startswith(_PREFIX_BYTES)
