"""HTTP connections: the limits on their number, on their idle time and on a request's headers.

uvicorn has no public way to set these, so `pyproject.toml` bounds its version on both sides.
"""

import asyncio
import sys
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from fliplog.runtime.http.problems import problem
from fliplog.runtime.http.socket_connection import SOCKET_PATH, SocketConnection
from fliplog.runtime.logs import log

WANTED_FILE_LIMITS = (65_536, 10_240)
"""Soft limits to try. macOS may refuse the first, whatever its hard limit."""
FIRST_REQUEST_SECONDS = 15
KEEP_ALIVE_SECONDS = 75
"""Longer than the usual proxy's 60, so that it is the proxy that closes an idle connection."""
MAX_HEADER_BYTES = 64 * 1024
"""Of a request line and its headers together, and again of a chunked body's trailers."""
MAX_PIPELINED = 32
"""The requests that may wait on one connection behind the one that is being answered."""
ABORT = "abort"
"""The key in a request scope's `state` of a function that cuts its connection."""
HAS_ARRIVED = "has_arrived"
"""The key in a request scope's `state` that is set once its whole body has been received."""
_PIECE_BYTES = 4096
"""How much is parsed at once. Headers that begin within a piece are counted from the next."""
_DISCARD_SECONDS = 5
_DISCARD_REST_SECONDS = 0.002


