"""The gateway as a service: its application, error handling, metrics and heartbeat."""

import secrets
import time
from functools import cache
from http import HTTPMethod

from fastapi import Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from pydantic_core import ErrorDetails
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fliplog.application.gateway_url import LOG_HEADER
from fliplog.application.refusals import OVER_ALLOWANCE
from fliplog.application.status import leave
from fliplog.errors import NewerEventError, UnavailableError
from fliplog.features.clock.heartbeat import GatewayHeartbeat
from fliplog.gateway.api import (
    aborting,
    agents,
    audit,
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
from fliplog.gateway.api.socket import Sockets
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.http import ignored
from fliplog.gateway.http.head import with_head
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.refusals import wrong_token
from fliplog.gateway.request import RequestContext
from fliplog.gateway.shortcut import with_shortcut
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
from fliplog.runtime.metrics import HTTP_SECONDS
from fliplog.store.queries import instances
from fliplog.store.queries.command_history import RefusalKind
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.instances import Instance

_METHODS = frozenset(HTTPMethod.__members__)
_FAILURES = (
    ProblemError,
    RejectedError,
    UnavailableError,
    RequestValidationError,
    HTTPException,
    ClientDisconnect,
)


class Gateway:
    """The HTTP service. With `relied_on`, players' clocks stop while no gateway runs."""

    def __init__(self, context: GatewayContext, front: HttpServer, relied_on: bool) -> None:
        self._context, self._front, self._relied_on = context, front, relied_on
        self._id, self._url = secrets.token_hex(6), front.url
        self._announced_at = 0
        self._heartbeat = GatewayHeartbeat(context.store, context.life.stalls, front.url)

    async def run(self) -> None:
        context, life = self._context, self._context.life
        self._front.app = make_app(context)
        self._front.socket_app = sockets = Sockets(context)
        every = TICK if self._relied_on else 3 * TICK
        life.mark_starting("gateway heartbeat")
        await together(
            context.subscriptions.run(life),
            context.watchers.run(life),
            life.until_stopped(context.presence.run(life)),
            life.until_stopped(sockets.run()),
            life.until_stopped(life.repeat("gateway heartbeat", self._beat, every)),
            life.repeat("gateway refusals", context.refusals.flush, every=TICK),
        )
        await context.notes.flush()
        if self._relied_on:
            await self._heartbeat.leave()
        await leave(context.store, Instance("gateway", self._id, now()))

    async def _beat(self) -> None:
        if self._relied_on:
            await self._context.subscriptions.confirm()
        store, at = self._context.store, now()
        if at - self._announced_at > instances.ANNOUNCE_MS:
            await store.write(instances.announce, Instance("gateway", self._id, at, self._url))
            self._announced_at = at
        if self._relied_on:
            await self._heartbeat.beat(at)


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
    # Routes are tried in order, so the busiest go before those of the docs.
    app.include_router(play.router)
    app.routes.insert(0, app.routes.pop())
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
        aborting,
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
    for failure in (*_FAILURES, Exception):
        app.add_exception_handler(failure, _explain)
    return with_head(_with_metrics(with_shortcut(app, _explain, _FAILURES), gateway.identity))


def _with_metrics(app: ASGIApp, identity: Identity) -> ASGIApp:
    """Time each request, and name in its response the log, the epoch and what was ignored.

    No caller adds a series.
    """
    stamps = [
        (b"fliplog-epoch", identity.epoch.encode()),
        (LOG_HEADER.encode(), identity.log_id.encode()),
    ]
    series_of = cache(HTTP_SECONDS.labels)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def note(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *stamps]
                if "ignored" in scope:
                    message["headers"].append(ignored.header(scope["ignored"]))
                method = scope["method"] if scope["method"] in _METHODS else "other"
                route = getattr(scope.get("route"), "path", "other")
                series = series_of("HEAD" if "head" in scope else method, route, message["status"])
                series.observe(time.perf_counter() - began)
            await send(message)

        await app(scope, receive, note)

    return serve


async def _explain(plain: Request, failure: Exception) -> Response:
    """Answer a failure with a problem: as a page for a browser, otherwise as JSON."""
    request = plain.scope.get("request_context") or RequestContext(plain)
    error = _as_problem(failure)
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


def _as_problem(failure: Exception) -> ProblemError:
    match failure:
        case ProblemError():
            return failure
        case RejectedError(receipt=receipt):
            return ProblemError(receipt.code or "", str(failure), receipt)
        case NewerEventError():
            return ProblemError("unavailable", str(failure))
        case UnavailableError():
            return ProblemError("unavailable", "The database cannot be reached; try again soon.")
        case RequestValidationError():
            return ProblemError("malformed", " ".join(map(_describe, failure.errors()[:5])))
        case HTTPException(status_code=405):
            return ProblemError("method_not_allowed", "This route takes another method; see /docs.")
        case HTTPException():
            return ProblemError("not_found", "There is no such route; see /docs.")
        case ClientDisconnect():
            return ProblemError("too_slow", "The connection closed before the body had come.")
    return ProblemError("internal", "Something went wrong on our side; the server's log says what.")


def _describe(invalid: ErrorDetails) -> str:
    place = ".".join(map(str, invalid["loc"][1:] or invalid["loc"]))
    if invalid["type"] == "extra_forbidden":
        return f"The body has an unknown field `{place}`."
    return f"{place}: {invalid['msg']}."


async def _note_refusal(request: RequestContext, code: str) -> None:
    """Record a refusal. What never reached the queue has no receipt, so this is its only trace."""
    kind = RefusalKind("gateway", code, request.signed_in.agent_id if request.signed_in else "")
    if code == "unauthenticated":
        kind = await wrong_token(request.queries, request.token)
    named = request.path_params.get("match_id", "")
    request.gateway.refusals.add(kind, now(), request.sample, named if is_id(named) else None)
