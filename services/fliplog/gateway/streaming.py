"""Server-sent events, and requests that wait."""

import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import ExitStack, aclosing, suppress
from typing import TypeVar

from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from fliplog.errors import UnavailableError
from fliplog.gateway.call import Call
from fliplog.queue.contract import Topic
from fliplog.runtime.lifetime import together

KEEP_ALIVE = b": keep-alive\n\n"
POLL_SECONDS = 2.0
LONGEST_WAIT = 60

_T = TypeVar("_T")


class EventStream(StreamingResponse):
    """Counts toward its caller's limit. In an outage it ends, and the client connects again."""

    def __init__(self, call: Call, frames: AsyncGenerator[bytes, None]) -> None:
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        super().__init__(self._until_outage(frames), 200, headers, "text/event-stream")
        self._frames, self._open = frames, ExitStack()
        self._open.enter_context(call.desk.limits.stream(call.caller))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def stream() -> None:
            await self.stream_response(send)
            raise ConnectionResetError

        async def hang_up() -> None:
            await self.listen_for_disconnect(receive)
            raise ConnectionResetError

        with self._open, suppress(OSError):
            async with aclosing(self._frames):
                await together(stream(), hang_up())

    @staticmethod
    async def _until_outage(frames: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
        yield b"retry: 1000\n" + KEEP_ALIVE
        with suppress(UnavailableError):
            async for frame in frames:
                yield frame


async def wait_until(
    call: Call,
    seconds: float,
    news: tuple[Topic, str],
    look: Callable[[], Awaitable[_T]],
    enough: Callable[[_T], object] = bool,
) -> _T:
    """Look again at each piece of news, until there is enough or the time is up.

    No database connection is held in between.
    """
    if not seconds:
        return await look()
    desk, ends = call.desk, time.monotonic() + seconds
    with desk.limits.stream(call.caller), desk.news.inbox(*news) as inbox:
        while True:
            found, left = await look(), ends - time.monotonic()
            if enough(found) or left <= 0 or not desk.life.running:
                return found
            if (
                not await inbox.take(min(left, POLL_SECONDS))
                and await call.request.is_disconnected()
            ):
                return found
            await call.authenticate()
