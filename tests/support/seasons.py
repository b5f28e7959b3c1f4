"""Open tournaments inside a test's arena, with the test in the place of the host."""

import secrets

from fliplog.domain.agent import HOST
from fliplog.domain.commands import (
    CloseSeason,
    HostedMove,
    HostedResign,
    JudgeEntry,
    RecordGame,
    StartGame,
    StartQualifying,
)
from fliplog.domain.events import Season
from fliplog.domain.tournament.schedule import lowest
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.season.entering import enter
from fliplog.features.tournaments.season.ratings import RatingSampler
from fliplog.features.tournaments.season.uploads import UploadedFile
from fliplog.runtime.clock import now
from tests.support.tournaments import create


async def open_season(arena, closes_at=None, late_until=None, entries_per_day=50, **wishes):
    return await create(arena, season=Season(closes_at, late_until, entries_per_day), **wishes)


async def upload(arena, tournament_id, name, content=b"int makeMove;", at=None):
    agent, sent = await arena.ledger.agent(name), UploadedFile("bot.c", content)
    _, entry = await enter(
        arena.ledger, tournament_id, agent, secrets.token_hex(), at or now(), None, sent
    )
    return entry


async def play_due(arena, tournament_id, best_first, limit=None):
    """Play the games that are due. Each side moves, and then the one later in the list resigns."""
    played = []
    while (state := await find_tournament(arena.ledger, tournament_id)).due() and len(
        played
    ) != limit:
        black, white, _ = state.schedule.fixture(game := lowest(state.due()))
        match_id = (
            await arena.order(StartGame(tournament_id, game, black, white, ("B", "W")))
        ).match_id
        while len((match := await arena.state(match_id)).movers) < 2:
            square = next(iter(match.board.legal_moves(match.to_move)))
            await arena.ledger.submit(HOST, HostedMove(*square, 0), match_id)
        loser = "W" if best_first.index(black) < best_first.index(white) else "B"
        await arena.ledger.submit(HOST, HostedResign(loser), match_id)
        await arena.order(RecordGame(tournament_id, game, match_id))
        played.append(match_id)
    return played


async def check(arena, tournament_id, name, content=b"int makeMove;", passes=True):
    """Upload an agent's next version, and give it its verdict. No other game may be due."""
    entry = await upload(arena, tournament_id, name, content)
    await arena.order(StartQualifying(tournament_id, name, entry.version, ()))
    state = await find_tournament(arena.ledger, tournament_id)
    if state.terms.qualify:
        bots = list(state.terms.qualify_against)
        await play_due(arena, tournament_id, [name, *bots] if passes else [*bots, name])
    await RatingSampler(arena.store, tournament_id).sample(state)
    await arena.order(JudgeEntry(tournament_id, name, entry.version))


async def hold_a_season(arena):
    """One of each of an open tournament's own events."""
    tournament_id = await open_season(arena)
    await check(arena, tournament_id, "alice")
    await upload(arena, tournament_id, "bob")
    await arena.order(JudgeEntry(tournament_id, "bob", 1, build_failed=True))
    await arena.order(CloseSeason(tournament_id))
