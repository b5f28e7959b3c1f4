"""The leaderboard's page, and the page that compares two of its agents."""

from typing import Any

from fastapi import Response

from fliplog.domain import instants
from fliplog.errors import UsageError
from fliplog.features.leaderboard.ranking import percent
from fliplog.features.leaderboard.reading import DEFAULT_SIZE, compare, select_games
from fliplog.gateway.http.parameters import Text
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.rendering import link, long_page, page, redirect
from fliplog.gateway.web.routing import page_router
from fliplog.gateway.web.scale import Scale
from fliplog.rules import SIZES
from fliplog.runtime.clock import now

router = page_router()

RECENT_DAYS = (7, 30)
_DAY_MS = 24 * 60 * 60 * 1000


@router.get("/leaderboard")
async def leaderboard(
    request: RequestContext, size: Text = "", since: Text = "", until: Text = "", period: Text = ""
) -> Response:
    """A `period` is a first day or `all`, from a button. It takes the place of the typed dates."""
    if period:
        return redirect(link("/leaderboard", size=size, since="" if period == "all" else period))
    shown = _controls(size, since, until)
    try:
        games = await select_games(request.gateway.ledger, size or DEFAULT_SIZE, since, until)
    except UsageError as error:
        return page(request, "leaderboard", 422, board=None, problem=str(error), **shown)
    board = (await request.reports.ranking(games)).board
    scale = Scale.over(board.agents)
    return await long_page(request, "leaderboard", board=board, problem=None, scale=scale, **shown)


@router.get("/leaderboard/compare")
async def compare_agents(
    request: RequestContext,
    a: Text = "",
    b: Text = "",
    size: Text = "",
    since: Text = "",
    until: Text = "",
) -> Response:
    shown = _controls(size, since, until) | {"a": a, "b": b, "board": None, "matchup": None}
    try:
        games = await select_games(request.gateway.ledger, size or DEFAULT_SIZE, since, until)
        ranking = await request.reports.ranking(games)
        shown["board"] = ranking.board
        if a and b:
            shown["matchup"] = await compare(request.store, ranking, games, a, b)
    except UsageError as error:
        return page(request, "compare", 422, problem=str(error), **shown)
    return await long_page(request, "compare", problem=None, **shown)


def _controls(size: str, since: str, until: str) -> dict[str, Any]:
    """The values of the page's controls: the terms as they were typed, and the choices."""
    periods = {"All time": ""}
    for days in RECENT_DAYS:
        first_day, _, _ = instants.to_text(now() - (days - 1) * _DAY_MS).partition("T")
        periods[f"Last {days} days"] = first_day
    terms = {"size": size, "since": since, "until": until}
    choices = {"chosen_size": (size or DEFAULT_SIZE).lower(), "sizes": SIZES, "periods": periods}
    return {"terms": terms, "percent": percent} | choices