def raise_file_limit() -> int:
    """Raise the soft limit on open files as far as we may and need, and return it."""
    if sys.platform == "win32":
        return WANTED_FILE_LIMITS[0]
    import resource

    soft, hard = (
        sys.maxsize if limit == resource.RLIM_INFINITY else limit
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    for wanted in WANTED_FILE_LIMITS:
        if soft < (raised := min(wanted, hard)):
            with suppress(ValueError, OSError):
                _, unchanged = resource.getrlimit(resource.RLIMIT_NOFILE)
                resource.setrlimit(resource.RLIMIT_NOFILE, (raised, unchanged))
                return raised
    return soft


def connection_limit() -> int:
    """How many connections to hold, which leaves files for the database, broker and children."""
    files = raise_file_limit()
    return files - max(files // 4, min(128, files // 2))


class Connections:
    """A server's open connections. One is idle while it waits for its client to send or read."""

    def __init__(self, max_open: int, clock: Callable[[], float]) -> None:
        self._max_open, self._clock = max_open, clock
        self._open: set[Connection] = set()
        self._idle_since: OrderedDict[Connection, float] = OrderedDict()
        self._dropped_count = 0

    def add(self, connection: "Connection") -> None:
        """Hold a new connection. At the limit the longest idle goes: itself, if no other is."""
        self._open.add(connection)
        self.set_idle(connection, idle=True)
        if len(self._open) > self._max_open:
            oldest = next(iter(self._idle_since))
            self.remove(oldest)
            oldest.transport.abort()
            self._dropped_count += 1

    def remove(self, connection: "Connection") -> None:
        self._open.discard(connection)
        self._idle_since.pop(connection, None)

    def set_idle(self, connection: "Connection", idle: bool) -> None:
        self._idle_since.pop(connection, None)
        if idle and connection in self._open:
            self._idle_since[connection] = self._clock()

    def close_overdue(self) -> None:
        """Close those that have waited too long for a whole request."""
        at = self._clock()
        for connection, since in list(self._idle_since.items()):
            if connection.cycle is None:
                overdue = at - since > FIRST_REQUEST_SECONDS
            else:
                overdue = at - since > KEEP_ALIVE_SECONDS and connection.cycle.response_complete
            if overdue:
                connection.transport.close()
        if self._dropped_count:
            log.warning(
                "shed idle connections; raise ulimit -n",
                shed=self._dropped_count,
                limit=self._max_open,
            )
            self._dropped_count = 0


class JoiningTransport:
    """One response's transport, which sends the head and the body in one system call.

    uvicorn writes them apart. A head that nothing follows at once goes out alone.
    """

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport, self._loop = transport, loop
        self._head: bytes | None = None

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
            self._loop.call_soon(self._flush)
        else:
            head, self._head = self._head, b""
            self._transport.write(head + data if head else data)

    def is_closing(self) -> bool:
        return self._transport.is_closing()

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        if self._head and not self.is_closing():
            self.write(b"")


class Connection(HttpToolsProtocol):
    """uvicorn's protocol, with a limit on headers, and with the bodies of declined upgrades.

    It also tells `Connections` whenever it becomes idle or busy.
    """

    def __init__(self, connections: Connections, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._connections = connections
        self._header_bytes = 0
        self._declines_upgrade = False
        self._discarding: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # So a write waits until the last has left this process, and the app can count what has not.
        transport.set_write_buffer_limits(0)
        self._connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.remove(self)
        if self._discarding:
            self._discarding.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._discarding:
            self.flow.pause_reading()
            self.loop.call_later(_DISCARD_REST_SECONDS, self._resume_discarding)
            return
        try:
            self._parse(memoryview(data))
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")

    def on_headers_complete(self) -> None:
        self._header_bytes = 0
        self._declines_upgrade = (
            self.parser.should_upgrade()
            and any(name == b"upgrade" for name, _ in self.headers)
            and not self._should_upgrade()
        )
        if self._declines_upgrade:
            return
        self.scope["state"][ABORT] = self.transport.abort
        super().on_headers_complete()
        if self.cycle and self.cycle.scope is self.scope:
            joining = JoiningTransport(self.transport, self.loop)
            self.cycle.transport = cast(asyncio.Transport, joining)

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        if not self._declines_upgrade:
            self.scope["state"][HAS_ARRIVED] = True
            super().on_message_complete()
            self._report_idleness()

    def on_response_complete(self) -> None:
        """Go on to the next request, without uvicorn's timer: `Connections` closes idle ones."""
        if self.pipeline:
            super().on_response_complete()
        elif not self.transport.is_closing():
            self.flow.resume_reading()
        self._report_idleness()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._report_idleness()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._report_idleness()

    def _should_upgrade(self) -> bool:
        """Upgrade on the socket's path alone. Elsewhere the request is answered as plain HTTP."""
        return self.url.partition(b"?")[0] == SOCKET_PATH and super()._should_upgrade()

    def handle_websocket_upgrade(self) -> None:
        """Hand over to a socket, which holds this one's place and is never idle."""
        super().handle_websocket_upgrade()
        self._connections.set_idle(self, idle=False)
        successor = cast(SocketConnection, self.transport.get_protocol())
        successor.on_lost = partial(self._connections.remove, self)

    def _parse(self, data: memoryview) -> None:
        """Feed the parser a piece at a time, so that it never holds more than the limits allow."""
        while data:
            size = min(len(data), _PIECE_BYTES, MAX_HEADER_BYTES - self._header_bytes)
            # The parser's callbacks clear the count once the headers end, and for each bit of body.
            self._header_bytes += size
            try:
                self.parser.feed_data(data[:size])
            except httptools.HttpParserUpgrade as upgrade:
                if self._should_upgrade():
                    self.handle_websocket_upgrade()
                    return
                [size] = upgrade.args
                if self._declines_upgrade:
                    self._parse_again_without_upgrade()
            data = data[size:]
            if self._header_bytes >= MAX_HEADER_BYTES:
                self._refuse_headers()
                return
            if len(self.pipeline) > MAX_PIPELINED:
                self.transport.abort()
                return

    def _parse_again_without_upgrade(self) -> None:
        """Begin the request afresh as plain HTTP. httptools skips the body of any upgrade."""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (method, self.url, version)]
        lines += [name + b": " + value for name, value in self.headers if name != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        # A CONNECT is an upgrade even without the header, and has no body.
        with suppress(httptools.HttpParserUpgrade):
            self.parser.feed_data(b"\r\n".join([*lines, b"", b""]))

    def _refuse_headers(self) -> None:
        """Answer 431, and for a while discard what follows: closing would lose the answer."""
        cycle = self.cycle
        is_in_body = cycle and cycle.scope is self.scope
        if is_in_body:
            may_answer = not (self.pipeline or cycle.response_started)
        else:
            may_answer = not cycle or cycle.response_complete
        if not may_answer:
            self.transport.close()
            return
        if is_in_body:
            cycle.disconnected = True
            cycle.message_event.set()
        limit = f"A request's line and headers may have {MAX_HEADER_BYTES // 1024} KiB."
        answer = problem(431, "headers_too_large", limit)
        own = [*answer.raw_headers, (b"connection", b"close")]
        lines = (b"%s: %s\r\n" % header for header in (*self.server_state.default_headers, *own))
        self.transport.write(b"".join([STATUS_LINE[431], *lines, b"\r\n", answer.body]))
        self.transport.write_eof()
        # Let go of the headers that were read.
        self.parser, self.url = httptools.HttpRequestParser(self), b""
        if self.headers and not is_in_body:
            self.headers.clear()
        self._discarding = self.loop.call_later(_DISCARD_SECONDS, self.transport.abort)
        self._resume_discarding()

    def _resume_discarding(self) -> None:
        if not self.transport.is_closing():
            self.flow.resume_reading()

    def _report_idleness(self) -> None:
        cycle = self.cycle
        answering = cycle and not cycle.more_body and not cycle.response_complete
        self._connections.set_idle(self, idle=not answering or self.flow.write_paused)
