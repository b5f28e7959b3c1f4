"""Entering an open tournament and reading entries' reports, for the API and the pages."""

from collections.abc import Sequence

from fliplog.display.entry_report import ReportedEntry, reported
from fliplog.domain.tournament.entries import Entry
from fliplog.domain.tournament.state import Tournament
from fliplog.features.entry_reports.details import read_details
from fliplog.features.tournaments.season.entering import NoSandboxError, enter
from fliplog.features.tournaments.season.uploads import UploadedFile
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext


async def enter_caller(
    request: RequestContext, tournament_id: str, label: str | None, upload: UploadedFile | None
) -> ReportedEntry:
    """Add the caller's next version, as of when the request had arrived. Raises a problem."""
    await request.reports.require_tournament(tournament_id)
    sender = request.agent, request.command_id(), request.incoming.received_at
    try:
        state, entry = await enter(request.gateway.ledger, tournament_id, *sender, label, upload)
    except NoSandboxError as error:
        raise ProblemError("no_sandbox", str(error)) from None
    [shown] = await read_reported(request, tournament_id, state, [entry])
    return shown


async def read_reported(
    request: RequestContext, tournament_id: str, state: Tournament, wanted: Sequence[Entry]
) -> list[ReportedEntry]:
    """These entries with their reports. The caller must be their agent, or an operator."""
    details = read_details(request.store, tournament_id, state, wanted)
    return [reported(state, each) async for each in details]
