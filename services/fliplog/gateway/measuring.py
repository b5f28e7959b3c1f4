"""Around every request: its time by route, and the epoch on its answer."""

import time
from http import HTTPMethod

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fliplog.runtime.metrics import HTTP_SECONDS

_METHODS = frozenset(HTTPMethod.__members__)


def measured(app: ASGIApp, epoch: str) -> ASGIApp:
    """Labels come from the route's pattern, so that no caller can add a series."""
    stamp = (b"fliplog-epoch", epoch.encode())

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def note(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), stamp]
                method = scope["method"] if scope["method"] in _METHODS else "other"
                route = getattr(scope.get("route"), "path", "other")
                series = HTTP_SECONDS.labels(method, route, message["status"])
                series.observe(time.perf_counter() - began)
            await send(message)

        await app(scope, receive, note)

    return serve
