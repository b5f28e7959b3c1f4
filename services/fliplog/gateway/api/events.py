"""The route that reads the whole log."""

from fastapi import Response

from fliplog.features.paging import BadCursorError
from fliplog.gateway.api.responses import NO_STORE, ApiRouter, json_response
from fliplog.gateway.http.parameters import Cursor, Limit
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.reading.log_pages import LogPage, LostEventsError, read_page
from fliplog.gateway.request import RequestContext

router = ApiRouter("/v1", "Events")


@router.get("/events")
async def whole_log_page(
    request: RequestContext, after: Cursor = None, limit: Limit = 100
) -> LogPage | Response:
    """Read a page of the whole log, starting from its first event.

    An empty page is the end for now: poll with its `next`.
    """
    max_bytes = request.gateway.tuning.log_page_bytes
    try:
        page = await request.store.read(read_page, after, limit, max_bytes)
    except BadCursorError as error:
        raise ProblemError("bad_cursor", str(error)) from None
    except LostEventsError as error:
        raise ProblemError("log_restored", str(error), cuts=error.cuts, next=error.next) from None
    return json_response(page, headers=NO_STORE)
