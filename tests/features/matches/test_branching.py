"""Starting a match from a turn of another."""

import pytest

from fliplog.audit.verify import verify
from fliplog.domain.commands import CreateMatch, ImportMatch
from fliplog.domain.events import Start
from fliplog.errors import UsageError
from fliplog.features.matches.branching import branch
from fliplog.features.matches.replay import replay
from fliplog.host.programs.history import from_events
from tests.audit.proving import prover_of
from tests.support.arena import RESIGN
from tests.support.command_line import fliplog

# After the eighth move Black has none, and White goes again.
SKIP = "d3c3b3b2f5a3a1c1"
WIPE_OUT = "e6f4e3f6g5d6e7f5c5"
# Black is to move but cannot, so the game begins with a skip.
SET_UP = Start(("WB..", "WB..", "....", "WB.."), "B")


async def imported(arena, moves, size=8, start=None):
    await arena.order(ImportMatch("source", "Ann", "Ben", moves, size, start))
    return "source"


async def branched(arena, source, turn):
    action = await branch(arena.store, CreateMatch("alice", "bob"), source, turn)
    return (await arena.order(action)).match_id


@pytest.mark.parametrize(("moves", "size", "start"), [(SKIP, 8, None), ("c1c4", 4, SET_UP)])
async def test_a_match_starts_from_any_turn_as_the_other_stood(arena, moves, size, start):
    source = await imported(arena, moves, size, start)
    for turn, frame in enumerate(await replay(arena.store, source)):
        match_id = await branched(arena, source, turn)
        match, was = await arena.state(match_id), frame.match
        assert (match.board, match.turn_number) == (was.board, turn)
        assert match.to_move == (was.to_move or "W")
        assert match.setup.origin.kind == "practice"
        # What a hosted engine is told. Only a set-up position is beyond GTP.
        history = from_events(await arena.events(match_id), turn)
        assert (history.board, history.to_move) == (match.board, match.to_move)
        assert history.is_set_up == bool(start)
    await arena.send("alice", match_id, RESIGN)
    prover = await prover_of(arena)
    assert prover.check(await prover.proof(match_id)).ok
    assert (await verify(arena.store, arena.database.identity)).faults == []


async def test_a_resigned_match_can_go_on_from_its_last_position(arena):
    source = await arena.match(opening="f5d6")
    await arena.send("alice", source, RESIGN)
    assert (await arena.state(await branched(arena, source, 2))).to_move == "B"
    with pytest.raises(UsageError, match=r"no position at turn 3\. Choose a turn from 0 to 2"):
        await branched(arena, source, 3)


async def test_a_finished_position_is_refused(arena):
    with pytest.raises(UsageError, match=r"is over at turn 9\. Choose a turn from 0 to 8"):
        await branched(arena, await imported(arena, WIPE_OUT), 9)


@pytest.mark.slow
async def test_the_command_names_the_source_and_refuses_options_that_clash(arena):
    source = await arena.match(size=6, opening="c2b2")
    create = "match", "create", "alice", "bob", "--from", source[:8]
    shown = fliplog("match", "show", fliplog(*create, "--at", 1, "--seed", 4).out).out
    for words in (f"Started from turn 1 of match {source}", "Unrated", "Seed: 4", "bob to move"):
        assert words in shown
    assert "has size 6" in fliplog(*create, "--at", 1, "--size", 8, exits=1).err
    assert "not both" in fliplog(*create, "--at", 1, "--opening", "c2", exits=2).err
    assert "go together" in fliplog(*create, exits=2).err
    unrated = fliplog("match", "create", "alice", "bob", "--unrated").out
    assert "Unrated" in fliplog("match", "show", unrated).out
