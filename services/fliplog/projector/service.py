"""The projector's loop, and how several projectors share the partitions."""

import secrets
import time
from functools import partial

from sqlalchemy import Connection

from fliplog.domain.match.timing import Uptime
from fliplog.ledger.uptime import read_uptime, record_heartbeat
from fliplog.projections.follow import LogFollower, OvertakenError
from fliplog.projector.publisher import Publisher, Reminding
from fliplog.queue.contract import Queue
from fliplog.runtime.lifetime import TICK, Lifetime
from fliplog.runtime.metrics import PROJECTION_SECONDS
from fliplog.runtime.wallclock import now
from fliplog.store.contract import Store
from fliplog.store.queries import instances, projections
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.instances import Instance


class Projector:
    """Sharing only saves work: if two take the same partition, its cursor lets just one commit."""

    def __init__(self, store: Store, queue: Queue, identity: Identity, secret: str) -> None:
        self._store, self._queue, self._identity, self._secret = store, queue, identity, secret
        self._id = secrets.token_hex(6)

    async def run(self, life: Lifetime) -> None:
        life.mark_starting("projecting")
        try:
            await life.repeat("projecting", partial(self._follow, life))
        finally:
            await instances.leave(self._store, self._instance())

    async def _follow(self, life: Lifetime) -> None:
        """Serve our share of the partitions, from the stored cursors, for as long as it is ours."""
        store = self._store
        share, known = await store.write(self._check_in, {})
        progress = await store.read(projections.progress)
        projecting = LogFollower(store, {p: progress[p].projected for p in share})
        published = {p: progress[p].published for p in share}
        publishing = Publisher(store, self._queue, self._secret, self._identity.epoch, published)
        reminding = Reminding(publishing, share)
        await reminding.remind(known)
        life.mark_ready("projecting")
        beat_at = 0
        while life.running:
            began = time.perf_counter()
            try:
                step = await projecting.step(publishing.published)
            except OvertakenError:
                return await life.pause(TICK / 5)
            await publishing.announce(step, known)
            if step.events:
                PROJECTION_SECONDS.observe(time.perf_counter() - began)
            behind = await publishing.catch_up(projecting.projected)
            if (at := now()) - beat_at >= TICK * 1000:
                beat_at = at
                await record_heartbeat(store, "projector", share, at)
                publishing.doubt_keys()
            if at - known.read_at > instances.ANNOUNCE_MS:
                fed = {p: to for p, to in publishing.published.items() if to > published[p]}
                published |= fed
                ours, known = await store.write(self._check_in, fed)
                if ours != share:
                    return None
                await reminding.remind(known)
            if not (step.more or behind):
                await store.wait_for_append(TICK - (now() - beat_at) / 1000)
        return await store.write(projections.mark_published, publishing.published)

    def _check_in(
        self, connection: Connection, published: dict[int, int]
    ) -> tuple[list[int], Uptime]:
        """Say that we are alive and how far the feed is; learn our share, and the outages."""
        me = self._instance()
        projections.mark_published(connection, published)
        instances.announce(connection, me)
        peers = instances.alive(connection, "projector", me.seen_at)
        share = range(peers.index(me), self._identity.partitions, len(peers))
        return list(share), read_uptime(connection, me.seen_at)

    def _instance(self) -> Instance:
        return Instance("projector", self._id, now())
