"""A process's HTTP server, which answers from before its database is up until it stops."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import uvicorn
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from fliplog.errors import UsageError
from fliplog.protocol.messages import encode
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.probes import PATHS, Probes


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"Cannot listen on {host} port {port}: {error}. Try another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


CLOSING_SECONDS = 6


class HttpServer:
    """Answers the probes itself. All else goes to `app`, which only a gateway sets."""

    def __init__(self, listener: socket.socket, life: Lifetime, awaits_app: bool) -> None:
        self.url, self.probes = url_of(listener), Probes(life)
        self.app: ASGIApp = (
            _problem(503, "unavailable", "The gateway is starting; /readyz says what it waits for.")
            if awaits_app
            else _problem(404, "not_found", "This service has /healthz, /readyz and /metrics.")
        )
        self._listener, self._life = listener, life

    async def run(self) -> None:
        """Returns once the process has stopped and the requests in hand are answered."""
        config = uvicorn.Config(
            self,
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            server_header=False,
            headers=[("X-Content-Type-Options", "nosniff")],
            timeout_keep_alive=75,
            timeout_graceful_shutdown=CLOSING_SECONDS,
        )
        await _Server(config, self._life).serve([self._listener])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = await self._probe(scope) if scope["path"] in PATHS else self.app
        await app(scope, receive, send)

    async def _probe(self, scope: Scope) -> Response:
        if scope["method"] not in ("GET", "HEAD"):
            return _problem(405, "method_not_allowed", "This route takes GET.")
        status, body, content_type = await self.probes.answer(scope["path"])
        return Response(body, status, {"Cache-Control": "no-store"}, content_type)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, life: Lifetime) -> None:
        super().__init__(config)
        self._life = life

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the process's Lifetime."""
        yield

    async def main_loop(self) -> None:
        """Wakes once a second, to renew the Date header, where uvicorn would wake ten times."""
        while self._life.running:
            await self.on_tick(0)
            await self._life.pause(1)


def _problem(status: int, code: str, detail: str) -> Response:
    title = HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "detail": detail, "code": code}
    headers = {503: {"Retry-After": "1"}, 405: {"Allow": "GET, HEAD"}}.get(status)
    return Response(encode(body), status, headers, "application/problem+json")
