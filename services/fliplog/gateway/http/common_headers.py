"""The headers of every response, which name the log and its epoch, and the timing of requests."""

import time
from collections.abc import Awaitable
from functools import cache
from http import HTTPMethod

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fliplog.features.operations.gateway_url import LOG_HEADER
from fliplog.runtime.metrics import HTTP_SECONDS
from fliplog.store.queries.identity import Identity

HAS_BEGUN = "response_has_begun"
"""The key in a request's scope that is set once its response has begun."""
_METHODS = frozenset(HTTPMethod.__members__)


def identity_headers(identity: Identity) -> list[tuple[bytes, bytes]]:
    return [
        (b"fliplog-epoch", identity.epoch.encode()),
        (LOG_HEADER.encode(), identity.log_id.encode()),
    ]


def with_headers_and_timing(app: ASGIApp, identity: Identity) -> ASGIApp:
    """Time each request, and add the common headers to its response.

    The metric's labels come from a fixed set, so that no caller can add a series.
    """
    common, series_of = identity_headers(identity), cache(HTTP_SECONDS.labels)

    def serve(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        began = time.perf_counter()

        def send_with_headers(message: Message) -> Awaitable[None]:
            if message["type"] == "http.response.start":
                scope[HAS_BEGUN] = True
                message["headers"] = [*message.get("headers", ()), *common]
                method = scope["method"] if scope["method"] in _METHODS else "other"
                route = getattr(scope.get("route"), "path", "other")
                series = series_of("HEAD" if "head" in scope else method, route, message["status"])
                series.observe(time.perf_counter() - began)
            return send(message)

        return app(scope, receive, send_with_headers)

    return serve
