"""The interface that both queues implement."""

from collections.abc import Collection, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

Topic = Literal["commands", "receipts", "turns", "events", "presence", "analysis", "notes"]
InboxKind = Literal["turn", "receipt"]


class Message(Struct, gc=False):
    """A message. The queue fills in `at`, when a command entered, and `partition` and `offset`.

    One that is `undecodable` stands for bytes that the queue stepped over. Its value says why.
    """

    key: str
    value: bytes | None
    headers: dict[str, str]
    at: int = 0
    partition: int = 0
    offset: int = 0
    undecodable: bool = False


class Delivery(Struct, gc=False):
    """The progress of some messages to inboxes. `pending` counts those not written or dropped."""

    pending: int = 0


class TopicFault(NamedTuple):
    """Something that is wrong with some topics, and what to do about it."""

    message: str
    advice: str
    stops_clocks: bool


class Subscription(Protocol):
    """A consumer of one topic, with at-least-once delivery."""

    @property
    def partitions(self) -> Collection[int]:
        """The partitions assigned to us now."""

    async def take(self, limit: int, wait: float) -> list[Message]:
        """Take up to `limit` messages, waiting at most `wait` seconds for the first."""

    def done(self, keeping: Sequence[Message] = ()) -> None:
        """Acknowledge all that was taken, except `keeping`, which a crash must redeliver."""

    async def caught_up(self) -> Collection[int]:
        """Wait until all that has entered so far is `done`; return the partitions checked.

        Another task must go on taking meanwhile. Only for commands is it a proof: on other topics,
        it can miss a message that Kafka has not yet replicated.
        """


class Queue(Protocol):
    """Topics to publish and subscribe to. In an outage any method raises UnavailableError."""

    async def publish(self, topic: Topic, messages: Sequence[Message]) -> None:
        """Publish, and wait for acknowledgement. Messages with one key keep their order."""

    def copy_to_inboxes(self, kind: InboxKind, messages: Sequence[tuple[str, Message]]) -> Delivery:
        """Send each message to the inbox of the agent beside it. It neither waits nor raises."""

    def inboxes_are_behind(self) -> bool:
        """Whether an outage holds up copies to inboxes. A missing or denied inbox does not count.

        A service skips its heartbeat meanwhile, so that the time is credited to the players.
        """

    def subscribe(
        self, topic: Topic, group: str | None
    ) -> AbstractAsyncContextManager[Subscription]:
        """Join a consumer group where it left off; with None, receive every new message."""

    def broker_skew_ms(self) -> int | None:
        """How far the broker's clock is ahead of arena time, if this process has measured that."""

    async def backlog(self) -> dict[str, int]:
        """How many messages wait for each of the services' groups."""

    async def check_topics(
        self, partitions: int, mend: bool = False, inboxes: Collection[str] = ()
    ) -> list[TopicFault]:
        """What is wrong with the topics and with these agents' inboxes, after any mending."""

    async def close(self) -> None: ...
