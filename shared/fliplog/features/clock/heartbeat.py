"""Storing a service's heartbeats and its process's stalls."""

import socket
import zlib
from collections.abc import Collection

from fliplog.domain.match.timing import ANY_GATEWAY, GAP_MS, GATEWAY_LOST_MS, Service
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime, together
from fliplog.runtime.metrics import STALLED_SECONDS
from fliplog.runtime.stalls import Stalls
from fliplog.store.contract import Store, write_on_exit
from fliplog.store.queries import heartbeats

_REST_SECONDS = 0.1
_MAX_SLOT = 2**15 - 1


class Heartbeat:
    """The heartbeat of one unbroken run of a service. Make another after any break.

    A beat says that the service's work is done up to its time, and that its stalls until then are
    stored. After a break, the time since the last beat is an outage, however short it is.
    """

    def __init__(self, store: Store, service: Service, stalls: Stalls) -> None:
        self._store, self._service, self._stalls = store, service, stalls
        self._served: Collection[int] = ()
        self._at: int | None = None
        self._failed_at = stalls.failed_at

    async def beat(self, partitions: Collection[int], at: int) -> None:
        served, self._served = self._served, ()
        await record_stalls(self._store, self._stalls)
        failed_at = self._stalls.failed_at
        if failed_at == self._failed_at and set(partitions) <= set(served):
            await record_heartbeat(self._store, self._service, partitions, at)
        else:
            await self._store.write(heartbeats.resume, self._service, partitions, at)
        self._served, before, self._at = partitions, self._at, at
        if before is not None and at - before <= GAP_MS < now() - before:
            # The beat was slow to be stored. Others saw a silence meanwhile, and credited it.
            ended = min(now(), before + GATEWAY_LOST_MS)
            await self._store.write(heartbeats.add_outage, self._service, before, ended)
        if at >= failed_at:
            self._failed_at = failed_at


class GatewayHeartbeat:
    """A gateway's heartbeat. It renews a row of its own, and the row that all gateways share.

    Its own row is found by its machine and address, so a gateway that is started again ends the
    silence of the one that it replaces.
    """

    def __init__(self, store: Store, stalls: Stalls, url: str) -> None:
        self._store, self._heartbeat = store, Heartbeat(store, "gateway", stalls)
        self._slot = 1 + zlib.crc32(f"{socket.gethostname()} {url}".encode()) % _MAX_SLOT

    async def beat(self, at: int) -> None:
        await self._heartbeat.beat((ANY_GATEWAY, self._slot), at)

    async def leave(self) -> None:
        """Give up our row, so that players are credited only the time to find another gateway."""
        await write_on_exit(self._store, heartbeats.remove_gateway, self._slot, now())


async def record_heartbeat(
    store: Store, service: Service, partitions: Collection[int], at: int
) -> None:
    """Note that a service was serving these partitions at a time, and any outage before it."""
    # One cheap statement does, for as long as there is no gap to note.
    if await store.renew(service, partitions, at - GAP_MS, at) < len(partitions):
        await store.write(heartbeats.beat, service, partitions, at, GAP_MS)


async def record_stalls(store: Store, stalls: Stalls) -> None:
    """Store the process's stalls until now."""
    async with stalls.recording() as spans:
        if spans:
            await store.write(heartbeats.add_stalls, spans)
            STALLED_SECONDS.inc(sum(ended - began for began, ended in spans) / 1000)


async def watch_stalls(store: Store, life: Lifetime) -> None:
    """Measure the process's stalls, and store each without waiting for the next heartbeat."""

    async def record() -> None:
        await life.stalls.noticed.wait()
        life.stalls.noticed.clear()
        await record_stalls(store, life.stalls)

    recording = life.repeat("stalls", record, every=_REST_SECONDS)
    await life.until_stopped(together(life.stalls.watch(), recording))
