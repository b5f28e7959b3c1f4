"""The gateway's subscriptions to the queue, fanned out to the requests that wait.

A message only saves time: whoever waits also polls the database.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from fliplog.gateway.live.turn_lag import TurnLag
from fliplog.queue.contract import Message, Queue, Subscription, Topic
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.runtime.pacing import ActivityTracker

EVERY_ADDRESS = "*"
"""The address of an inbox that gets all of a topic's messages."""
_PLAY_TOPICS: tuple[Topic, ...] = ("receipts", "turns")


class Inbox:
    """One request's bounded buffer of messages. `may_have_missed` is set by overflow or a gap."""

    def __init__(self, capacity: int) -> None:
        self.may_have_missed = False
        self._messages: deque[Message] = deque(maxlen=capacity)
        self._filled = asyncio.Event()

    def put(self, message: Message) -> None:
        self.may_have_missed |= len(self._messages) == self._messages.maxlen
        self._messages.append(message)
        self._filled.set()

    def interrupt(self) -> None:
        self.may_have_missed = True
        self._filled.set()

    async def take(self, seconds: float) -> list[Message]:
        if not self._filled.is_set():
            # A plain timer, since `asyncio.timeout` costs several times as much at every move.
            timer = asyncio.get_running_loop().call_later(seconds, self._filled.set)
            try:
                await self._filled.wait()
            finally:
                timer.cancel()
        self._filled.clear()
        taken = list(self._messages)
        self._messages.clear()
        return taken


class Subscriptions:
    """One subscription for each topic, whose messages go to the inboxes at their address."""

    def __init__(self, queue: Queue, activity: ActivityTracker, turn_lag: TurnLag) -> None:
        self._queue, self._activity, self._turn_lag = queue, activity, turn_lag
        self._active: dict[Topic, Subscription] = {}
        self._inboxes: dict[Topic, dict[str, set[Inbox]]] = defaultdict(dict)

    def inbox(self, topic: Topic, address: str, capacity: int = 1) -> AbstractContextManager[Inbox]:
        """Open an inbox. Receipts are addressed by ticket, turns by agent, the rest by stream."""
        return self.listen(topic, address, Inbox(capacity))

    @contextmanager
    def listen(self, topic: Topic, address: str, inbox: Inbox) -> Iterator[Inbox]:
        """Deliver the messages for an address to an inbox, until the block ends."""
        inboxes = self._inboxes[topic]
        inboxes.setdefault(address, set()).add(inbox)
        try:
            yield inbox
        finally:
            inboxes[address].discard(inbox)
            if not inboxes[address]:
                del inboxes[address]

    async def confirm(self) -> None:
        """Wait until the turns and receipts so far are passed on. May raise UnavailableError."""
        while not self._active.keys() >= set(_PLAY_TOPICS):
            await asyncio.sleep(0.05)
        await together(*(self._active[topic].caught_up() for topic in _PLAY_TOPICS))

    async def run(self, life: Lifetime) -> None:
        topics: tuple[Topic, ...] = (*_PLAY_TOPICS, "events", "analysis")
        jobs = {f"{topic} subscription": partial(self._consume, topic, life) for topic in topics}
        for name in jobs:
            life.mark_starting(name)
        await together(*(life.retry_while_unavailable(name, job) for name, job in jobs.items()))

    async def _consume(self, topic: Topic, life: Lifetime) -> None:
        inboxes, header = self._inboxes[topic], {"receipts": "ticket", "turns": "agent"}.get(topic)
        try:
            async with self._queue.subscribe(topic, None) as subscription:
                life.mark_ready(f"{topic} subscription")
                self._active[topic] = subscription
                self._interrupt(topic)
                while life.running:
                    messages = await subscription.take(2000, wait=TICK)
                    if messages and topic == "receipts":
                        self._activity.notice()
                    elif topic == "turns":
                        self._turn_lag.record(messages)
                    for message in messages:
                        address = message.headers.get(header, "") if header else message.key
                        for inbox in inboxes.get(address, ()):
                            inbox.put(message)
                    for inbox in inboxes.get(EVERY_ADDRESS, ()):
                        for message in messages:
                            inbox.put(message)
                    subscription.done()
        finally:
            if self._active.pop(topic, None) and topic in _PLAY_TOPICS:
                life.stalls.note_failure()
            self._interrupt(topic)

    def _interrupt(self, topic: Topic) -> None:
        for inboxes in self._inboxes[topic].values():
            for inbox in inboxes:
                inbox.interrupt()
