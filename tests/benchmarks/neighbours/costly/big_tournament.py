"""A finished round robin of 200 entrants, and so of 39,800 games."""

from random import Random

from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    CreateTournament,
    FinishTournament,
    Move,
    RecordGame,
    RegisterAgent,
    Resign,
    StartGame,
    derived_id,
)
from fliplog.domain.tournament.state import tournament_stream
from fliplog.ledger.execute import trusted
from fliplog.rules import Board
from fliplog.runtime.clock import now
from tests.support.tournaments import terms

ENTRANTS, GAMES_AT_ONCE = 200, 500
_OPERATOR, _COMMAND_ID = "@cli:bench", "big-tournament"
TOURNAMENT_ID = derived_id(_OPERATOR, _COMMAND_ID)


async def hold_big_tournament(arena, entrants=ENTRANTS):
    """Put it in the log. In each game, on 4×4, both players move once and then one resigns."""
    names, chance = [f"entrant{number}" for number in range(entrants)], Random(1)
    await execute_all(arena, [(_OPERATOR, RegisterAgent(name), None) for name in names])
    clock = Clock(per_move_ms=600_000)
    wished = terms(*names, openings=(), concurrency=GAMES_AT_ONCE, clock=clock)
    await arena.ledger.submit(_OPERATOR, CreateTournament(wished), None, _COMMAND_ID)
    schedule = (await arena.state(tournament_stream(TOURNAMENT_ID))).schedule
    for first in range(1, schedule.total + 1, GAMES_AT_ONCE):
        games = range(first, min(first + GAMES_AT_ONCE, schedule.total + 1))
        seats = [schedule.fixture(game)[:2] for game in games]
        starts = [StartGame(TOURNAMENT_ID, n, *both) for n, both in zip(games, seats, strict=True)]
        started = await execute_all(arena, [(_OPERATOR, start, None) for start in starts])
        commands = []
        for game, players, receipt in zip(games, seats, started, strict=True):
            commands += _short_game(players, receipt.match_id, chance)
            commands.append((_OPERATOR, RecordGame(TOURNAMENT_ID, game, receipt.match_id), None))
        await execute_all(arena, commands)
    await arena.ledger.submit(_OPERATOR, FinishTournament(TOURNAMENT_ID))


def _short_game(players, match_id, chance):
    board = Board.start(4)
    for player, mark in zip(players, "BW", strict=True):
        square = chance.choice(board.legal_moves(mark))
        board = board.play(mark, square)
        yield player, Move(*square), match_id
    yield chance.choice(players), Resign(), match_id


async def execute_all(arena, commands):
    """The receipts of these actors' actions in these matches, which must all be accepted."""
    batch = [trusted(actor, action, now(), match_id) for actor, action, match_id in commands]
    receipts = [answered.receipt for answered in await arena.ledger.execute(batch)]
    assert not (refused := [each.message for each in receipts if each.code]), refused[0]
    return receipts
