"""The pages of tournaments."""

from typing import Annotated

from fastapi import Query, Response

from fliplog.application.ids import find_tournament_id
from fliplog.domain.tournament.create import MOST_ENTRANTS
from fliplog.domain.tournament.state import points
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.request import RequestContext, Text, TournamentName
from fliplog.gateway.web.rendering import complete_id, long_page, page, redirect
from fliplog.gateway.web.scale import Scale
from fliplog.gateway.web.session import page_router
from fliplog.standings.report import TournamentReport, verdict_sentence
from fliplog.standings.table import scored
from fliplog.store.queries import tournaments as tournament_queries

router = page_router()

GAMES = 400
CELLS = 2500
"""A larger cross-table is shown a band of rows at a time."""


@router.get("/tournaments")
async def tournaments(request: RequestContext) -> Response:
    found = await request.store.read(tournament_queries.list_tournaments, 200)
    return page(request, "tournaments", tournaments=found)


@router.get("/tournaments/latest")
async def latest_tournament(request: RequestContext, name: TournamentName) -> Response:
    """A name's newest run, in place, so that a page left open moves on to the next."""
    shown = await request.queries.standings(await request.queries.latest_named(name))
    return await _tournament_page(request, shown, by_name=True)


@router.get("/tournaments/{tournament_id}")
async def tournament(
    request: RequestContext,
    tournament_id: str,
    of: Text = "",
    against: Text = "",
    first: Annotated[int, Query(alias="row", ge=1, le=MOST_ENTRANTS)] = 1,
) -> Response:
    try:
        shown = await request.queries.standings(tournament_id)
    except ProblemError:
        if whole := await complete_id(request, find_tournament_id, tournament_id):
            return redirect(f"/tournaments/{whole}")
        raise
    return await _tournament_page(request, shown, of, against, first)


async def _tournament_page(
    request: RequestContext,
    shown: TournamentReport,
    of: str = "",
    against: str = "",
    first: int = 1,
    by_name: bool = False,
) -> Response:
    qualified = [row for row in shown.standings if row.qualified]
    band = CELLS // max(1, len(qualified))
    wide = len(qualified) > band
    results = scored(await request.queries.tournament(shown.tournament_id)) if of else []
    paired = {of, against} - {""}
    return await long_page(
        request,
        "tournament",
        shown=shown,
        by_name=by_name,
        ring=qualified,
        crossed=len(qualified) > 2 and (shown.format == "roundRobin" or not wide),
        first=first,
        band=band,
        wide=wide,
        scale=Scale.over(qualified),
        answer=verdict_sentence(shown) if shown.comparison else None,
        of=of,
        against=against,
        games=[(r, points(r, of)) for r in results if paired <= {r.black, r.white}][:GAMES],
    )
