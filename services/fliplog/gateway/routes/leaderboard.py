"""The leaderboard's route. Anyone may read."""

from typing import Annotated, Literal

from fastapi import Query, Response

from fliplog.gateway.request import (
    BoardSize,
    RequestContext,
)
from fliplog.gateway.routes.responses import ApiRouter, asked_for, attachment
from fliplog.standings.leaderboard import Leaderboard
from fliplog.standings.spreadsheets import leaderboard_csv

router = ApiRouter("/v1", "Tournaments")

Output = Annotated[Literal["json", "csv"], Query(alias="format")]


@router.get("/leaderboard")
async def get_leaderboard(
    request: RequestContext, size: BoardSize = None, form: Output = "json"
) -> Leaderboard | Response:
    """Every agent's rating, with its 95% interval."""
    board = await request.queries.leaderboard(size)
    if form == "csv":
        name = f"fliplog-leaderboard{asked_for(request, 'size', 'since', 'until')}.csv"
        return Response(leaderboard_csv(board), 200, attachment(name), "text/csv")
    return board
