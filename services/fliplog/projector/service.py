"""The projector's loop, and how several projectors share the partitions."""

import asyncio
import secrets
import time
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection

from fliplog.projector.projecting import OvertakenError, Projecting
from fliplog.projector.publishing import Publishing
from fliplog.queue.contract import Queue
from fliplog.runtime.lifetime import TICK, Lifetime
from fliplog.runtime.metrics import PROJECTION_SECONDS
from fliplog.runtime.wallclock import now
from fliplog.store import instances, projections, uptime
from fliplog.store.contract import Store
from fliplog.store.identity import Identity
from fliplog.store.instances import Instance
from fliplog.store.uptime import Uptime

REOFFER_MS = 10_000


class Projector:
    """Sharing only saves work: if two take the same partition, its cursor lets just one commit."""

    def __init__(self, store: Store, queue: Queue, identity: Identity, secret: str) -> None:
        self._store, self._queue, self._identity, self._secret = store, queue, identity, secret
        self._id = secrets.token_hex(6)

    async def run(self, life: Lifetime) -> None:
        life.expect("projecting")
        try:
            await life.repeat("projecting", partial(self._follow, life))
        finally:
            await instances.leave(self._store, self._instance())

    async def _follow(self, life: Lifetime) -> None:
        """Serve our share of the partitions, from the stored cursors, for as long as it is ours."""
        store = self._store
        share, known = await store.write(self._check_in, [], {})
        progress = await store.read(projections.progress)
        projecting = Projecting(store, {p: progress[p].projected for p in share})
        published = {p: progress[p].published for p in share}
        publishing = Publishing(store, self._queue, self._secret, self._identity.epoch, published)
        await publishing.offer_again(share, now() + 1, known)
        life.working("projecting")
        swept_at = now()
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
            if now() - known.read_at >= TICK * 1000:
                fed = {p: at for p, at in publishing.published.items() if at > published[p]}
                recovered_at, published = known.last_recovery, published | fed
                ours, known = await store.write(self._check_in, share, fed)
                if ours != share:
                    return None
                publishing.doubt_keys()
                if known.last_recovery > recovered_at:
                    await publishing.offer_again(share, known.read_at, known)
                elif known.read_at - swept_at >= REOFFER_MS:
                    swept_at = known.read_at
                    await publishing.offer_again(share, swept_at - REOFFER_MS // 2, known)
            if not (step.more or behind):
                await store.wait_for_append(TICK - (now() - known.read_at) / 1000)
        return await store.write(projections.mark_published, publishing.published)

    def _check_in(
        self, connection: Connection, served: list[int], published: dict[int, int]
    ) -> tuple[list[int], Uptime]:
        """Say that we are alive and what we have served; learn our share, and the outages."""
        me = self._instance()
        projections.mark_published(connection, published)
        instances.announce(connection, me)
        uptime.beat(connection, "projector", served, me.seen_at)
        peers = instances.alive(connection, "projector", me.seen_at)
        share = range(peers.index(me), self._identity.partitions, len(peers))
        return list(share), uptime.read(connection, me.seen_at)

    def _instance(self) -> Instance:
        return Instance("projector", self._id, now())


async def catch_up(store: Store) -> None:
    """Return once the projections show all that the log holds now.

    A running projector is waited for. Without one we do its work, but publish nothing.
    """
    target = {p: at.appended for p, at in (await store.read(projections.progress)).items()}
    while True:
        progress = await store.read(projections.progress)
        behind = {p: at.projected for p, at in progress.items() if at.projected < target[p]}
        if not behind:
            return
        if await store.read(instances.alive, "projector", now()):
            await asyncio.sleep(0.02)
            continue
        projecting, published = (
            Projecting(store, behind),
            {p: progress[p].published for p in behind},
        )
        with suppress(OvertakenError):
            while (await projecting.step(published)).more:
                pass
