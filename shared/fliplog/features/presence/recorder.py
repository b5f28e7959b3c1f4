"""Recording which agents a process sees."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from fliplog.features.presence.queries import ANYONE, Channel, record_presence
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime
from fliplog.store.contract import Store

FLUSH_SECONDS = 2.0


class PresenceRecorder:
    """Gathers agents in memory, so that any number of them costs one write at each `flush`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._connections: Counter[tuple[str, Channel]] = Counter()
        self._seen: set[tuple[str, Channel]] = set()

    def see(self, agent_id: str, channel: Channel) -> None:
        """Count an agent at the next flush."""
        self._seen.add((agent_id, channel))

    def see_open_queue(self) -> None:
        """Record that agents can reach the queue themselves, and so need no gateway."""
        self.see(ANYONE, "queue")

    @contextmanager
    def connected(self, agent_id: str, channel: Channel) -> Iterator[None]:
        """Count an agent at every flush until the block ends."""
        key = agent_id, channel
        self._connections[key] += 1
        try:
            yield
        finally:
            self._connections[key] -= 1
            if not self._connections[key]:
                del self._connections[key]

    async def run(self, life: Lifetime) -> None:
        await life.repeat("agents' presence", self.flush, every=FLUSH_SECONDS)

    async def flush(self) -> None:
        """Write who is there. With no one there, it does not touch the database."""
        seen = self._seen.copy()
        by_channel: dict[Channel, list[str]] = defaultdict(list)
        for agent_id, channel in seen.union(self._connections):
            by_channel[channel].append(agent_id)
        if by_channel:
            await self._store.write(record_presence, by_channel, now())
            self._seen -= seen
