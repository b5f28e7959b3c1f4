"""The leaderboard's routes. Anyone may read."""

from typing import Annotated

from fastapi import Query, Response

from fliplog.features.leaderboard.ranking import Leaderboard, Matchup
from fliplog.features.leaderboard.reading import DEFAULT_SIZE, compare, select_games
from fliplog.features.spreadsheets import leaderboard_csv
from fliplog.gateway.api.responses import ApiRouter, attachment, query_suffix
from fliplog.gateway.http.parameters import BoardSize, JsonOrCsv
from fliplog.gateway.http.problems import usage_errors_as_malformed
from fliplog.gateway.request import RequestContext

router = ApiRouter("/v1", "Tournaments")

Since = Annotated[str | None, Query(description="Only games begun on this UTC day or time, on.")]
Until = Annotated[str | None, Query(description="Only games begun up to this UTC day or time.")]
Rated = Annotated[str, Query(max_length=300, description="An agent on the leaderboard.")]


@router.get("/leaderboard")
async def get_leaderboard(
    request: RequestContext,
    size: BoardSize = DEFAULT_SIZE,
    since: Since = None,
    until: Until = None,
    form: JsonOrCsv = "json",
) -> Leaderboard | Response:
    """Get the leaderboard for a board size, as JSON or CSV.

    It has every agent's rating, its 95% interval, and its rank if it has one.
    """
    with usage_errors_as_malformed():
        games = await select_games(request.gateway.ledger, size, since, until)
    board = (await request.reports.ranking(games)).board
    if form == "csv":
        name = f"fliplog-leaderboard{query_suffix(request, 'size', 'since', 'until')}.csv"
        return Response(leaderboard_csv(board), 200, attachment(name), "text/csv")
    return board


@router.get("/leaderboard/compare")
async def compare_agents(
    request: RequestContext,
    a: Rated,
    b: Rated,
    size: BoardSize = DEFAULT_SIZE,
    since: Since = None,
    until: Until = None,
) -> Matchup:
    """Compare two agents on the leaderboard.

    This gives the chance that `a` is better than `b`, by how much, and their record against each
    other.
    """
    with usage_errors_as_malformed():
        games = await select_games(request.gateway.ledger, size, since, until)
    ranking = await request.reports.ranking(games)
    with usage_errors_as_malformed():
        return await compare(request.store, ranking, games, a, b)
