"""Finding a visitor's address behind reverse proxies."""

import os
from typing import cast

from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from fliplog.runtime.settings import Settings

_FORWARDED_FOR = b"x-forwarded-for"


def behind_proxies(app: ASGIApp, settings: Settings) -> ASGIApp:
    """The app, with the client's address and scheme as the trusted proxies report them."""
    uvicorns = os.environ.get("FORWARDED_ALLOW_IPS", "127.0.0.1,::1")
    trusted = settings.trusted_proxies or uvicorns
    forwarded = cast(ASGIApp, ProxyHeadersMiddleware(app, [] if trusted == "none" else trusted))  # type: ignore[arg-type]
    if not settings.trusted_proxies:
        return forwarded

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        # uvicorn reads back past every trusted address. A visitor whose own address is in a
        # trusted network could so choose another, were it not for cutting off what it wrote.
        if lists := [value for name, value in scope["headers"] if name == _FORWARDED_FOR]:
            by_proxies = b",".join(lists).split(b",")[-settings.proxy_hops :]
            others = [header for header in scope["headers"] if header[0] != _FORWARDED_FOR]
            scope["headers"] = [*others, (_FORWARDED_FOR, b",".join(by_proxies))]
        await forwarded(scope, receive, send)

    return serve
