"""Tournaments and the leaderboard. Anyone may read."""

import asyncio
import os
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from msgspec import Raw

from fliplog.application import tournaments
from fliplog.domain.commands import CreateTournament, derived_id
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.create import terms_fault
from fliplog.domain.tournament.options import TournamentOptions, terms_of
from fliplog.engine.openings import choose_openings
from fliplog.gateway.call import AgentCall, AnyCall, answer
from fliplog.gateway.openapi import described
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.routes_matches import LAST_VERSION, Events
from fliplog.protocol.messages import Receipt
from fliplog.standings.leaderboard import Leaderboard
from fliplog.standings.report import TournamentReport
from fliplog.standings.spreadsheets import leaderboard_csv, standings_csv
from fliplog.store.queries import tournaments as tournament_queries
from fliplog.store.queries.tournaments import TournamentSummary

router = APIRouter(prefix="/v1", tags=["Tournaments"])

LARGEST_BODY = 256 * 1024
MOST_EVENTS = 10_000

As = Annotated[Literal["json", "csv"], Query(alias="format")]
BoardSize = Annotated[int | None, Query(ge=4, le=26, description="Only games on this board.")]


class CreatedTournament(JsonStruct, frozen=True):
    tournament_id: str


class Tournaments(JsonStruct, frozen=True):
    tournaments: list[TournamentSummary]


@router.post("/tournaments", **described(CreatedTournament, 201, TournamentOptions, token=True))
async def create_tournament(call: AgentCall) -> Response:
    """For operators: start a round robin, a gauntlet or a comparison."""
    call.require_operator()
    wishes, actor, key = (
        await call.read(TournamentOptions, LARGEST_BODY),
        call.agent.agent_id,
        call.command_id(),
    )
    tournament_id = derived_id(actor, key)
    pick = partial(choose_openings, wishes.size, seed=tournament_id)
    terms = terms_of(wishes, os.cpu_count() or 1, pick)
    if not all(name.isprintable() for name in terms.entrants):
        raise ProblemError("malformed", "An entrant is named by its agent id.")
    if problem := terms_fault(terms):
        raise ProblemError("malformed", problem)
    await call.desk.ledger.submit(actor, CreateTournament(terms), None, key)
    return answer(CreatedTournament(tournament_id), 201, f"/v1/tournaments/{tournament_id}")


@router.get("/tournaments", **described(Tournaments))
async def list_tournaments(
    call: AnyCall, limit: Annotated[int, Query(ge=1, le=10_000)] = 100
) -> Response:
    """Tournaments, newest first."""
    return answer(
        Tournaments(await call.desk.store.read(tournament_queries.list_tournaments, limit))
    )


@router.get("/tournaments/{tournament_id}", **described(TournamentReport))
async def get_tournament(call: AnyCall, tournament_id: str, form: As = "json") -> Response:
    """Its progress, standings and cross-table."""
    shown = await call.desk.rankings.tournament(tournament_id)
    if form == "csv":
        return _download(await asyncio.to_thread(standings_csv, shown), "standings")
    return answer(shown)


@router.get("/tournaments/{tournament_id}/events", **described(Events))
async def get_tournament_events(
    call: AnyCall,
    tournament_id: str,
    after: Annotated[int, Query(ge=0, le=LAST_VERSION)] = 0,
) -> Response:
    """Its events past version `after`, 10,000 at a time."""
    await call.desk.rankings.state(tournament_id)
    bodies = await call.desk.store.read(
        tournament_queries.events_of, tournament_id, after, MOST_EVENTS
    )
    return answer(Events([Raw(body) for body in bodies]))


@router.post("/tournaments/{tournament_id}/cancel", **described(Receipt, token=True))
async def cancel_tournament(call: AgentCall, tournament_id: str) -> Response:
    """For operators: end it. Its results so far stand, and its games in play are aborted."""
    call.require_operator()
    await call.desk.rankings.state(tournament_id)
    sender = call.desk.ledger, call.agent.agent_id
    return answer(await tournaments.cancel(*sender, tournament_id, call.command_id()))


@router.get("/leaderboard", **described(Leaderboard))
async def get_leaderboard(call: AnyCall, size: BoardSize = None, form: As = "json") -> Response:
    """Every agent's rating, with its 95% interval."""
    board = await call.desk.rankings.leaderboard(size)
    return _download(leaderboard_csv(board), "leaderboard") if form == "csv" else answer(board)


def _download(text: str, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(text, 200, headers, "text/csv")
