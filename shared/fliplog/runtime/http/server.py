"""A process's HTTP server and its probes, which answer even before the database does."""

import asyncio
import socket
import sys
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

import uvicorn
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fliplog.errors import UsageError
from fliplog.protocol.messages import encode
from fliplog.protocol.note_json import MAX_BYTES_WITH_NOTE
from fliplog.protocol.signatures import without_tokens
from fliplog.runtime.batcher import Batcher
from fliplog.runtime.http.connections import Connection, Connections, connection_limit
from fliplog.runtime.http.problems import problem
from fliplog.runtime.http.proxies import behind_proxies
from fliplog.runtime.http.socket_connection import PING_SECONDS, SocketConnection
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.metrics import REGISTRY
from fliplog.runtime.settings import Settings

_PROBES = frozenset({"/healthz", "/readyz", "/metrics"})
CLOSING_SECONDS = 6
_MAX_KERNEL_UNSENT_BYTES = 32 * 1024
"""By default Linux takes megabytes for each client that does not read."""
_GAUGE_CACHE_SECONDS = 1.0
"""Anyone may scrape, so the database and the broker are asked no more often than this."""


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        raise UsageError(
            f"Cannot listen on {host} port {port}: {error}. Give another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform != "win32":
        with suppress(OSError):
            listener.setsockopt(
                socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _MAX_KERNEL_UNSENT_BYTES
            )
    return listener


class HttpServer:
    """A server that answers the probes, and passes all else to `app`, which a gateway sets."""

    def __init__(
        self,
        listener: socket.socket,
        life: Lifetime,
        settings: Settings,
        awaits_app: bool,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        host, port, *_ = listener.getsockname()
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self.probes = Probes(life)
        self.app: ASGIApp = (
            problem(503, "unavailable", "The gateway is starting; /readyz says what it waits for.")
            if awaits_app
            else problem(404, "not_found", "This service has /healthz, /readyz and /metrics.")
        )
        self.socket_app: ASGIApp = self.app
        self._listener, self._life, self._settings = listener, life, settings
        self._connections = Connections(connection_limit(), clock)

    async def run(self, closing_seconds: int = CLOSING_SECONDS) -> None:
        """Serve until the process stops, and then give open requests `closing_seconds` to end."""
        config = uvicorn.Config(
            behind_proxies(self, self._settings),
            http=partial(Connection, self._connections),  # type: ignore[arg-type]
            interface="asgi3",
            proxy_headers=False,
            log_config=None,
            access_log=False,
            lifespan="off",
            ws=SocketConnection,
            ws_max_size=MAX_BYTES_WITH_NOTE,
            ws_per_message_deflate=False,
            ws_ping_interval=PING_SECONDS,
            # An agent that is thinking may answer no ping. TCP finds out a peer that is gone.
            ws_ping_timeout=None,
            server_header=False,
            headers=[("X-Content-Type-Options", "nosniff")],
            timeout_graceful_shutdown=closing_seconds,
        )
        await _Server(config, self._life, self._connections).serve([self._listener])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self.socket_app(scope, receive, send)
            return
        has_begun = False

        def note(message: Message) -> Awaitable[None]:
            nonlocal has_begun
            has_begun = True
            return send(message)

        try:
            app = await self.probes.answer(scope) if scope["path"] in _PROBES else self.app
            await app(scope, receive, note)
        except asyncio.CancelledError:
            if self._life.running:
                raise
            # The request outlasted the time for closing. uvicorn would log a fault and answer 500.
            if not has_begun:
                late = problem(503, "unavailable", "This server has stopped; ask again.")
                await late(scope, receive, send)


class Probes:
    """Health, readiness and metrics. `collect_gauges`, once set, adds those that need a query."""

    def __init__(self, life: Lifetime) -> None:
        self.collect_gauges: Callable[[], Awaitable[Sequence[Metric]]] | None = None
        self._life = life
        self._gauges: Batcher[None, Sequence[Metric]] = Batcher(self._cached_gauges)
        self._last: Sequence[Metric] = ()
        self._stale_at = 0.0

    async def answer(self, scope: Scope) -> Response:
        """Answer a probe. Only `/metrics` waits for anything, and it answers in an outage too."""
        if scope["method"] not in ("GET", "HEAD"):
            return problem(405, "method_not_allowed", "This route takes GET.")
        causes = {task: without_tokens(cause) for task, cause in self._life.not_ready.items()}
        if self._life.draining:
            causes["process"] = "stopping"
        headers = {"Cache-Control": "no-store"}
        if scope["path"] == "/metrics":
            ready = GaugeMetricFamily("fliplog_ready", "1 while /readyz says so.", not causes)
            body = generate_latest(_Scrape([ready, *await self._gauges(None)]))
            return Response(body, 200, headers, "text/plain; version=0.0.4; charset=utf-8")
        # A restart would mend no outage, so a process that can answer is healthy.
        status = 503 if causes and scope["path"] == "/readyz" else 200
        body = encode({"ready": not causes, "troubles": self._life.warnings | causes})
        return Response(body, status, headers, "application/json")

    async def _cached_gauges(self, _askers: list[None]) -> Sequence[Metric]:
        if self.collect_gauges and time.monotonic() >= self._stale_at:
            self._last = await self.collect_gauges()
            self._stale_at = time.monotonic() + _GAUGE_CACHE_SECONDS
        return self._last


class _Scrape(Collector):
    """Some metrics and the registry's, less the `_created` series, which no one reads."""

    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterator[Metric]:
        for metric in (*self._metrics, *REGISTRY.collect()):
            metric.samples = [s for s in metric.samples if not s.name.endswith("_created")]
            yield metric


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, life: Lifetime, connections: Connections) -> None:
        super().__init__(config)
        self._life, self._connections = life, connections

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the process's Lifetime."""
        yield

    async def main_loop(self) -> None:
        """Wake once a second, to renew the Date header, where uvicorn would wake ten times."""
        while self._life.running:
            await self.on_tick(0)
            self._connections.close_overdue()
            await self._life.pause(1)
