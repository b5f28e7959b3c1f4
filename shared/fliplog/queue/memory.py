"""The in-process queue. It promises nothing across processes, and forgets all at exit."""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager

from fliplog.errors import UnavailableError
from fliplog.queue.contract import Delivery, InboxKind, Message, Topic, TopicFault
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import wait_for_event

MAX_MESSAGES = 125_000
"""Room for a command or a turn from each of the live matches that the services remember."""


class MemorySubscription:
    """A bounded buffer of one reader's messages."""

    def __init__(self, partitions: int) -> None:
        self.partitions: Collection[int] = range(partitions)
        self.waiting: deque[Message] = deque(maxlen=MAX_MESSAGES)
        self._filled = asyncio.Event()
        self._put = self._done = 0

    def put(self, messages: Sequence[Message]) -> None:
        self.waiting.extend(messages)
        self._put += len(messages)
        self._filled.set()

    async def take(self, limit: int, wait: float) -> list[Message]:
        if not self.waiting:
            self._filled.clear()
            await wait_for_event(self._filled, wait)
        return [self.waiting.popleft() for _ in range(min(limit, len(self.waiting)))]

    def done(self, keeping: Sequence[Message] = ()) -> None:
        self._done = self._put - len(self.waiting)

    async def caught_up(self) -> Collection[int]:
        end = self._put
        while self._done < end:
            await asyncio.sleep(0.01)
        return self.partitions


class MemoryQueue:
    """A `Queue`. When full it refuses commands; other topics drop their oldest message."""

    def __init__(self, partitions: int) -> None:
        self._partitions = partitions
        self._readers: dict[Topic, dict[object, MemorySubscription]] = defaultdict(dict)

    async def publish(self, topic: Topic, messages: Sequence[Message]) -> None:
        if not messages:
            return
        readers = self._readers[topic].values()
        if topic == "commands":
            if not readers:
                raise UnavailableError("the command service is not reading yet")
            if any(len(reader.waiting) + len(messages) > MAX_MESSAGES for reader in readers):
                raise UnavailableError("the queue of commands is full")
            entered = now()
            for message in messages:
                message.at = entered
        for reader in readers:
            reader.put(messages)

    def copy_to_inboxes(self, kind: InboxKind, messages: Sequence[tuple[str, Message]]) -> Delivery:
        """Only Kafka has inboxes."""
        return Delivery()

    def inboxes_are_behind(self) -> bool:
        return False

    @asynccontextmanager
    async def subscribe(self, topic: Topic, group: str | None) -> AsyncIterator[MemorySubscription]:
        readers, name = self._readers[topic], group or object()
        try:
            yield readers.setdefault(name, MemorySubscription(self._partitions))
        finally:
            if group is None:
                del readers[name]

    def broker_skew_ms(self) -> None:
        return None

    async def backlog(self) -> dict[str, int]:
        readers = (reader for topic in self._readers.values() for reader in topic.items())
        return {group: len(reader.waiting) for group, reader in readers if isinstance(group, str)}

    async def check_topics(
        self, partitions: int, mend: bool = False, inboxes: Collection[str] = ()
    ) -> list[TopicFault]:
        return []

    async def close(self) -> None:
        self._readers.clear()
