"""A writer that does not wait for its commits."""

import pytest

from fliplog.audit.verify import verify
from fliplog.domain.agent import HOST, agent_stream
from fliplog.domain.commands import AbortMatch, HostedMove, RevokeAgent, StartGame
from fliplog.errors import UnavailableError
from fliplog.ledger.execute import Ledger
from fliplog.ledger.pipeline import Pipeline
from tests.support.arena import both_stores
from tests.support.tournaments import create

SEATS = ("alice", "bob"), ("bob", "alice")


async def nothing():
    pass


async def two_games(arena, ledger=None, before_commit=nothing):
    """A pipeline that has started two hosted matches, and their ids."""
    cup = await create(arena, "alice", "bob", hosted=["alice", "bob"], size=8, openings=())
    pipeline = Pipeline(ledger or arena.another_ledger(), HOST, before_commit)
    await pipeline.load([f"tournament:{cup}", *map(agent_stream, SEATS[0])])
    starts = (StartGame(cup, game, *seats, ("B", "W")) for game, seats in enumerate(SEATS, 1))
    match_ids = [pipeline.submit(start).match_id for start in starts]
    for match_id in match_ids:
        pipeline.hold(match_id)
    return pipeline, *match_ids


def move(pipeline, match_id, choice=0):
    match = pipeline.state(match_id)
    square = match.board.legal_moves(match.to_move)[choice]
    assert pipeline.submit(HostedMove(*square, 1), match_id).status == "accepted"


@both_stores
async def test_moves_are_decided_at_once_and_reach_the_log_at_the_commit(arena):
    pipeline, first, _ = await two_games(arena)
    for _ in range(5):
        move(pipeline, first)
    assert (pipeline.state(first).turn_number, await arena.state(first)) == (5, None)
    await pipeline.commit()
    assert await arena.state(first) == pipeline.state(first)


@both_stores
async def test_another_writer_takes_back_only_the_moves_of_its_own_match(arena):
    pipeline, first, second = await two_games(arena)
    await pipeline.commit()
    for match_id in (first, second) * 3:
        move(pipeline, match_id)
    await arena.order(AbortMatch(), first)
    await pipeline.commit()
    assert [(await arena.state(each)).turn_number for each in (first, second)] == [0, 3]
    assert pipeline.state(first).result.reason == "aborted"
    assert (await verify(arena.store, arena.database.identity)).faults == []


async def test_no_move_is_played_in_another_position_than_its_own(arena):
    pipeline, first, _ = await two_games(arena)
    await pipeline.commit()
    # After d3 and after c4, White can play c3.
    await arena.ledger.submit(HOST, HostedMove(3, 2, 1), first)
    pipeline.submit(HostedMove(2, 3, 1), first)
    pipeline.submit(HostedMove(2, 2, 1), first)
    await pipeline.commit()
    assert (await arena.state(first)).turn_number == pipeline.state(first).turn_number == 1


async def test_a_game_that_began_on_stale_knowledge_is_decided_again(arena):
    pipeline, first, _ = await two_games(arena)
    move(pipeline, first)
    await arena.order(RevokeAgent("bob"))
    await pipeline.commit()
    assert (await arena.state(first), pipeline.state(first)) == (None, None)
    assert await arena.sql("SELECT count(*) FROM events WHERE type = 'GameEnded'") == [(2,)]


class Unreliable:
    """A store whose first append fails: before it is written, or after."""

    def __init__(self, store, is_written):
        self._store, self._is_written, self._has_failed = store, is_written, False

    def __getattr__(self, name):
        return getattr(self._store, name)

    async def append(self, batch):
        if self._has_failed:
            return await self._store.append(batch)
        self._has_failed = True
        if self._is_written:
            await self._store.append(batch)
        raise UnavailableError("the connection was lost")


@pytest.mark.parametrize("is_written", [False, True])
async def test_a_commit_whose_outcome_is_unknown_loses_and_doubles_nothing(arena, is_written):
    ledger = Ledger(Unreliable(arena.store, is_written), arena.database.identity)
    pipeline, first, _ = await two_games(arena, ledger)
    move(pipeline, first)
    with pytest.raises(UnavailableError):
        await pipeline.commit()
    move(pipeline, first)
    await pipeline.commit()
    assert (await arena.state(first)).turn_number == 2
    assert (await verify(arena.store, arena.database.identity)).faults == []


async def test_what_explains_a_move_is_stored_before_it(arena):
    seen = []

    async def look():
        seen.extend(await arena.sql("SELECT count(*) FROM events WHERE type = 'DiscPlaced'"))

    pipeline, first, _ = await two_games(arena, before_commit=look)
    move(pipeline, first)
    await pipeline.commit()
    assert seen == [(0,)]
