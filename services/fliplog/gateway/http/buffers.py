"""The budget for bytes that wait in memory on a caller: bodies coming in, and answers going out."""

from collections import Counter, defaultdict
from collections.abc import Callable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fliplog.runtime.http.connections import ABORT

VISITOR_PREFIX = "from "
"""The prefix of the address in the name of a caller with no token."""
WRITE_BYTES = 64 * 1024
"""How much of an answer is handed to a connection at once, which may copy it."""
UNCOUNTED_BYTES = 4096
"""An answer this small, such as a turn or a receipt, takes less than its connection does."""


def visitor_name(scope: Scope) -> str:
    """The name under which a caller with no token is counted."""
    return VISITOR_PREFIX + (scope["client"][0] if scope.get("client") else "nowhere")


class Reservation:
    """The bytes that one connection keeps in memory. If it is evicted, `on_evicted` frees them."""

    def __init__(self, budget: "BufferBudget", caller: str, on_evicted: Callable[[], None]) -> None:
        self.caller, self.on_evicted, self.size = caller, on_evicted, 0
        self._budget, self._is_open = budget, True

    def has_room(self, size: int) -> bool:
        """Whether this many more bytes fit the caller's share."""
        return self._budget.used_by(self.caller) + size <= self._budget.max_per_caller

    def add(self, size: int) -> None:
        """Count more bytes. That may evict any reservation, this one too."""
        if size and self._is_open:
            self._budget.resize(self, size)

    def release(self, size: int) -> None:
        self.add(-size)

    def close(self) -> None:
        self.release(self.size)
        self._is_open = False


class BufferBudget:
    """A limit on buffered bytes, of which one caller may have a third.

    It is kept by eviction, since refusing newcomers would let a few stalled readers stop all play.
    The caller that is over its share, or else the one that holds the most, loses the connection
    that has gone longest without progress.
    """

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes, self.max_per_caller = max_bytes, max_bytes // 3
        self.used = 0
        self._used_by: Counter[str] = Counter()
        self._stalest_first: dict[str, dict[Reservation, None]] = defaultdict(dict)

    def reserve(self, caller: str, on_evicted: Callable[[], None]) -> Reservation:
        return Reservation(self, caller, on_evicted)

    def used_by(self, caller: str) -> int:
        return self._used_by[caller]

    def resize(self, reservation: Reservation, change: int) -> None:
        caller = reservation.caller
        reservation.size += change
        self.used += change
        self._used_by[caller] += change
        own = self._stalest_first[caller]
        if change < 0:
            del own[reservation]
        if reservation.size:
            own[reservation] = None
        elif not own:
            del self._stalest_first[caller], self._used_by[caller]
        if change > 0:
            while self._used_by[caller] > self.max_per_caller:
                self._evict(caller)
            while self.used > self.max_bytes:
                self._evict(self._used_by.most_common(1)[0][0])

    def _evict(self, caller: str) -> None:
        stalest = next(iter(self._stalest_first[caller]))
        stalest.close()
        stalest.on_evicted()


def with_buffer_budget(app: ASGIApp, budget: BufferBudget) -> ASGIApp:
    """Give each request a reservation, which counts its answer until the system has taken it.

    The server's `send` first waits for the connection's buffer to empty. So a body is followed by
    an empty message, and is counted until that returns.
    """

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        reservation = budget.reserve(visitor_name(scope), scope["state"][ABORT])
        scope["reservation"] = reservation
        start: Message | None = None

        async def send_counted(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start":
                start = message  # Sending it may block, so it waits until the body is counted.
                return
            body = message.get("body", b"")
            counted = len(body) if len(body) > UNCOUNTED_BYTES else 0
            reservation.add(counted)
            if start:
                await send(start)
                start = None
            for first in range(0, counted, WRITE_BYTES):
                piece = body[first : first + WRITE_BYTES]
                await send({**message, "body": piece, "more_body": True})
            await send({**message, "body": b""} if counted else message)
            reservation.release(counted)

        try:
            await app(scope, receive, send_counted)
        finally:
            reservation.close()
            # The scope and its request refer to each other, and so would keep the body, uncounted,
            # until the next garbage collection.
            scope.pop("request_context", None)

    return serve
