"""The operators' pages: the services' health, commands and refusals, and verifying a match."""

from fastapi import Response

from fliplog.audit.verify import verify
from fliplog.errors import UsageError
from fliplog.features.matches.ids import find_match_id
from fliplog.features.operations import status
from fliplog.gateway.http.parameters import Text
from fliplog.gateway.request import RequestContext, ungated
from fliplog.gateway.web.history import HistoryQuery, read_history
from fliplog.gateway.web.rendering import page, sign_in_first
from fliplog.gateway.web.routing import page_router

router = page_router("/operator")


@router.get("")
@ungated
async def operator_page(request: RequestContext, asked: HistoryQuery) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    request.require_operator()
    gateway = request.gateway
    return page(
        request,
        "operator",
        state=await status.survey(
            gateway.store, gateway.backlog, bool(gateway.settings.kafka), gateway.check_topics
        ),
        history=await read_history(request, asked),
    )


@router.get("/verify")
async def verification_page(request: RequestContext, match: Text = "") -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    request.require_operator()
    try:
        match_id = await find_match_id(request.store, match)
    except UsageError as error:
        return page(request, "verification", 404, match_id=match, report=None, error=str(error))
    report = await verify(request.store, request.gateway.identity, match_id)
    return page(request, "verification", match_id=match_id, report=report, error=None)
