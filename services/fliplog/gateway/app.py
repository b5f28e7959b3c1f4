"""The gateway's ASGI application: its routes, the layers around them, and its answers to errors."""

from contextlib import AsyncExitStack

from fastapi import FastAPI, Response
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from fliplog.errors import UnavailableError
from fliplog.features.command_history.queries import RefusalKind
from fliplog.features.command_history.refusals import OVER_ALLOWANCE
from fliplog.gateway.api import (
    agents,
    audit,
    description,
    entries,
    events,
    history,
    leaderboard,
    log,
    marking,
    matches,
    notes,
    operators,
    play,
    proofs,
    seeks,
    tournaments,
)
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.http.buffers import visitor_name, with_buffer_budget
from fliplog.gateway.http.common_headers import HAS_BEGUN, with_headers_and_timing
from fliplog.gateway.http.head import with_head
from fliplog.gateway.http.limits import Limits
from fliplog.gateway.http.problems import EXPECTED_FAILURES, as_problem
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web import (
    account,
    agent_list,
    changes,
    credentials,
    lists,
    lobby,
    new_tournament,
    operator,
    rendering,
)
from fliplog.gateway.web import entries as entry_pages
from fliplog.gateway.web import history as history_pages
from fliplog.gateway.web import leaderboard as leaderboard_pages
from fliplog.gateway.web import marking as marking_pages
from fliplog.gateway.web import tournaments as tournament_pages
from fliplog.gateway.web.guide import pages as guide_pages
from fliplog.gateway.web.match import notes as match_notes
from fliplog.gateway.web.match import page as match_page
from fliplog.gateway.web.season import opening
from fliplog.ledger.execute import RejectedError
from fliplog.protocol.commands import is_id
from fliplog.runtime import logs
from fliplog.runtime.clock import now
from fliplog.runtime.http.connections import ABORT

# Routes are tried in order, so the busiest come first.
_API = (
    play,
    description,
    matches,
    notes,
    seeks,
    tournaments,
    entries,
    marking,
    leaderboard,
    agents,
    events,
    audit,
    log,
    proofs,
    operators,
    history,
)
_PAGES = (
    account,
    lists,
    changes,
    leaderboard_pages,
    new_tournament,  # These two before the route that would take `new` or `open` for an id.
    opening,
    tournament_pages,
    entry_pages,
    marking_pages,
    match_page,
    match_notes,
    lobby,
    operator,
    agent_list,
    credentials,
    history_pages,
    guide_pages,
    rendering,
)
_EXIT_STACKS = ("fastapi_middleware_astack", "fastapi_inner_astack", "fastapi_function_astack")
"""Where FastAPI looks in a scope for what to close after the request."""


def make_app(gateway: GatewayContext) -> ASGIApp:
    """Build the application that serves every HTTP request. The socket has its own."""
    app = FastAPIOffline(
        title="Fliplog",
        version="1",
        description=description.INTRODUCTION,
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        # Unused, and on by default at a cost to every request.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.gateway = gateway
    for route in app.routes:
        if isinstance(route, Route | Mount):
            route.app = _rate_limited(route.app, gateway.limits)
    app.router.default = _rate_limited(app.router.default, gateway.limits)
    # Directly, since an included router costs a second routing. Our description hides FastAPI's.
    app.routes[:0] = [route for module in (*_API, *_PAGES) for route in module.router.routes]
    routed = with_headers_and_timing(_without_middleware(app), gateway.identity)
    return with_head(with_buffer_budget(routed, gateway.limits.buffers))


def _without_middleware(app: FastAPI) -> ASGIApp:
    """The app's router, with errors turned into problem responses.

    This takes the place of FastAPI's five middlewares, which cost a tenth of a move.
    """

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        scope["app"] = app
        async with AsyncExitStack() as cleanups:
            scope.update(dict.fromkeys(_EXIT_STACKS, cleanups))
            try:
                await app.router.app(scope, receive, send)
            except Exception as failure:
                if HAS_BEGUN in scope:
                    if not isinstance(failure, UnavailableError):
                        raise
                    logs.log.warning("answer broken off", cause=str(failure))
                    scope["state"][ABORT]()
                    return
                request = scope.get("request_context") or RequestContext(scope, receive)
                response = await _problem_response(request, failure)
                await response(scope, receive, send)
                if not isinstance(failure, EXPECTED_FAILURES):
                    raise  # For the server to log.

    return serve


def _rate_limited(app: ASGIApp, limits: Limits) -> ASGIApp:
    """Count the requests that none of our routes admits: for `/docs`, and for unknown paths."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        limits.charge(visitor_name(scope))
        await app(scope, receive, send)

    return serve


async def _problem_response(request: RequestContext, failure: Exception) -> Response:
    """Answer a failure with a problem: as a page for a browser, otherwise as JSON."""
    error = as_problem(failure)
    # A bot with an old token never gets a turn, so its reads are all that shows of it.
    has_wrong_token = request.token and error.problem.code == "unauthenticated"
    if error.problem.receipt is None and (request.method != "GET" or has_wrong_token):
        await _record_refusal(request, error.problem.code)
    elif isinstance(failure, RejectedError) and failure.over_allowance:
        await _record_refusal(request, OVER_ALLOWANCE)
    wants_html = "text/html" in request.headers.get("accept", "")
    if wants_html and not request.url.path.startswith("/v1/"):
        response = rendering.problem_page(request, error.problem)
    else:
        response = error.response()
    if isinstance(failure, HTTPException):
        response.headers.update(failure.headers or {})
    if response.headers.get("allow") == "GET":
        response.headers["allow"] = "GET, HEAD"
    return response


async def _record_refusal(request: RequestContext, code: str) -> None:
    """Record a refusal. What never reached the queue has no receipt, so this is its only trace."""
    kind = RefusalKind("gateway", code, request.signed_in.agent_id if request.signed_in else "")
    if code == "unauthenticated":
        kind = await request.gateway.authenticator.failed_login(request.token)
    named = request.path_params.get("match_id", "")
    request.gateway.refusals.add(
        kind, now(), request.incoming.sample, named if is_id(named) else None
    )
