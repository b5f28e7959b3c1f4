"""The gateway as a running service: its background tasks, its announcement and its heartbeat."""

import secrets

from fliplog.features.clock.heartbeat import GatewayHeartbeat
from fliplog.features.operations.status import leave
from fliplog.gateway.app import make_app
from fliplog.gateway.context import GatewayContext
from fliplog.runtime.clock import now
from fliplog.runtime.http.server import HttpServer
from fliplog.runtime.lifetime import TICK, together
from fliplog.store.queries import instances
from fliplog.store.queries.instances import Instance


class Gateway:
    """The HTTP service. With `relied_on`, players' clocks stop while no gateway runs."""

    def __init__(self, context: GatewayContext, server: HttpServer, relied_on: bool) -> None:
        self._context, self._server, self._relied_on = context, server, relied_on
        self._id, self._url = secrets.token_hex(6), server.url
        self._heartbeat = GatewayHeartbeat(context.store, context.life.stalls, server.url)

    async def run(self) -> None:
        context, life = self._context, self._context.life
        self._server.app = make_app(context)
        self._server.socket_app = context.sockets
        liveness = [life.repeat("announcing", self._announce, instances.ANNOUNCE_MS / 1000)]
        life.mark_starting("announcing")
        if self._relied_on:
            liveness.append(life.repeat("gateway heartbeat", self._beat))
            life.mark_starting("gateway heartbeat")
        await together(
            context.subscriptions.run(life),
            context.watchers.run(life),
            life.until_stopped(context.presence.run(life)),
            life.until_stopped(context.commands.run(context.subscriptions)),
            life.until_stopped(context.sockets.check_tokens()),
            life.until_stopped(together(*liveness)),
            life.repeat("gateway refusals", context.refusals.flush, every=TICK),
        )
        await context.notes.flush()
        if self._relied_on:
            await self._heartbeat.leave()
        await leave(context.store, Instance("gateway", self._id, now()))

    async def run_read_only(self) -> None:
        """Serve a mirror: nothing is announced, sent or recorded."""
        context, life = self._context, self._context.life
        self._server.app = make_app(context)
        self._server.socket_app = context.sockets
        await together(context.subscriptions.run(life), context.watchers.run(life))

    async def _announce(self) -> None:
        """Record this gateway's URL in the database, where commands and operators look for it."""
        me = Instance("gateway", self._id, now(), self._url)
        await self._context.store.write(instances.announce, me)

    async def _beat(self) -> None:
        """Beat once a tick. Confirming may wait out a fetch, which is then part of that tick."""
        at, life = now(), self._context.life
        await self._context.subscriptions.confirm()
        await self._heartbeat.beat(at)
        life.mark_ready("gateway heartbeat")
        await life.pause(TICK - (now() - at) / 1000)
