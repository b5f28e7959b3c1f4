"""The projector's loop, and how several projectors share the partitions."""

import asyncio
import secrets
import time
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection

from fliplog.projector.projecting import OvertakenError, Projecting
from fliplog.projector.publishing import Publishing
from fliplog.projector.reminding import Reminding
from fliplog.queue.contract import Queue
from fliplog.runtime.lifetime import TICK, Lifetime
from fliplog.runtime.metrics import PROJECTION_SECONDS
from fliplog.runtime.wallclock import now
from fliplog.store import instances, projections, uptime
from fliplog.store.contract import Store
from fliplog.store.identity import Identity
from fliplog.store.instances import Instance
from fliplog.store.uptime import Uptime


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
        share, known = await store.write(self._check_in, {})
        progress = await store.read(projections.progress)
        projecting = Projecting(store, {p: progress[p].projected for p in share})
        published = {p: progress[p].published for p in share}
        publishing = Publishing(store, self._queue, self._secret, self._identity.epoch, published)
        reminding = Reminding(publishing, share)
        await reminding.remind(known)
        life.working("projecting")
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
                await uptime.keep_beating(store, "projector", share, at)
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
