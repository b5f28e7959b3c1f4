"""Entering an open tournament, and the entries' pages. Only its agent and operators see one."""

import heapq
from typing import Annotated

from fastapi import Form, Query, Response, UploadFile

from fliplog.display.entry_report import (
    MAX_FAULTS_SHOWN,
    build_sentence,
    distinct_faults,
    progress_sentence,
    qualifying_sentence,
    status_sentence,
)
from fliplog.display.report_text import as_text, fault_lines
from fliplog.domain.tournament.entries import Entry
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UsageError
from fliplog.features.entry_reports.details import read_details
from fliplog.features.tournaments.season.entering import checked_upload
from fliplog.gateway.entries import enter_caller
from fliplog.gateway.http.parameters import MAX_VERSION, Text
from fliplog.gateway.http.problems import ProblemError, as_problem
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.rendering import link, page, redirect, sign_in_first
from fliplog.gateway.web.routing import page_router
from fliplog.gateway.web.season.view import with_records
from fliplog.gateway.web.session import UploadRoute
from fliplog.gateway.web.tournaments import refused_page
from fliplog.ledger.execute import RejectedError

router = page_router(route_class=UploadRoute)

Number = Annotated[int | None, Query(ge=1, le=MAX_VERSION)]


@router.post("/tournaments/{tournament_id}/entries")
async def enter(
    request: RequestContext,
    tournament_id: str,
    file: UploadFile | None = None,
    label: Annotated[str, Form()] = "",
    remote: Annotated[bool, Form()] = False,
) -> Response:
    """Take an upload, or with `remote` the agent itself, and lead to its report."""
    try:
        upload = None
        if not remote:
            if not (file and file.filename):
                raise UsageError("Choose a file to upload.")
            upload = checked_upload(file.filename, await file.read())
        entry = await enter_caller(request, tournament_id, label.strip(), upload)
    except (ProblemError, RejectedError) as refusal:
        problem = as_problem(refusal).problem
        return await refused_page(request, tournament_id, problem.status, problem.detail)
    except UsageError as refusal:
        return await refused_page(request, tournament_id, 422, str(refusal))
    here = f"/tournaments/{tournament_id}/entries"
    return redirect(link(here, of=entry.agent_id, version=entry.version))


@router.get("/tournaments/{tournament_id}/entries")
async def entries_page(
    request: RequestContext,
    tournament_id: str,
    of: Text = "",
    version: Number = None,
    before: Number = None,
) -> Response:
    """The entries `of` an agent or of all, newest first; or the report of one `version`."""
    if request.signed_in is None:
        return sign_in_first(request)
    state, visitor = await request.reports.tournament(tournament_id), request.agent
    if visitor.role != "operator":
        if of.lower() not in ("", visitor.agent_id.lower()):
            raise ProblemError("forbidden", "Only its agent and operators may see an entry.")
        of = visitor.agent_id
    of = state.entrant(of) or of
    listed = (state.entries.of(of) if of else state.entries) if state.entries else ()
    if version:
        found = next(
            (each for each in listed if (each.agent_id, each.version) == (of, version)), None
        )
        if found is None:
            raise ProblemError("not_found", "There is no such entry.")
        return await _report_page(request, tournament_id, state, found)
    size = request.page_sizes.entries
    earlier = (each for each in listed if before is None or each.number < before)
    newest = heapq.nlargest(size + 1, earlier, key=lambda each: each.number)
    return page(
        request,
        "entries",
        tournament_id=tournament_id,
        tournament=state,
        of=of,
        versions=await with_records(request, tournament_id, state, newest[:size]),
        following=newest[size - 1].number if len(newest) > size else None,
    )


async def _report_page(
    request: RequestContext, tournament_id: str, state: Tournament, entry: Entry
) -> Response:
    [details] = [each async for each in read_details(request.store, tournament_id, state, [entry])]
    faults = distinct_faults(details)
    progress = details.record and details.record.progress
    return page(
        request,
        "entry",
        tournament_id=tournament_id,
        tournament=state,
        details=details,
        standing=status_sentence(state, details),
        build_log=as_text(((details.build and details.build.build_log) or "").splitlines()),
        built=build_sentence(details),
        points=qualifying_sentence(state, entry),
        progress=progress and progress_sentence(progress),
        faults=[
            (fault, as_text(fault_lines(fault)).strip()) for fault in faults[:MAX_FAULTS_SHOWN]
        ],
        further_faults=len(faults[MAX_FAULTS_SHOWN:]),
    )
