"""The projector's loop, and how several projectors share the partitions."""

import asyncio
import secrets
import time
from functools import partial

from sqlalchemy import Connection

from fliplog.domain.match.timing import Uptime
from fliplog.errors import NewerEventError
from fliplog.features.clock.heartbeat import Heartbeat
from fliplog.features.operations.status import leave
from fliplog.ledger.uptime import read_uptime
from fliplog.projections.follow import LogFollower, OvertakenError
from fliplog.projector.publisher import Publisher
from fliplog.projector.tree_growth import keep_growing
from fliplog.queue.contract import Queue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.runtime.logs import log
from fliplog.runtime.metrics import PROJECTION_SECONDS
from fliplog.runtime.pacing import ActivityTracker
from fliplog.store.contract import Store
from fliplog.store.queries import instances, projections
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.instances import Instance


class Projector:
    """The projector service. Several share the partitions; if two take one, only one commits."""

    def __init__(self, store: Store, queue: Queue, identity: Identity, secret: str) -> None:
        self._store, self._queue, self._identity, self._secret = store, queue, identity, secret
        self._id = secrets.token_hex(6)
        self._activity = ActivityTracker()
        self._new_events = asyncio.Event()

    async def run(self, life: Lifetime) -> None:
        life.mark_starting("projecting")
        try:
            await together(
                life.repeat("projecting", partial(self._follow_until_outdated, life)),
                keep_growing(self._store, self._activity, self._new_events, life),
            )
        finally:
            await leave(self._store, self._instance())

    async def _follow_until_outdated(self, life: Lifetime) -> None:
        try:
            await self._follow(life)
        except NewerEventError as error:
            # We check in no more, so our share passes to any projector that can read the event.
            log.error("waiting", task="projecting", cause=str(error))
            life.not_ready["projecting"] = str(error)
            await life.stopped()
            raise

    async def _follow(self, life: Lifetime) -> None:
        """Serve our share of the partitions, from the stored cursors, for as long as it is ours."""
        store = self._store
        share, uptime = await store.write(self._check_in, {})
        progress = await store.read(projections.progress)
        follower = LogFollower(store, {p: progress[p].projected for p in share})
        published = {p: progress[p].published for p in share}
        publisher = Publisher(store, self._queue, self._secret, self._identity, published, follower)
        await publisher.offer_again(uptime)
        life.mark_ready("projecting")
        heartbeat, beat_at = Heartbeat(store, "projector", life.stalls), 0
        while life.running:
            began = time.perf_counter()
            try:
                step = await follower.step(publisher.delivered)
            except OvertakenError:
                return await life.pause(TICK / 5)
            if step.offers:
                self._activity.notice()
            await publisher.announce(step, uptime)
            if step.offers:
                life.stalls.waited_since(step.offers[0][0].offered_at)
            if step.events:
                self._new_events.set()
                PROJECTION_SECONDS.observe(time.perf_counter() - began)
            if not step.more:
                await follower.save_snapshots()
            next_page_in = await publisher.catch_up(follower.projected)
            if (at := now()) - beat_at >= TICK * 1000:
                beat_at = at
                if not self._queue.inboxes_are_behind():
                    await heartbeat.beat(share, at)
                publisher.expire_tokens()
            if at - uptime.read_at > instances.ANNOUNCE_MS:
                fed = {p: to for p, to in publisher.delivered.items() if to > published[p]}
                published |= fed
                ours, uptime = await store.write(self._check_in, fed)
                if ours != share:
                    return None
                await publisher.offer_again(uptime)
            if not step.more and next_page_in != 0:
                next_beat_in = TICK - (now() - beat_at) / 1000
                await store.wait_for_append(min(next_page_in or TICK, next_beat_in))
        return await store.write(projections.mark_published, publisher.delivered)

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
