"""Reading typed lines without blocking the event loop."""

import asyncio
import os
import threading
from collections.abc import Iterator
from contextlib import suppress

MAX_LINE_BYTES = 200
_STDIN = 0


class Keyboard:
    """A reader of standard input by lines, which does not block the event loop; None at its end.

    A cancelled call loses no line. A line is cut off at MAX_LINE_BYTES bytes.
    """

    def __init__(self) -> None:
        self.is_terminal = os.isatty(_STDIN)
        self._line: str | None = None
        self._arrived, self._wanted = asyncio.Event(), threading.Semaphore()
        loop = asyncio.get_running_loop()
        # A daemon, and not the loop's executor, so that leaving never waits for the Enter key.
        threading.Thread(target=self._feed, args=[loop], daemon=True).start()

    async def peek(self) -> str | None:
        """Wait for the next line, and leave it to be read."""
        await self._arrived.wait()
        return self._line

    async def read(self) -> str | None:
        line = await self.peek()
        if line is not None:
            self._arrived.clear()
            self._wanted.release()
        return line

    def _feed(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # The loop may close at any moment.
            for line in _typed():
                self._wanted.acquire()
                self._line = line
                loop.call_soon_threadsafe(self._arrived.set)


def _typed() -> Iterator[str | None]:
    """Read lines unbuffered: a thread that waits in `sys.stdin` holds a lock that exit needs."""
    line = bytearray()
    with suppress(OSError):
        while byte := os.read(_STDIN, 1):
            if byte == b"\n":
                yield line.decode("utf-8-sig", "replace").strip()
                line.clear()
            elif len(line) < MAX_LINE_BYTES:
                line += byte
    if line:
        yield line.decode("utf-8-sig", "replace").strip()
    yield None
