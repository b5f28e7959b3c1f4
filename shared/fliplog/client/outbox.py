"""The queue of notes and fault reports, which are sent in the background and on no clock."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from fliplog.client.transport import log, new_key
from fliplog.protocol.messages import encode
from fliplog.protocol.notes import FaultReport, Note, note_body

MAX_WAITING_BYTES = 64 * 1024 * 1024
FLUSH_SECONDS = 3
"""On leaving, how long one note may take before it and the rest are given up."""


@dataclass(frozen=True)
class OutgoingNote:
    """A note as the arena takes it. `key` is its id, so that a retry stores nothing twice."""

    match_id: str
    body: dict[str, Any]
    size: int
    key: str = field(default_factory=new_key)


class Outbox:
    """Sends notes one at a time, in order. A failure is logged, and is never raised."""

    def __init__(
        self, send: Callable[[OutgoingNote], Awaitable[None]], max_bytes: int = MAX_WAITING_BYTES
    ) -> None:
        self._send, self._max_bytes = send, max_bytes
        self._waiting: deque[OutgoingNote] = deque()
        self._bytes = 0
        self._sender: asyncio.Task[None] | None = None
        self._last_warning = ""

    def put(
        self, match_id: str, turn_number: int, note: Note | None, fault: FaultReport | None
    ) -> None:
        if note is None and fault is None:
            return
        body = note_body(turn_number, note, fault)
        size = len(encode(body))
        if self._bytes + size > self._max_bytes:
            self._warn("A note was not kept: too many are waiting to be sent.")
            return
        self._waiting.append(OutgoingNote(match_id, body, size))
        self._bytes += size
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._send_all())

    async def flush(self, seconds: float = FLUSH_SECONDS) -> None:
        """Wait until all are sent, for as long as the arena keeps taking them."""
        if self._sender is None:
            return
        try:
            before = None
            while not self._sender.done() and before != len(self._waiting):
                before = len(self._waiting)
                await asyncio.wait([self._sender], timeout=seconds)
        finally:
            self._sender.cancel()
            await asyncio.wait([self._sender])
            if self._waiting:
                log.warning("Notes that could not be sent before leaving: %d.", len(self._waiting))

    async def _send_all(self) -> None:
        while self._waiting:
            try:
                await self._send(self._waiting[0])
            except Exception as error:
                self._warn(f"A note was not kept: {error}")
            self._bytes -= self._waiting.popleft().size

    def _warn(self, warning: str) -> None:
        """Log a warning, unless it repeats the last: one cause often fails many notes."""
        if warning != self._last_warning:
            log.warning("%s", warning)
        self._last_warning = warning
