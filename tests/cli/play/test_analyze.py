import asyncio

import pytest

from fliplog.projections.follow import catch_up
from tests.support.arena import RESIGN, move
from tests.support.command_line import fliplog

pytestmark = pytest.mark.command_line


async def played(arena, plies, size):
    """Each player takes its first legal move. Black resigns if the game is not over by then."""
    match_id = await arena.match(size=size)
    while (match := await arena.state(match_id)).to_move:
        mark = match.to_move
        if match.turn_number == plies:
            await arena.send("alice", match_id, RESIGN)
        else:
            await arena.send(match.players[mark], match_id, move(*match.board.legal_moves(mark)[0]))
    await catch_up(arena.store)
    return match_id


async def analyze(*args, **options):
    return await asyncio.to_thread(fliplog, "analyze", *args, **options)


async def test_a_whole_game_is_reviewed_with_an_exact_ending(arena):
    match_id = await played(arena, 60, size=8)
    found, counts = (await analyze(match_id, "--json")).json(), await arena.result(match_id)
    moves, last = found["moves"], found["moves"][-1]
    assert (found["matchId"], found["engine"]) == (match_id, "master")
    assert [each["turnNumber"] for each in moves] == list(range(1, 61))
    assert [each["exact"] for each in moves] == [False] * 40 + [True] * 20
    assert last["score"] == 2 * counts.piece_counts[last["mark"]] - 64
    assert moves[found["turningPoint"] - 1]["lost"] > 0


async def test_the_table_of_another_size_says_that_its_points_are_not_discs(arena):
    table = (await analyze(await played(arena, 6, size=10))).out
    heading, *rows = table.partition("\n\n")[0].splitlines()
    assert heading.split()[:3] == ["TURN", "MARK", "MOVE"] and len(rows) == 6
    assert "bob (White) wins by resignation" in table and "Points are not discs" in table


async def test_a_match_in_play_is_refused(arena):
    match_id = await arena.match()
    await catch_up(arena.store)
    assert "still in play" in (await analyze(match_id, exits=1)).err


async def test_an_opening_is_not_blamed_and_a_loser_who_stood_well_is_told_so(arena):
    # White wins 4×4 by perfect play, and this reply to b1 keeps the win.
    match_id = await arena.match(size=4, opening="b1a1")
    await arena.send("bob", match_id, RESIGN)
    await catch_up(arena.store)
    table = (await analyze(match_id)).out
    assert [row.split()[-1] for row in table.splitlines()[1:3]] == ["opening"] * 2
    assert "no turning point: bob (White) was not losing on the board" in table
