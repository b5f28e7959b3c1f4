"""Matches, agents, the leaderboard and tournaments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from fliplog.application.ids import find_tournament_id
from fliplog.domain.tournament.create import MOST_ENTRANTS
from fliplog.domain.tournament.state import points
from fliplog.gateway.call import Call
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.routes_matches import After, page_of
from fliplog.gateway.routes_tournaments import BoardSize
from fliplog.gateway.web.charts import Scale
from fliplog.gateway.web.rendering import page, see
from fliplog.gateway.web.shortcuts import completed
from fliplog.gateway.web.visit import Visit
from fliplog.standings.report import answer
from fliplog.standings.table import scored
from fliplog.store.queries import matches as match_queries
from fliplog.store.queries import tournaments as tournament_queries
from fliplog.store.queries.matches import MatchFilter

router = APIRouter(include_in_schema=False)

PAGE, LIVE, OPPONENTS, GAMES = 25, 8, 30, 400
CELLS = 2500
"""A larger cross-table is shown a band of rows at a time."""

Text = Annotated[str, Query(max_length=300, pattern=r"^[^\x00]*$")]


@router.get("/")
async def matches(call: Visit, q: Text = "", after: After = None) -> Response:
    wanted, read = MatchFilter(search=q.strip()), call.desk.store.read
    in_play = replace(wanted, result="in-play")
    live = [] if after else await read(match_queries.list_matches, in_play, LIVE + 1)
    boards = await read(match_queries.boards, [match.match_id for match in live])
    recent = await page_of(call, wanted, PAGE, after)
    shown: dict[str, Any] = {"live": live[:LIVE], "more_live": len(live) > LIVE, "boards": boards}
    return page(call, "matches", q=q, after=after, recent=recent, **shown)


@router.get("/agents/{agent_id}")
async def agent(call: Visit, agent_id: str, after: After = None) -> Response:
    found = await call.desk.reading.agent(agent_id)
    if found is None:
        raise ProblemError("not_found", "There is no such agent.")
    name, board = found.agent_id, await call.desk.rankings.leaderboard()
    records: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for black, white, winner, count in await call.desk.store.read(
        tournament_queries.rated, None, name
    ):
        mark, opponent = ("B", white) if black == name else ("W", black)
        records[opponent][0 if winner == mark else 2 if winner else 1] += count
    return page(
        call,
        "agent",
        agent=found,
        leader=next((each for each in board.agents if each.agent_id == name), None),
        anchor=board.anchor,
        opponents=sorted(records.items(), key=lambda item: (-sum(item[1]), item[0]))[:OPPONENTS],
        recent=await page_of(call, MatchFilter(agent=name), PAGE, after),
    )


@router.get("/leaderboard")
async def leaderboard(call: Visit, size: BoardSize = None) -> Response:
    board = await call.desk.rankings.leaderboard(size)
    return page(call, "leaderboard", board=board, size=size, scale=_scale(board.agents))


@router.get("/tournaments")
async def tournaments(call: Visit) -> Response:
    found = await call.desk.store.read(tournament_queries.list_tournaments, 200)
    return page(call, "tournaments", tournaments=found)


@router.get("/tournaments/{tournament_id}")
async def tournament(
    call: Visit,
    tournament_id: str,
    of: Text = "",
    against: Text = "",
    first: Annotated[int, Query(alias="row", ge=1, le=MOST_ENTRANTS)] = 1,
) -> Response:
    try:
        shown = await call.desk.rankings.tournament(tournament_id)
    except ProblemError:
        if whole := await completed(call, find_tournament_id, tournament_id):
            return see(f"/tournaments/{whole}")
        raise
    ring = [row for row in shown.standings if row.qualified]
    band = CELLS // max(1, len(ring))
    wide = len(ring) > band
    return page(
        call,
        "tournament",
        shown=shown,
        ring=ring,
        crossed=len(ring) > 2 and (shown.format == "roundRobin" or not wide),
        first=first,
        band=band,
        wide=wide,
        scale=_scale(ring),
        answer=answer(shown) if shown.comparison else None,
        of=of,
        against=against,
        games=await _games(call, tournament_id, of, against) if of else [],
    )


async def _games(call: Call, tournament_id: str, of: str, against: str) -> list[Any]:
    """Each result of one entrant, with its points."""
    results = scored(await call.desk.rankings.state(tournament_id))
    wanted = {of, against} - {""}
    return [(r, points(r, of)) for r in results if wanted <= {r.black, r.white}][:GAMES]


def _scale(rows: Sequence[Any]) -> Scale:
    return Scale.over(
        [end for row in rows if row.rating is not None for end in (row.low, row.high)]
    )
