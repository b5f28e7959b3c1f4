"""Errors as RFC 9457 problem documents, each with a `code`."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from fastapi import Response
from msgspec import ValidationError

from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.protocol.messages import Receipt, encode
from fliplog.protocol.signatures import without_tokens

STATUS = {
    "unauthenticated": 401,
    "bad_invitation": 403,
    "bad_signature": 403,
    "forbidden": 403,
    "not_a_player": 403,
    "not_found": 404,
    "unknown_match": 404,
    "unknown_seek": 404,
    "unknown_tournament": 404,
    "unknown_turn": 404,
    "method_not_allowed": 405,
    "too_slow": 408,
    "agent_exists": 409,
    "command_id_reused": 409,
    "match_in_play": 409,
    "match_over": 409,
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
    "too_many_matches": 429,
    "too_many_streams": 429,
    "internal": 500,
    "outcome_unknown": 503,
    "overloaded": 503,
    "unavailable": 503,
}
"""Every other code is 422."""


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


@contextmanager
def usage_errors_as_malformed() -> Iterator[None]:
    """Answer with a 422 when a use case, or a struct, refuses what it was given."""
    try:
        yield
    except (UsageError, ValidationError) as error:
        raise ProblemError("malformed", str(error)) from None
