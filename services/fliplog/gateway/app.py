"""The application: its routes, and what becomes of their errors."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from fliplog.errors import NewerEventError, UnavailableError
from fliplog.gateway import (
    openapi,
    routes_agents,
    routes_audit,
    routes_commands,
    routes_export,
    routes_matches,
    routes_play,
    routes_seeks,
    routes_tournaments,
)
from fliplog.gateway.call import Call
from fliplog.gateway.context import GatewayContext, context_of
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.web import pages_lists, pages_match, pages_operator, pages_play, rendering
from fliplog.ledger.execute import RejectedError
from fliplog.protocol.commands import is_id
from fliplog.protocol.signatures import without_tokens
from fliplog.runtime.wallclock import now
from fliplog.store.queries.refusals import RefusalKind

_ROUTERS = (
    routes_play,
    routes_matches,
    routes_seeks,
    routes_tournaments,
    routes_agents,
    routes_audit,
    routes_commands,
    routes_export,
    pages_lists,
    pages_match,
    pages_play,
    pages_operator,
    rendering,
)
_FAILURES = (
    ProblemError,
    RejectedError,
    UnavailableError,
    RequestValidationError,
    HTTPException,
    ClientDisconnect,
    Exception,
)


def make_app(desk: GatewayContext) -> FastAPI:
    app = FastAPIOffline(
        title="Fliplog",
        version="1",
        description="A Reversi arena. Ask `/v1/turns` for your turn, and post an action.",
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.desk = desk
    for module in _ROUTERS:
        app.include_router(module.router)
    for failure in _FAILURES:
        app.add_exception_handler(failure, _explain)
    openapi.complete(app)
    return app


async def _explain(request: Request, failure: Exception) -> Response:
    error = _as_problem(failure)
    if error.problem.receipt is None and request.method != "GET":
        _note_refusal(request, error.problem.code)
    for_a_person = "text/html" in request.headers.get("accept", "")
    is_page = for_a_person and not request.url.path.startswith("/v1/")
    response = rendering.problem_page(request, error) if is_page else error.response()
    if isinstance(failure, HTTPException):
        response.headers.update(failure.headers or {})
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
            faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in failure.errors())
            return ProblemError("malformed", " ".join(faults))
        case HTTPException(status_code=405):
            return ProblemError("method_not_allowed", "This route takes another method; see /docs.")
        case HTTPException():
            return ProblemError("not_found", "There is no such route; see /docs.")
        case ClientDisconnect():
            return ProblemError("too_slow", "The connection closed before the body had come.")
    return ProblemError("internal", "Something went wrong on our side; the server's log says what.")


def _note_refusal(request: Request, code: str) -> None:
    """What never reached the queue has no receipt, so this is its only trace."""
    call: Call | None = getattr(request.state, "call", None)
    agent_id = call.known.agent_id if call and call.known else ""
    match_id = without_tokens(request.path_params.get("match_id", ""))
    kind, body = RefusalKind("gateway", code, agent_id), call.body if call else b""
    context_of(request).refusals.add(kind, now(), body, match_id if is_id(match_id) else None)
