"""What is added to every response: the log's id and epoch, and its metric."""

import time
from functools import cache
from http import HTTPMethod

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fliplog.application.gateway_url import LOG_HEADER
from fliplog.runtime.metrics import HTTP_SECONDS
from fliplog.store.queries.identity import Identity

_METHODS = frozenset(HTTPMethod.__members__)


def identity_headers(identity: Identity) -> list[tuple[bytes, bytes]]:
    return [
        (b"fliplog-epoch", identity.epoch.encode()),
        (LOG_HEADER.encode(), identity.log_id.encode()),
    ]


def with_stamps(app: ASGIApp, identity: Identity) -> ASGIApp:
    """Time each request, and add the common headers to its response. No caller adds a series."""
    stamps, series_of = identity_headers(identity), cache(HTTP_SECONDS.labels)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def send_stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *stamps]
                method = scope["method"] if scope["method"] in _METHODS else "other"
                route = getattr(scope.get("route"), "path", "other")
                series = series_of("HEAD" if "head" in scope else method, route, message["status"])
                series.observe(time.perf_counter() - began)
            await send(message)

        await app(scope, receive, send_stamped)

    return serve
