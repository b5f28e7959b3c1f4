"""HEAD, for every route that takes GET."""

import asyncio
from collections.abc import Awaitable

from starlette.types import ASGIApp, Message, Receive, Scope, Send


def with_head(app: ASGIApp) -> ASGIApp:
    """Route a HEAD as a GET whose scope has `head`, and end it once its headers are sent.

    The server then reports a disconnect, which stops a stream as if its reader had left.
    """

    def serve(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if scope["method"] != "HEAD":
            return app(scope, receive, send)

        async def send_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                await send(message)
                await send({"type": "http.response.body"})
            await asyncio.sleep(0)  # Lets a stream that never waits hear of the disconnect.

        # A copy, since the server reads the method from its own scope to leave out the body.
        return app({**scope, "method": "GET", "head": True}, receive, send_headers)

    return serve
