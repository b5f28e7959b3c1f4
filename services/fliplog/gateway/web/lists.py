"""The pages that list matches, and an agent's page."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from fastapi import Response

from fliplog.application.match_search import list_matches, match_page, tournament_named
from fliplog.gateway.problems import ProblemError, usage_errors_as_malformed
from fliplog.gateway.queries import STATS_MATCHES
from fliplog.gateway.request import MatchCursor, RequestContext, Text
from fliplog.gateway.web.rendering import page
from fliplog.gateway.web.session import page_router
from fliplog.standings.rating_rule import RATING_RULE
from fliplog.store.queries import matches as match_queries
from fliplog.store.queries.matches import MatchFilter
from fliplog.store.queries.ratings import rated

router = page_router()

PAGE, LIVE, OPPONENTS = 25, 8, 30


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
    for black, white, winner, count in await request.store.read(rated, RATING_RULE, None, name):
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
