"""The route that reads the whole log."""

from typing import Annotated

from fastapi import Query, Response

from fliplog.application import whole_log
from fliplog.gateway.api.responses import NO_STORE, ApiRouter, json_response
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import Limit, RequestContext

router = ApiRouter("/v1", "Events")

LogCursor = Annotated[str | None, Query(max_length=4096, description="The last page's `next`.")]


@router.get("/events")
async def whole_log_page(
    request: RequestContext, after: LogCursor = None, limit: Limit = 100
) -> whole_log.LogPage | Response:
    """Every event, from the log's beginning. An empty page is the end for now: poll its `next`."""
    try:
        page = await request.store.read(whole_log.read_page, after, limit)
    except whole_log.BadCursorError as error:
        raise ProblemError("bad_cursor", str(error)) from None
    except whole_log.PastTheCutError as error:
        raise ProblemError("log_restored", str(error), cuts=error.cuts, next=error.next) from None
    return json_response(page, headers=NO_STORE)
