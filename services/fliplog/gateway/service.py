"""The gateway as a service: its application, its answers to failures and its heartbeat."""

import secrets

from fastapi import Depends, Request, Response
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from fliplog.application.refusals import OVER_ALLOWANCE
from fliplog.application.status import leave
from fliplog.features.clock.heartbeat import GatewayHeartbeat
from fliplog.gateway.api import (
    agents,
    audit,
    description,
    events,
    history,
    leaderboard,
    log,
    matches,
    notes,
    operators,
    play,
    proofs,
    seeks,
    tournaments,
)
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.http.buffers import with_buffer_budget
from fliplog.gateway.http.head import with_head
from fliplog.gateway.http.problems import EXPECTED_FAILURES, as_problem
from fliplog.gateway.http.stamps import with_stamps
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web import (
    account,
    changes,
    lists,
    lobby,
    match,
    match_notes,
    new_tournament,
    operator,
    rendering,
)
from fliplog.gateway.web import history as history_pages
from fliplog.gateway.web import leaderboard as leaderboard_pages
from fliplog.gateway.web import tournaments as tournament_pages
from fliplog.gateway.web.notices import load_notices
from fliplog.ledger.execute import RejectedError
from fliplog.protocol.commands import is_id
from fliplog.runtime.clock import now
from fliplog.runtime.http_server import HttpServer
from fliplog.runtime.lifetime import TICK, together
from fliplog.store.queries import instances
from fliplog.store.queries.command_history import RefusalKind
from fliplog.store.queries.instances import Instance


class Gateway:
    """The HTTP service. With `relied_on`, players' clocks stop while no gateway runs."""

    def __init__(self, context: GatewayContext, front: HttpServer, relied_on: bool) -> None:
        self._context, self._front, self._relied_on = context, front, relied_on
        self._id, self._url = secrets.token_hex(6), front.url
        self._heartbeat = GatewayHeartbeat(context.store, context.life.stalls, front.url)

    async def run(self) -> None:
        context, life = self._context, self._context.life
        self._front.app = make_app(context)
        self._front.socket_app = context.sockets
        signs_of_life = [life.repeat("announcing", self._announce, instances.ANNOUNCE_MS / 1000)]
        life.mark_starting("announcing")
        if self._relied_on:
            signs_of_life.append(life.repeat("gateway heartbeat", self._beat))
            life.mark_starting("gateway heartbeat")
        await together(
            context.subscriptions.run(life),
            context.watchers.run(life),
            life.until_stopped(context.presence.run(life)),
            life.until_stopped(context.commands.run(context.subscriptions)),
            life.until_stopped(context.sockets.check_tokens()),
            life.until_stopped(together(*signs_of_life)),
            life.repeat("gateway refusals", context.refusals.flush, every=TICK),
        )
        await context.notes.flush()
        if self._relied_on:
            await self._heartbeat.leave()
        await leave(context.store, Instance("gateway", self._id, now()))

    async def _announce(self) -> None:
        me = Instance("gateway", self._id, now(), self._url)
        await self._context.store.write(instances.announce, me)

    async def _beat(self) -> None:
        """Beat once a tick. Confirming may wait out a fetch, which is then part of that tick."""
        at, life = now(), self._context.life
        await self._context.subscriptions.confirm()
        await self._heartbeat.beat(at)
        life.mark_ready("gateway heartbeat")
        await life.pause(TICK - (now() - at) / 1000)


def make_app(gateway: GatewayContext) -> ASGIApp:
    app = FastAPIOffline(
        title="Fliplog",
        version="1",
        description="A Reversi arena. Ask `/v1/turns` for your turn, and post an action.",
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        # Unused, and on by default at a cost to every request.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.gateway = gateway
    # Routes are tried in order. The busiest go first, and directly, since an included router costs
    # a second routing. Our description goes before FastAPI's.
    app.routes[:0] = [*play.router.routes, *description.router.routes]
    for module in (
        matches,
        notes,
        seeks,
        tournaments,
        leaderboard,
        agents,
        events,
        audit,
        log,
        proofs,
        operators,
        history,
    ):
        app.include_router(module.router)
    for module in (
        account,
        lists,
        changes,
        leaderboard_pages,
        new_tournament,  # Before the route that would take `new` for an id.
        tournament_pages,
        match,
        match_notes,
        lobby,
        operator,
        history_pages,
        rendering,
    ):
        app.include_router(
            module.router, include_in_schema=False, dependencies=[Depends(load_notices)]
        )
    for failure in (*EXPECTED_FAILURES, Exception):
        app.add_exception_handler(failure, _explain)
    return with_head(with_buffer_budget(with_stamps(app, gateway.identity), gateway.limits.buffers))


async def _explain(plain: Request, failure: Exception) -> Response:
    """Answer a failure with a problem: as a page for a browser, otherwise as JSON."""
    request = plain.scope.get("request_context") or RequestContext(plain)
    error = as_problem(failure)
    # A bot with an old token never gets a turn, so its reads are all that shows of it.
    has_wrong_token = request.token and error.problem.code == "unauthenticated"
    if error.problem.receipt is None and (request.method != "GET" or has_wrong_token):
        await _note_refusal(request, error.problem.code)
    elif isinstance(failure, RejectedError) and failure.over_allowance:
        await _note_refusal(request, OVER_ALLOWANCE)
    for_a_person = "text/html" in request.headers.get("accept", "")
    if for_a_person and not request.url.path.startswith("/v1/"):
        response = rendering.problem_page(request, error.problem)
    else:
        response = error.response()
    if isinstance(failure, HTTPException):
        response.headers.update(failure.headers or {})
    if response.headers.get("allow") == "GET":
        response.headers["allow"] = "GET, HEAD"
    return response


async def _note_refusal(request: RequestContext, code: str) -> None:
    """Record a refusal. What never reached the queue has no receipt, so this is its only trace."""
    kind = RefusalKind("gateway", code, request.signed_in.agent_id if request.signed_in else "")
    if code == "unauthenticated":
        kind = await request.gateway.authenticator.failed_login(request.token)
    named = request.path_params.get("match_id", "")
    request.gateway.refusals.add(
        kind, now(), request.incoming.sample, named if is_id(named) else None
    )
