"""Many matches in one download. Anyone may ask."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import ExitStack, aclosing
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from fliplog.application.export import FORMATS, Format, export, format_named
from fliplog.errors import UsageError
from fliplog.gateway.call import AnyCall, Call
from fliplog.gateway.filters import Wanted
from fliplog.gateway.openapi import described
from fliplog.gateway.problems import ProblemError
from fliplog.store.queries.matches import MatchFilter

router = APIRouter(tags=["Matches"])

MOST_NAMED = 100

_DESCRIBED = described()
_DESCRIBED["responses"][200]["content"] = {form.media_type: {} for form in FORMATS.values()}


@router.get("/v1/export", response_class=Response, **_DESCRIBED)
async def export_matches(
    call: AnyCall,
    wanted: Wanted,
    format_name: Annotated[str, Query(alias="format", description=", ".join(FORMATS))] = "events",
    match: Annotated[list[str] | None, Query(max_length=MOST_NAMED)] = None,
    at: Annotated[int | None, Query(ge=0, description="For svg: after this many moves.")] = None,
    limit: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    """The matches named, or else all that fit the filters, newest first."""
    if match and wanted != MatchFilter():
        raise ProblemError("malformed", "Either name matches, or choose them with filters.")
    for match_id in match or ():
        await call.desk.reading.match(match_id)
    try:
        form = format_named(format_name)
        pieces = export(call.desk.store, form, match or wanted, at, limit)
        first = await anext(pieces)
    except UsageError as error:
        raise ProblemError("malformed", str(error)) from None
    return _Download(call, form, first, pieces)


class _Download(StreamingResponse):
    """Counts toward its caller's streams. A failure breaks it off, so that it never looks whole."""

    def __init__(
        self, call: Call, form: Format, first: str, rest: AsyncGenerator[str, None]
    ) -> None:
        async def pieces() -> AsyncIterator[str]:
            yield first
            async for piece in rest:
                yield piece

        headers = {
            "Content-Disposition": f'attachment; filename="fliplog.{form.suffix}"',
            "X-Content-Type-Options": "nosniff",
        }
        super().__init__(pieces(), 200, headers, form.media_type)
        self._rest, self._open = rest, ExitStack()
        self._open.enter_context(call.desk.limits.stream(call.caller))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._open:
            async with aclosing(self._rest):
                await super().__call__(scope, receive, send)
