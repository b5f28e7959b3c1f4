"""Operators' routes for a tournament's marks, roster and sources, and for erasing them."""

from collections.abc import AsyncGenerator
from typing import Annotated

from fastapi import Response

from fliplog.features.accounts.rosters import roster_csv
from fliplog.features.marking.erasing import ErasedEntries, erase_entries
from fliplog.features.marking.marks import marks_csv, read_members
from fliplog.features.marking.sources import sources_zip
from fliplog.gateway.api.admission import TokenRequired
from fliplog.gateway.api.responses import NO_STORE, ApiRouter, attachment, download
from fliplog.gateway.http.problems import ProblemError, usage_errors_as_malformed
from fliplog.gateway.request import RequestContext

router = ApiRouter("/v1", "Marking")

OperatorRequest = Annotated[RequestContext, TokenRequired(operator=True)]
_CSV = "text/csv; charset=utf-8"


@router.get("/tournaments/{tournament_id}/marks")
async def get_marks(request: OperatorRequest, tournament_id: str) -> Response:
    """Download the marks beside the roster's columns, as CSV. Operators only."""
    await request.reports.shown_tournament(tournament_id)
    lines = marks_csv(request.gateway.ledger, tournament_id)
    return _file(request, f"marks-{tournament_id}.csv", _CSV, lines)


@router.get("/tournaments/{tournament_id}/roster")
async def get_roster(request: OperatorRequest, tournament_id: str) -> Response:
    """Download the entrants' rosters with each student's agent, as CSV. Operators only."""
    state = await request.reports.shown_tournament(tournament_id)
    members = await read_members(request.store, state)

    async def lines() -> AsyncGenerator[str]:
        for line in roster_csv(members):
            yield line

    return _file(request, f"roster-{tournament_id}.csv", _CSV, lines())


@router.get("/tournaments/{tournament_id}/sources")
async def get_sources(request: OperatorRequest, tournament_id: str) -> Response:
    """Download every upload, as a zip. Operators only."""
    state = await request.reports.tournament(tournament_id)
    pieces = sources_zip(request.store, tournament_id, state)
    return _file(request, f"sources-{tournament_id}.zip", "application/zip", pieces)


@router.post("/tournaments/{tournament_id}/erase")
async def post_erase(request: OperatorRequest, tournament_id: str) -> ErasedEntries:
    """Erase a final open tournament's uploads, their notes, and its rosters. Operators only."""
    if not (await request.reports.tournament(tournament_id)).entries:
        raise ProblemError(
            "malformed", "It is not an open tournament: use fliplog tournament erase."
        )
    with usage_errors_as_malformed():
        return await erase_entries(request.gateway.ledger, tournament_id)


def _file(
    request: RequestContext,
    name: str,
    media_type: str,
    pieces: AsyncGenerator[str] | AsyncGenerator[bytes],
) -> Response:
    headers = NO_STORE | attachment(name)
    return download(request, b"", pieces, headers=headers, media_type=media_type)
