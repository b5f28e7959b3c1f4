"""Fill FLIPLOG_HOME with a finished round robin of N entrants: `python fill.py N`.

Release 1.1's Python runs this, so it imports that release's names and nothing from the tests.
Every game is a whole 8×8 game of seeded random moves.
"""

import asyncio
import sys
from itertools import zip_longest
from random import Random

from fliplog.bootstrap import open_database
from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    CreateTournament,
    FinishTournament,
    Move,
    RecordGame,
    RegisterAgent,
    StartGame,
    derived_id,
)
from fliplog.domain.tournament.create import TournamentOptions, terms_of
from fliplog.domain.tournament.state import tournament_stream
from fliplog.ledger.execute import trusted
from fliplog.projections.follow import LogFollower, catch_up
from fliplog.rules import Board
from fliplog.runtime.settings import load_settings
from fliplog.runtime.wallclock import now
from fliplog.store.queries import projections
from fliplog.tree.growth import wait_for_tree

GAMES_AT_ONCE = 20
OPERATOR, COMMAND_ID = "@cli:bench", "round-robin"
TOURNAMENT_ID = derived_id(OPERATOR, COMMAND_ID)


async def fill(entrants):
    async with open_database(load_settings()) as database:
        ledger, store, chance = database.ledger, database.store, Random(1)
        # It is handed the states that the ledger commits, which spares folding each event again.
        start = dict.fromkeys(range(ledger.partitions), 0)
        follower = LogFollower(store, start)
        schedule = await create_round_robin(ledger, entrants)
        for first in range(1, schedule.total + 1, GAMES_AT_ONCE):
            games = range(first, min(first + GAMES_AT_ONCE, schedule.total + 1))
            await play(ledger, {game: schedule.fixture(game)[:2] for game in games}, chance)
            while (await follower.step(start)).more:
                pass
        await ledger.submit(OPERATOR, FinishTournament(TOURNAMENT_ID))
        await catch_up(store)
        assert await wait_for_tree(store, None)
        await store.write(mark_all_published)


def mark_all_published(connection):
    """Leave no backlog of events for a server to publish while it is timed."""
    progress = projections.progress(connection)
    projections.mark_published(connection, {p: each.projected for p, each in progress.items()})


async def create_round_robin(ledger, entrants):
    names = tuple(f"entrant{number}" for number in range(entrants))
    await execute(ledger, [trusted(OPERATOR, RegisterAgent(name), now()) for name in names])
    options = TournamentOptions(names, clock=Clock(per_move_ms=600_000), openings=())
    terms = terms_of(options, GAMES_AT_ONCE, pick=None)
    await ledger.submit(OPERATOR, CreateTournament(terms), None, COMMAND_ID)
    return (await ledger.streams.latest(tournament_stream(TOURNAMENT_ID))).state.schedule


async def play(ledger, games, chance):
    """Start these games, play them side by side, and record their results."""
    starts = [StartGame(TOURNAMENT_ID, game, *players) for game, players in games.items()]
    started = await execute(ledger, [trusted(OPERATOR, start, now()) for start in starts])
    matches = {game: receipt.match_id for game, receipt in zip(games, started, strict=True)}
    moves = [random_moves(matches[game], players, chance) for game, players in games.items()]
    records = [RecordGame(TOURNAMENT_ID, game, match_id) for game, match_id in matches.items()]
    commands = [move for turn in zip_longest(*moves) for move in turn if move]
    await execute(ledger, commands + [trusted(OPERATOR, record, now()) for record in records])


def random_moves(match_id, players, chance):
    board, mark = Board.start(8), "B"
    while mark:
        square = chance.choice(board.legal_moves(mark))
        yield trusted(players[mark == "W"], Move(*square), now(), match_id)
        board = board.play(mark, square)
        mark = board.next_to_move(mark)


async def execute(ledger, commands):
    receipts = [answered.receipt for answered in await ledger.execute(commands)]
    assert not (refused := [each.message for each in receipts if each.code]), refused[0]
    return receipts


if __name__ == "__main__":
    asyncio.run(fill(int(sys.argv[1])))
