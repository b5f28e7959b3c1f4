"""The operators' pages: the services' health, rejected commands, and verifying a match."""

from fastapi import Response

from fliplog.application import status
from fliplog.application.ids import find_match_id
from fliplog.audit.verify import verify
from fliplog.errors import UsageError
from fliplog.gateway.request import RequestContext, Text, ungated
from fliplog.gateway.web.rendering import complete_id, page, sign_in_first
from fliplog.gateway.web.session import page_router
from fliplog.store.queries import command_history
from fliplog.store.queries.command_history import HistoryFilter

router = page_router("/operator")

LOOKED_THROUGH = 100_000
LISTED = 50


@router.get("")
@ungated
async def operator_page(
    request: RequestContext, agent: Text = "", match: Text = "", code: Text = ""
) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    request.require_operator()
    gateway = request.gateway
    typed = {"agent": agent.strip(), "match": match.strip(), "code": code.strip()}
    match_id = await complete_id(request, find_match_id, typed["match"]) or typed["match"]
    wanted = HistoryFilter(match_id or None, typed["agent"] or None, typed["code"] or None)
    return page(
        request,
        "operator",
        state=await status.survey(
            gateway.store, gateway.backlog, bool(gateway.settings.kafka), gateway.check_topics
        ),
        rejected=await gateway.store.read(
            command_history.latest_rejected, wanted, LISTED, LOOKED_THROUGH
        ),
        looked_through=LOOKED_THROUGH,
        typed=typed,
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
