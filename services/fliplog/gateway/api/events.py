"""The route that reads the whole log."""

from fastapi import Response

from fliplog.features.paging import BadCursorError
from fliplog.gateway import log_pages as whole_log
from fliplog.gateway.api.responses import NO_STORE, ApiRouter, json_response
from fliplog.gateway.http.parameters import Cursor, Limit
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext

router = ApiRouter("/v1", "Events")


@router.get("/events")
async def whole_log_page(
    request: RequestContext, after: Cursor = None, limit: Limit = 100
) -> whole_log.LogPage | Response:
    """Every event, from the log's beginning. An empty page is the end for now: poll its `next`."""
    try:
        page = await request.store.read(whole_log.read_page, after, limit)
    except BadCursorError as error:
        raise ProblemError("bad_cursor", str(error)) from None
    except whole_log.PastTheCutError as error:
        raise ProblemError("log_restored", str(error), cuts=error.cuts, next=error.next) from None
    return json_response(page, headers=NO_STORE)
