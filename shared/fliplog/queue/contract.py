"""What the services may expect of either queue."""

from collections.abc import Collection, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Literal, Protocol

from msgspec import Struct

Topic = Literal["commands", "receipts", "turns", "events", "presence", "analysis"]


class Message(Struct, gc=False):
    """The last three fields are the queue's to fill in. `at` is when the message entered it."""

    key: str
    value: bytes | None
    headers: dict[str, str]
    at: int = 0
    partition: int = 0
    offset: int = 0


class Subscription(Protocol):
    @property
    def partitions(self) -> Collection[int]:
        """The partitions that are ours at this moment."""

    async def take(self, limit: int, wait: float) -> list[Message]:
        """All that is waiting, up to `limit`; or nothing, once `wait` seconds are over."""

    def done(self, keeping: Sequence[Message] = ()) -> None:
        """All that was taken is dealt with. Only `keeping` must come again after a crash."""

    async def caught_up(self) -> Collection[int]:
        """Wait until all that has entered so far is `done`; for which partitions that holds."""


class Queue(Protocol):
    """Every method raises UnavailableError when the broker does not serve us."""

    async def publish(self, topic: Topic, messages: Sequence[Message]) -> None:
        """Return once all are acknowledged. Messages with one key keep their order."""

    def subscribe(
        self, topic: Topic, group: str | None
    ) -> AbstractAsyncContextManager[Subscription]:
        """Share the topic with a group, from where it left off; with None, hear all that is new."""

    async def backlog(self) -> dict[str, int]:
        """How many messages wait for each of the services' groups."""

    async def close(self) -> None: ...
