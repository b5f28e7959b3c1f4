"""A WebSocket connection, which a peer that has stopped reading cannot keep open."""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

SOCKET_PATH = b"/v1/socket"
PING_SECONDS = 20.0
"""Well within the minute after which the usual proxy closes a quiet connection."""
LINGER_SECONDS = 10.0
MAX_FRAGMENTS = 4096
MAY_HOLD = "may_hold"
"""The key, in a scope's `state`, of the function that budgets an unfinished message. It is given
the bytes that are buffered, and the connection is cut unless it returns True."""
_UNCOUNTED_BYTES = 32 * 1024


class SocketConnection(WebSocketsSansIOProtocol):
    """uvicorn's quickest WebSocket protocol. `on_lost` is called when the connection ends."""

    on_lost: Callable[[], None] | None = None
    _abort: asyncio.TimerHandle | None = None
    _is_holding = False

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        held = len(self.conn.reader.buffer) + sum(map(len, self.frames))
        was_holding, self._is_holding = self._is_holding, held > _UNCOUNTED_BYTES
        if len(self.frames) > MAX_FRAGMENTS:
            self.transport.abort()
        elif self._is_holding or was_holding:
            may_hold = self.scope["state"].get(MAY_HOLD) if hasattr(self, "scope") else None
            if not (may_hold and may_hold(held if self._is_holding else 0)):
                self.transport.abort()

    def send_receive_event_to_app(self) -> None:
        """Stop reading only once a message has to wait. uvicorn stops and starts for each one."""
        if self.read_paused or not self.queue.empty():
            super().send_receive_event_to_app()
        else:
            self.read_paused = True
            super().send_receive_event_to_app()
            self.read_paused = False

    def connection_lost(self, exc: Exception | None) -> None:
        if self.on_lost:
            self.on_lost()
        if self._abort:
            self._abort.cancel()
        super().connection_lost(exc)

    async def run_asgi(self) -> None:
        await super().run_asgi()
        # Closing a transport waits for its buffer to drain, which may be never.
        if not self.disconnected:
            self._abort = self.loop.call_later(LINGER_SECONDS, self.transport.abort)

    async def send(self, message: Any) -> None:
        if self.close_sent:
            raise ClientDisconnected
        await super().send(message)
