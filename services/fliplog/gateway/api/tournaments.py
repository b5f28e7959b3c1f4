"""Routes for tournaments. Anyone may read."""

import asyncio
from typing import Annotated, Any

from fastapi import Query, Response
from msgspec import Raw, convert
from msgspec.structs import replace

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.create import TournamentOptions
from fliplog.features.spreadsheets import standings_csv
from fliplog.features.tournaments import creating, reading, rulings
from fliplog.features.tournaments import queries as tournament_queries
from fliplog.features.tournaments.creating import draft_tournament
from fliplog.features.tournaments.queries import TournamentSummary
from fliplog.features.tournaments.season.opening import read_season
from fliplog.features.tournaments.standings.report import TournamentReport
from fliplog.gateway.api.admission import CommandToken, OperatorCommand
from fliplog.gateway.api.responses import ApiRouter, Events, attachment, json_response, model_of
from fliplog.gateway.http.bodies import JsonBody
from fliplog.gateway.http.parameters import Cursor, JsonOrCsv, TournamentName, Version
from fliplog.gateway.http.problems import usage_errors_as_malformed
from fliplog.gateway.request import RequestContext
from fliplog.protocol.commands import AgentIdInput, InputModel
from fliplog.protocol.messages import Receipt

router = ApiRouter("/v1", "Tournaments")

MAX_BODY_BYTES = 256 * 1024
MAX_EVENTS = 10_000

LargeCommand = Annotated[RequestContext, CommandToken(operator=True, max_body=MAX_BODY_BYTES)]


_Options: Any = model_of(TournamentOptions, closed=True)


class CreatedTournament(JsonStruct, frozen=True):
    """A new tournament."""

    tournament_id: str


class Tournaments(JsonStruct, frozen=True):
    """A page of tournaments. `next` is the `after` of the next page, if there is one."""

    tournaments: list[TournamentSummary]
    next: str | None


class Disqualification(InputModel):
    """The entrant to take out, and why."""

    agent_id: AgentIdInput
    reason: str


class Finalization(InputModel):
    """Why the standings are made final."""

    reason: str = rulings.NO_REASON


_WITHOUT_REASON = Finalization()


@router.post("/tournaments", status_code=201)
async def post_tournament(
    request: LargeCommand, new: JsonBody[_Options]
) -> CreatedTournament | Response:
    """Start a round robin, a gauntlet or a comparison, or with a `season` open a tournament.

    For operators. A closing time without an offset is in UTC.
    """
    with usage_errors_as_malformed():
        options = convert(new.model_dump(by_alias=True), TournamentOptions)
        if options.season:
            options = replace(options, season=read_season(options.season))
        draft = draft_tournament(options, request.agent.agent_id, request.command_id())
    await creating.create_tournament(request.gateway.ledger, draft)
    location = {"Location": f"/v1/tournaments/{draft.tournament_id}"}
    return json_response(CreatedTournament(draft.tournament_id), 201, location)


@router.get("/tournaments")
async def list_tournaments(
    request: RequestContext,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
    after: Cursor = None,
) -> Tournaments:
    """List the tournaments, newest first."""
    return Tournaments(*await reading.list_page(request.store, limit, after))


@router.get("/tournaments/latest")
async def get_latest_tournament(
    request: RequestContext, name: TournamentName, form: JsonOrCsv = "json"
) -> TournamentReport | Response:
    """Get the standings of the newest tournament with exactly the given name."""
    return await get_tournament(request, await request.reports.latest_named(name), form)


@router.get("/tournaments/{tournament_id}")
async def get_tournament(
    request: RequestContext, tournament_id: str, form: JsonOrCsv = "json"
) -> TournamentReport | Response:
    """Get a tournament's progress, standings and cross-table."""
    shown = await request.reports.standings(tournament_id)
    if form == "csv":
        name = f"fliplog-tournament-{tournament_id}-standings.csv"
        table = await asyncio.to_thread(standings_csv, shown)
        return Response(table, 200, attachment(name), "text/csv")
    return shown


@router.get("/tournaments/{tournament_id}/events")
async def get_tournament_events(
    request: RequestContext, tournament_id: str, after: Version = 0
) -> Events:
    """Read a tournament's events.

    They begin past version `after`, and come 10,000 at a time.
    """
    await request.reports.require_tournament(tournament_id)
    bodies = await request.store.read(
        tournament_queries.events_of, tournament_id, after, MAX_EVENTS
    )
    return Events([Raw(body) for body in bodies])


@router.post("/tournaments/{tournament_id}/cancel")
async def cancel_tournament(request: OperatorCommand, tournament_id: str) -> Receipt:
    """Cancel a tournament.

    For operators. Its results so far stand, and its games in play are aborted.
    """
    await request.reports.tournament(tournament_id)
    ledger, actor = request.gateway.ledger, request.agent.agent_id
    return await rulings.cancel(ledger, actor, tournament_id, request.command_id())


@router.post("/tournaments/{tournament_id}/disqualify")
async def disqualify_entrant(
    request: OperatorCommand, tournament_id: str, body: JsonBody[Disqualification]
) -> Receipt:
    """Take an entrant out of a tournament for good.

    For operators. The entrant's games then count for no one.
    """
    await request.reports.tournament(tournament_id)
    ledger, actor, command_id = request.gateway.ledger, request.agent.agent_id, request.command_id()
    return await rulings.disqualify(
        ledger, actor, tournament_id, body.agent_id, body.reason, command_id
    )


@router.post("/tournaments/{tournament_id}/finalize")
async def finalize_tournament(
    request: OperatorCommand, tournament_id: str, body: JsonBody[Finalization] = _WITHOUT_REASON
) -> Receipt:
    """Make the standings of a finished tournament final, or close an open one's season.

    For operators. An open tournament takes no more entries from the first call on, which gets 409
    while those received are being played out.
    """
    await request.reports.tournament(tournament_id)
    ledger, actor = request.gateway.ledger, request.agent.agent_id
    return await rulings.finalize(ledger, actor, tournament_id, body.reason, request.command_id())
