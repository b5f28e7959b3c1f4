"""For operators: how the services are doing, what was rejected, and verifying a match."""

from fastapi import APIRouter, Response

from fliplog.application import status
from fliplog.application.ids import find_match_id
from fliplog.audit.verify import verify
from fliplog.errors import UsageError
from fliplog.gateway.web.pages_lists import Text
from fliplog.gateway.web.rendering import page, see
from fliplog.gateway.web.shortcuts import completed
from fliplog.gateway.web.visit import Visit
from fliplog.store.queries import command_history
from fliplog.store.queries.command_history import HistoryFilter

router = APIRouter(prefix="/operator", include_in_schema=False)

LISTED = 50


@router.get("")
async def operator_page(
    call: Visit, agent: Text = "", match: Text = "", code: Text = ""
) -> Response:
    if call.known is None:
        return see("/signin")
    call.require_operator()
    desk, typed = call.desk, {"agent": agent.strip(), "match": match.strip(), "code": code.strip()}
    match_id = await completed(call, find_match_id, typed["match"]) or typed["match"]
    wanted = HistoryFilter(match_id or None, typed["agent"] or None, typed["code"] or None)
    return page(
        call,
        "operator",
        state=await status.survey(desk.store, desk.backlog, bool(desk.settings.kafka)),
        rejected=await desk.store.read(command_history.latest_rejected, wanted, LISTED),
        looked_through=command_history.LOOKED_THROUGH,
        typed=typed,
    )


@router.get("/verify")
async def verification_page(call: Visit, match: Text = "") -> Response:
    if call.known is None:
        return see("/signin")
    call.require_operator()
    try:
        match_id = await find_match_id(call.desk.store, match)
    except UsageError as error:
        return page(call, "verification", 404, match_id=match, report=None, error=str(error))
    report = await verify(call.desk.store, call.desk.identity, match_id)
    return page(call, "verification", match_id=match_id, report=report, error=None)
