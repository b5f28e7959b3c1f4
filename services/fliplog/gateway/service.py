"""Running the gateway: its routes on the process's server, and its heartbeat."""

import secrets

from fliplog.gateway.app import make_app
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.measuring import measured
from fliplog.ledger.uptime import record_heartbeat
from fliplog.runtime.http_server import HttpServer
from fliplog.runtime.lifetime import TICK, together
from fliplog.runtime.wallclock import now
from fliplog.store.queries import instances
from fliplog.store.queries.instances import Instance


class Gateway:
    """The absence of one that is `relied_on` is credited to the players."""

    def __init__(self, desk: GatewayContext, front: HttpServer, relied_on: bool) -> None:
        self._desk, self._front, self._relied_on = desk, front, relied_on
        self._id, self._url = secrets.token_hex(6), front.url
        self._announced_at = 0

    async def run(self) -> None:
        desk, life = self._desk, self._desk.life
        self._front.app = measured(make_app(desk), desk.identity.epoch)
        every = TICK if self._relied_on else 3 * TICK
        life.mark_starting("gateway heartbeat")
        await together(
            desk.news.run(life),
            life.until_stopped(life.repeat("gateway heartbeat", self._beat, every)),
            life.repeat("gateway refusals", desk.refusals.flush, every=TICK),
        )
        await instances.leave(desk.store, Instance("gateway", self._id, now()))

    async def _beat(self) -> None:
        if self._relied_on:
            await self._desk.news.confirm()
        store, at = self._desk.store, now()
        if at - self._announced_at > instances.ANNOUNCE_MS:
            await store.write(instances.announce, Instance("gateway", self._id, at, self._url))
            self._announced_at = at
        if self._relied_on:
            await record_heartbeat(store, "gateway", [0], at)
