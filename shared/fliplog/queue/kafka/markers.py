"""Markers: the empty records on the commands topic by which its reader proves a watermark.

A topic's end offset proves nothing. The leader stamps a record at once, but hides it until every
in-sync follower has it, so a command that entered in time may lie beyond the end. A marker that is
written now and then read back has everything earlier before it.

Its key is random, so no record with that key can be older than the marker, whoever wrote it.
"""

import secrets

from aiokafka import ConsumerRecord

from fliplog.queue.contract import Message

_PREFIX = "marker:"
_PREFIX_BYTES = _PREFIX.encode()


def new_marker() -> Message:
    return Message(_PREFIX + secrets.token_urlsafe(12), None, {})


def is_marker(record: ConsumerRecord) -> bool:
    """Whether it has a marker's form, which no command has."""
    return record.value is None and (record.key or b"").startswith(_PREFIX_BYTES)
