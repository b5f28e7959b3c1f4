"""The pages that list matches, agents, the leaderboard and tournaments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import Annotated, Any, NamedTuple

from fastapi import Query, Response

from fliplog.application.ids import find_tournament_id
from fliplog.application.match_search import list_matches, match_page, tournament_named
from fliplog.domain.tournament.create import MOST_ENTRANTS
from fliplog.domain.tournament.state import points
from fliplog.gateway.problems import ProblemError, usage_errors_as_malformed
from fliplog.gateway.queries import STATS_MATCHES
from fliplog.gateway.request import BoardSize, MatchCursor, RequestContext, Text, TournamentName
from fliplog.gateway.web.rendering import complete_id, long_page, page, redirect
from fliplog.gateway.web.session import page_router
from fliplog.standings.rating_rule import RATING_RULE
from fliplog.standings.report import TournamentReport, verdict_sentence
from fliplog.standings.table import scored
from fliplog.store.queries import matches as match_queries
from fliplog.store.queries import tournaments as tournament_queries
from fliplog.store.queries.matches import MatchFilter

router = page_router()

PAGE, LIVE, OPPONENTS, GAMES = 25, 8, 30, 400
CELLS = 2500
"""A larger cross-table is shown a band of rows at a time."""


class Scale(NamedTuple):
    """An axis of ratings, on which `at` places one in percent."""

    low: int
    high: int
    ticks: range

    @classmethod
    def over(cls, rows: Sequence[Any]) -> "Scale":
        values = [end for row in rows if row.rating is not None for end in (row.low, row.high)]
        low, high = min(values, default=0) - 1, max(values, default=0) + 1
        step = next(n for n in (25, 50, 100, 250, 500, 1000, 10**4) if (high - low) / n <= 6.5)
        return cls(low, high, range(ceil(low / step) * step, high + 1, step))

    def at(self, value: int) -> str:
        return f"{4 + 92 * (value - self.low) / (self.high - self.low):.1f}%"


@router.get("/")
async def matches(
    request: RequestContext, q: Text = "", tournament: Text = "", after: MatchCursor = None
) -> Response:
    with usage_errors_as_malformed():
        within = await tournament_named(request.store, tournament)
    wanted, read = MatchFilter(search=q.strip(), tournament=within), request.store.read
    in_play = replace(wanted, result="in-play")
    live = [] if after else await read(list_matches, in_play, LIVE + 1)
    boards = await read(match_queries.boards, [match.match_id for match in live])
    recent = await match_page(request.store, wanted, PAGE, after)
    shown: dict[str, Any] = {"live": live[:LIVE], "more_live": len(live) > LIVE, "boards": boards}
    terms = (await request.queries.tournament(within)).terms if within else None
    return page(
        request, "matches", q=q, within=within, terms=terms, after=after, recent=recent, **shown
    )


@router.get("/agents/{agent_id}")
async def agent(request: RequestContext, agent_id: str, after: MatchCursor = None) -> Response:
    found = await request.queries.agent(agent_id)
    if found is None:
        raise ProblemError("not_found", "There is no such agent.")
    name, board = found.agent_id, await request.queries.leaderboard()
    records: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for black, white, winner, count in await request.store.read(
        tournament_queries.rated, RATING_RULE, None, name
    ):
        mark, opponent = ("B", white) if black == name else ("W", black)
        records[opponent][0 if winner == mark else 2 if winner else 1] += count
    return page(
        request,
        "agent",
        agent=found,
        leader=next((each for each in board.agents if each.agent_id == name), None),
        anchor=board.anchor,
        stats=None if after else await request.queries.stats(name, request.reader, request.gate),
        stats_limit=STATS_MATCHES,
        opponents=sorted(records.items(), key=lambda item: (-sum(item[1]), item[0]))[:OPPONENTS],
        recent=await match_page(request.store, MatchFilter(agent=name), PAGE, after),
    )


@router.get("/leaderboard")
async def leaderboard(request: RequestContext, size: BoardSize = None) -> Response:
    board = await request.queries.leaderboard(size)
    return await long_page(
        request, "leaderboard", board=board, size=size, scale=Scale.over(board.agents)
    )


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
