"""Running the gateway: its socket, its server and its heartbeat."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from sqlalchemy import Connection

from fliplog.gateway.app import make_app
from fliplog.gateway.desk import Desk
from fliplog.runtime.lifetime import TICK, together
from fliplog.runtime.listener import url_of
from fliplog.runtime.wallclock import now
from fliplog.store import instances, uptime
from fliplog.store.instances import Instance

DRAIN_SECONDS = 6


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the process's Lifetime."""
        yield


class Gateway:
    """The absence of one that is `relied_on` is credited to the players."""

    def __init__(self, desk: Desk, listener: socket.socket, relied_on: bool) -> None:
        self._desk, self._listener, self._relied_on = desk, listener, relied_on
        self._id, self._url = secrets.token_hex(6), url_of(listener)

    async def run(self) -> None:
        desk, life = self._desk, self._desk.life
        config = uvicorn.Config(
            make_app(desk),
            log_config=None,
            access_log=False,
            lifespan="off",
            server_header=False,
            headers=[("Fliplog-Epoch", desk.identity.epoch), ("X-Content-Type-Options", "nosniff")],
            timeout_keep_alive=75,
            timeout_graceful_shutdown=DRAIN_SECONDS,
        )
        server = _Server(config)

        async def stop_with_the_process() -> None:
            await life.stopped()
            server.should_exit = True

        life.expect("gateway heartbeat")
        await together(
            server.serve([self._listener]),
            stop_with_the_process(),
            desk.news.run(life),
            life.repeat("gateway heartbeat", lambda: desk.store.write(self._beat), every=TICK),
            life.repeat("gateway refusals", desk.refusals.flush, every=TICK),
        )
        await instances.leave(desk.store, Instance("gateway", self._id, now()))

    def _beat(self, connection: Connection) -> None:
        instances.announce(connection, Instance("gateway", self._id, now(), self._url))
        if self._relied_on:
            uptime.beat(connection, "gateway", [0], now())
