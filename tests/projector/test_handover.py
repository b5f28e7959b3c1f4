import json
from functools import reduce
from random import Random

import pytest
from msgspec.structs import replace

from fliplog.domain.match.decide import place_disc
from fliplog.domain.match.state import evolve
from fliplog.domain.match.view import view_for
from fliplog.ledger.handover import hand_over, receive_from
from fliplog.ledger.streams import RecentStreams
from fliplog.projections.follow import LogFollower
from fliplog.projections.rows import movers_view
from fliplog.protocol.messages import encode
from fliplog.rules import Board
from fliplog.store.rows import TurnRow
from tests.support.arena import RESIGN, move

START = dict.fromkeys(range(8), 0)


async def following(arena):
    """A follower that has projected a new match, and that match."""
    follower, match = LogFollower(arena.store, START), await arena.match()
    await follower.step(START)
    return follower, match


async def test_what_this_process_decided_is_handed_over_and_not_folded_again(arena):
    follower, match = await following(arena)
    await arena.send("alice", match, move(2, 3))
    [event] = await arena.store.log(follower.projected, 10)
    handed = receive_from(arena.store).take(event)
    assert handed == await arena.another_ledger().streams.latest(match)
    # No folding would give this board, so a view that shows it came from the handover.
    marked = replace(handed, state=replace(handed.state, board=Board.start()))
    hand_over(arena.store, {match: marked})
    [(turn, view)] = (await follower.step(START)).offers
    assert (turn.agent_id, json.loads(view)["pieceCounts"]) == ("bob", {"B": 2, "W": 2})


async def test_a_handed_over_state_that_the_log_does_not_have_is_ignored(arena):
    follower, match = await following(arena)
    await arena.send("alice", match, move(2, 3))
    true = await arena.ledger.streams.latest(match)
    lost = replace(true, state=replace(true.state, board=Board.start()), last_hash="0" * 64)
    hand_over(arena.store, {match: lost})
    [(_, view)] = (await follower.step(START)).offers
    assert json.loads(view)["pieceCounts"] == {"B": 4, "W": 1}


async def test_an_answered_turn_is_not_repeated_and_the_next_is_still_offered(arena):
    first, match = await following(arena)
    stored = [TurnRow(*row) for row in await arena.sql("SELECT * FROM turns")]
    await arena.send("alice", match, move(2, 3))
    restarted = LogFollower(arena.store, first.projected)
    assert len(stored) == 1
    assert await restarted.with_views(stored) == []
    [(turn, _)] = (await restarted.step(START)).offers
    assert (turn.agent_id, turn.turn_number) == ("bob", 1)


async def test_finished_matches_push_no_live_match_out_of_memory(arena):
    recent, matches = RecentStreams(1, 2), [await arena.match() for _ in range(4)]
    for match in matches:
        recent.put(match, await arena.ledger.streams.latest(match))
        if match != matches[0]:
            await arena.send("bob", match, RESIGN)
            recent.put(match, await arena.ledger.streams.latest(match))
    assert [match for match in matches if recent.get(match)] == [matches[0], matches[-1]]


@pytest.mark.parametrize("size", [4, 6, 8, 10, 26])
async def test_the_movers_view_has_the_same_bytes_as_any_other_view(arena, size):
    match, chance = await arena.state(await arena.match(size=size)), Random(size)
    while match.to_move and match.turn_number < 100:
        assert movers_view(match) == encode(view_for(match, match.to_move))
        square = chance.choice(match.board.legal_moves(match.to_move))
        match = reduce(evolve, place_disc(match, match.to_move, square).events, match)
