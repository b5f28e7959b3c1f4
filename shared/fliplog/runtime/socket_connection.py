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


class SocketConnection(WebSocketsSansIOProtocol):
    """uvicorn's quickest WebSocket protocol. `on_lost` is called when the connection ends."""

    on_lost: Callable[[], None] | None = None
    _abort: asyncio.TimerHandle | None = None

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
