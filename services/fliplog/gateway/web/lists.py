"""The pages that list matches, and an agent's page."""

from dataclasses import replace

from fastapi import Response
from msgspec.structs import astuple

from fliplog.features.leaderboard.ranking import HOW_TO_BE_RANKED
from fliplog.features.leaderboard.reading import DEFAULT_SIZE, read_records, select_games
from fliplog.features.matches import queries as match_queries
from fliplog.features.matches.queries import MatchFilter
from fliplog.features.matches.search import (
    MatchPage,
    match_page,
    qualifying_games,
    tournament_named,
)
from fliplog.features.paging import Slice
from fliplog.features.tournaments.season.listing import taking_entries
from fliplog.gateway.http.parameters import Cursor, Text
from fliplog.gateway.http.problems import usage_errors_as_malformed
from fliplog.gateway.reports import STATS_MATCHES
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.rendering import Offset, page
from fliplog.gateway.web.routing import page_router
from fliplog.runtime.clock import now

router = page_router()


@router.get("/")
async def matches(
    request: RequestContext,
    q: Text = "",
    tournament: Text = "",
    after: Cursor = None,
    live: bool = False,
) -> Response:
    """The newest matches in play, above all matches. With `live`, only those in play."""
    store, sizes = request.store, request.page_sizes
    with usage_errors_as_malformed():
        within = await tournament_named(store, tournament)
    wanted = MatchFilter(search=q.strip(), tournament=within)
    in_play, recent = MatchPage([], None), MatchPage([], None)
    if live or not after:
        size = sizes.live if live else sizes.live_preview
        in_play = await match_page(store, replace(wanted, result="in-play"), size, after)
    if not live:
        recent = await match_page(store, wanted, sizes.matches, after)
    return page(
        request,
        "matches",
        open_tournaments=await taking_entries(request.gateway.ledger, now()),
        q=q,
        within=within,
        terms=(await request.reports.shown_tournament(within)).terms if within else None,
        after=after,
        only_live=live,
        live=in_play,
        boards=await store.read(match_queries.boards, [each.match_id for each in in_play.matches]),
        recent=recent,
        qualifying=await qualifying_games(request.gateway.ledger, in_play.matches + recent.matches),
    )


@router.get("/agents/{agent_id}")
async def agent(
    request: RequestContext,
    agent_id: str,
    after: Cursor = None,
    opponents: Offset = 0,
    size: Text = "",
) -> Response:
    found = await request.queries.agent(agent_id)
    with usage_errors_as_malformed():
        games = await select_games(request.gateway.ledger, size or DEFAULT_SIZE)
    name, ranking = found.agent_id, await request.reports.ranking(games)
    board, records = ranking.board, await read_records(request.store, games, name)
    rows = [(opponent, astuple(record)) for opponent, record in records.items()]
    most_played = sorted(rows, key=lambda row: (-sum(row[1]), row[0]))
    recent = await match_page(
        request.store, MatchFilter(agent=name), request.page_sizes.matches, after
    )
    return page(
        request,
        "agent",
        agent=found,
        leader=next((each for each in board.agents if each.agent_id == name), None),
        anchor=board.anchor,
        size=size,
        rated_size=board.size,
        waiting=ranking.waiting.get(name),
        how_to_be_ranked=HOW_TO_BE_RANKED,
        stats=None if after else await request.reports.stats(name, request.reader, request.gate),
        stats_limit=STATS_MATCHES,
        opponents=Slice.of(most_played, opponents, request.page_sizes.opponents),
        recent=recent,
        qualifying=await qualifying_games(request.gateway.ledger, recent.matches),
    )
