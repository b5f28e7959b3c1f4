"""Errors as RFC 9457 problem documents, each with a `code`."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from msgspec import ValidationError
from pydantic_core import ErrorDetails
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import NewerEventError, UnavailableError, UsageError
from fliplog.features.paging import BadCursorError
from fliplog.features.tournaments.season.closing import StillPlayingError
from fliplog.gateway.http.invalid_input import broken_rule
from fliplog.ledger.execute import RejectedError
from fliplog.protocol.messages import Receipt, encode
from fliplog.protocol.signatures import without_tokens

STATUS = {
    "unauthenticated": 401,
    "bad_invitation": 403,
    "bad_signature": 403,
    "forbidden": 403,
    "not_a_player": 403,
    "not_found": 404,
    "unknown_invitation": 404,
    "unknown_match": 404,
    "unknown_seek": 404,
    "unknown_tournament": 404,
    "unknown_turn": 404,
    "method_not_allowed": 405,
    "too_slow": 408,
    "agent_exists": 409,
    "command_id_reused": 409,
    "entries_closed": 409,
    "invitation_closed": 409,
    "match_in_play": 409,
    "match_over": 409,
    "no_sandbox": 409,
    "not_your_turn": 409,
    "seek_closed": 409,
    "stale_turn": 409,
    "too_many_notes": 409,
    "tournament_in_play": 409,
    "tournament_over": 409,
    "log_restored": 410,
    "too_large": 413,
    "upgrade_required": 426,
    "rate_limited": 429,
    "too_many_entries": 429,
    "too_many_matches": 429,
    "too_many_streams": 429,
    "internal": 500,
    "outcome_unknown": 503,
    "overloaded": 503,
    "unavailable": 503,
}
"""Every other code is 422."""
MAX_NAME_LENGTH = 64


class Problem(JsonStruct, frozen=True, omit_defaults=True):
    """Why a request failed. A rejected command's `receipt` is included."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    receipt: Receipt | None = None
    command_id: str | None = None
    cuts: list[int] | None = None
    next: str | None = None


class ProblemResponse(Response):
    """A response whose body is a `Problem`."""

    media_type = "application/problem+json"


class ProblemError(Exception):
    """Ends a request with a problem, whose status follows from its code."""

    def __init__(
        self,
        code: str,
        detail: str,
        receipt: Receipt | None = None,
        command_id: str | None = None,
        **more: Any,
    ) -> None:
        super().__init__(detail)
        status, detail = STATUS.get(code, 422), without_tokens(detail)
        self.headers: dict[str, str] = {}
        title = HTTPStatus(status).phrase
        self.problem = Problem(
            "about:blank", title, status, detail, code, receipt, command_id, **more
        )

    def response(self) -> Response:
        status = self.problem.status
        headers = {"Retry-After": "1"} if status in (429, 503) else {}
        if status == 401:
            headers["WWW-Authenticate"] = "Bearer"
        return ProblemResponse(encode(self.problem), status, headers | self.headers)


EXPECTED_FAILURES = (
    ProblemError,
    RejectedError,
    StillPlayingError,
    BadCursorError,
    UnavailableError,
    RequestValidationError,
    HTTPException,
    ClientDisconnect,
)


def as_problem(failure: Exception) -> ProblemError:
    """The problem that answers a failure. One that is not in `EXPECTED_FAILURES` is our bug."""
    match failure:
        case ProblemError():
            return failure
        case StillPlayingError():
            return ProblemError("tournament_in_play", f"{failure} Finalize again after that.")
        case RejectedError(receipt=receipt):
            return ProblemError(receipt.code or "", str(failure), receipt)
        case BadCursorError():
            return ProblemError("malformed", str(failure))
        case NewerEventError():
            return ProblemError("unavailable", str(failure))
        case UnavailableError():
            return ProblemError("unavailable", "The database cannot be reached; try again soon.")
        case RequestValidationError():
            return ProblemError("malformed", " ".join(map(_describe, failure.errors()[:5])))
        case HTTPException(status_code=405):
            return ProblemError("method_not_allowed", "This route takes another method; see /docs.")
        case HTTPException(status_code=400, detail=detail):
            return ProblemError("malformed", detail)
        case HTTPException():
            return ProblemError("not_found", "There is no such route; see /docs.")
        case ClientDisconnect():
            return ProblemError("too_slow", "The connection closed before the body had come.")
    return ProblemError("internal", "Something went wrong on our side; the server's log says what.")


def _describe(invalid: ErrorDetails) -> str:
    place = ".".join(map(str, invalid["loc"][1:] or invalid["loc"]))
    if invalid["type"] == "extra_forbidden":
        return unknown_field(place)
    return f"{quoted(place)} {broken_rule(invalid)}."


def unknown_field(place: str) -> str:
    return f"The body has an unknown field {quoted(place)}."


def quoted(name: str) -> str:
    """A name that a caller sent, made short and safe to repeat."""
    safe = without_tokens(name[: 8 * MAX_NAME_LENGTH])
    shown = "".join(char if char.isprintable() else "?" for char in safe[:MAX_NAME_LENGTH])
    return f"`{shown}…`" if len(safe) > MAX_NAME_LENGTH else f"`{shown}`"


@contextmanager
def usage_errors_as_malformed() -> Iterator[None]:
    """Answer with a 422 when a use case, or a struct, refuses what it was given."""
    try:
        yield
    except (UsageError, ValidationError) as error:
        raise ProblemError("malformed", str(error)) from None
