"""Running the gateway: its routes on the process's server, and its heartbeat."""

import secrets

from sqlalchemy import Connection

from fliplog.gateway.app import make_app
from fliplog.gateway.desk import Desk
from fliplog.gateway.measuring import measured
from fliplog.runtime.front import Front
from fliplog.runtime.lifetime import TICK, together
from fliplog.runtime.wallclock import now
from fliplog.store import instances, uptime
from fliplog.store.instances import Instance


class Gateway:
    """The absence of one that is `relied_on` is credited to the players."""

    def __init__(self, desk: Desk, front: Front, relied_on: bool) -> None:
        self._desk, self._front, self._relied_on = desk, front, relied_on
        self._id, self._url = secrets.token_hex(6), front.url

    async def run(self) -> None:
        desk, life = self._desk, self._desk.life
        self._front.app = measured(make_app(desk), desk.identity.epoch)
        every = TICK if self._relied_on else 3 * TICK
        life.expect("gateway heartbeat")
        await together(
            desk.news.run(life),
            life.repeat("gateway heartbeat", lambda: desk.store.write(self._beat), every),
            life.repeat("gateway refusals", desk.refusals.flush, every=TICK),
        )
        await instances.leave(desk.store, Instance("gateway", self._id, now()))

    def _beat(self, connection: Connection) -> None:
        instances.announce(connection, Instance("gateway", self._id, now(), self._url))
        if self._relied_on:
            uptime.beat(connection, "gateway", [0], now())
