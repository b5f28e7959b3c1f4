"""Which games wait for their players. No service runs, so each test says who is there, and when."""

import json

import pytest

from fliplog.arena.director import Director
from fliplog.audit.verify import verify
from fliplog.domain import instants
from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    AbortMatch,
    AnnulMatch,
    FinishTournament,
    OpenInbox,
    RecordGame,
    RevokeAgent,
    StartGame,
)
from fliplog.domain.events import EntrantReset, GameEnded, SequentialTest, TournamentEnded
from fliplog.domain.match.decide import ending
from fliplog.domain.match.state import evolve
from fliplog.domain.tournament import state as tournament
from fliplog.features.presence.queries import SILENT_MS, read_presence, record_presence
from fliplog.features.presence.recorder import PresenceRecorder
from fliplog.features.tournaments import rulings
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.rerunning import rerun
from fliplog.features.tournaments.waiting import held_back_games, missed_game_reason
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from tests.support.arena import RESIGN, both_stores, move, until
from tests.support.command_line import fliplog
from tests.support.tournaments import create, play_game, play_out, report, terms


async def see(arena, *agent_ids, channel="socket"):
    await arena.store.write(record_presence, {channel: agent_ids}, now())


async def advance(arena, cup):
    """One step of the arena service. Gives the games in play."""
    state = await find_tournament(arena.ledger, cup)
    return list((await Director(arena.ledger).advance(cup, state, False, ())).live)


async def held(arena, cup, at=None):
    games = await held_back_games(arena.ledger, await find_tournament(arena.ledger, cup), at)
    return [game for game in range(games.bit_length()) if games >> game & 1]


async def awaited(arena, cup):
    return {each.agent_id: each.games for each in (await report(arena, cup)).waiting}


async def annul(arena, cup, game, match_id):
    await arena.order(AnnulMatch("A power cut"), match_id)
    await arena.order(RecordGame(cup, game, match_id))


async def with_a_replay(arena, *entrants, **wishes):
    """A tournament that was played out, and whose first game was then annulled."""
    cup = await create(arena, *(entrants or ("alice", "bob")), **wishes)
    await annul(arena, cup, 1, (await play_out(arena, cup))[0])
    return cup


async def start(arena, cup, game):
    state = await find_tournament(arena.ledger, cup)
    return (await arena.order(StartGame(cup, game, *state.schedule.fixture(game)[:2]))).match_id


async def abort(arena, cup, game):
    match_id = await start(arena, cup, game)
    await arena.order(AbortMatch(), match_id)
    await arena.order(RecordGame(cup, game, match_id))


async def if_lost_on_time(arena, cup, game, moves=0):
    """Start a game. Gives the reason to annul it, were it lost on time after so many moves."""
    match = await arena.state(match_id := await start(arena, cup, game))
    for _ in range(moves):
        square = next(iter(match.board.legal_moves(match.to_move)))
        await arena.send(match.players[match.to_move], match_id, move(*square))
        match = await arena.state(match_id)
    match = evolve(match, ending(match, "timeout", "W" if match.to_move == "B" else "B"))
    return missed_game_reason(await find_tournament(arena.ledger, cup), game, match)


@both_stores
async def test_a_replay_starts_once_both_players_are_there(arena):
    cup = await with_a_replay(arena)
    assert (await advance(arena, cup), await awaited(arena, cup)) == ([], {"alice": 1, "bob": 1})
    await see(arena, "alice")
    assert (await advance(arena, cup), await awaited(arena, cup)) == ([], {"bob": 1})
    await see(arena, "alice", "bob", channel="poll")
    assert await held(arena, cup, now() + SILENT_MS) == [1]
    assert (await advance(arena, cup), await awaited(arena, cup)) == ([1], {})
    assert (await verify(arena.store, arena.database.identity)).faults == []


async def test_an_aborted_game_waits_and_leaves_its_board_to_a_first_play(arena):
    cup = await create(arena, "alice", "bob", concurrency=1)
    await abort(arena, cup, 1)
    assert await advance(arena, cup) == [2]


async def test_a_rerun_waits_in_all_its_games_and_only_for_remote_players(arena):
    await arena.add("program")
    cup = await create(arena, "alice", "bob", "greedy", "program", hosted=["program"])
    await rerun(arena.ledger, "@cli:test", cup, "program")
    assert await awaited(arena, cup) == {"alice": 2, "bob": 2}
    assert len(await held(arena, cup)) == 4


async def test_a_reopened_comparison_does_not_play_on_with_no_one_there(arena):
    state = tournament.begin(
        terms("alice", "bob", format="compare", games=200, openings=(), test=SequentialTest(100, 5))
    )
    game = 0
    while not state.verdict():
        black, white, _ = state.schedule.fixture(game := game + 1)
        won = "B" if black == "alice" else "W"
        result = GameEnded(game, black, white, f"m{game}", won, "completed", {"B": 1, "W": 1})
        state = tournament.evolve(state, result)
    state = tournament.evolve(state, TournamentEnded("completed", "better"))
    state = tournament.without_annulled(state, {"m1"})
    assert state.due().bit_count() > 1
    assert await held_back_games(arena.ledger, state) == state.due()


async def test_a_revoked_player_is_not_waited_for(arena):
    cup = await with_a_replay(arena)
    assert await advance(arena, cup) == []
    await arena.order(RevokeAgent("alice"))
    await advance(arena, cup)
    await arena.order(FinishTournament(cup))
    assert [row.points for row in (await report(arena, cup)).standings] == [1, 1]


@pytest.mark.parametrize("ruling", ["disqualify", "cancel"])
async def test_an_operator_can_end_the_wait(arena, ruling):
    cup = await with_a_replay(arena)
    if ruling == "cancel":
        await rulings.cancel(arena.ledger, "@cli:test", cup)
    else:
        await rulings.disqualify(arena.ledger, "@cli:test", cup, "bob", "Gone for good")
        await advance(arena, cup)
    shown = await report(arena, cup)
    assert shown.status != "running" and not shown.waiting


async def test_qualifying_waits_for_a_remote_bot_to_beat_and_not_for_an_entrant(arena):
    await arena.add("teacher")
    cup = await create(arena, "alice", "bob", qualify=True, qualify_against=("teacher",))
    assert (await advance(arena, cup), await awaited(arena, cup)) == ([], {"teacher": 4})
    await see(arena, "teacher")
    assert await held(arena, cup) == []
    assert await if_lost_on_time(arena, cup, 1) is None
    assert "teacher never moved" in await if_lost_on_time(arena, cup, 2)


async def test_a_bot_to_beat_that_is_an_entrant_cannot_be_put_out_while_others_qualify(arena):
    await arena.add("carol")
    cup = await create(arena, "alice", "bob", "carol", qualify=True, qualify_against=("carol",))
    for game in (1, 2):
        await play_game(arena, cup, game)
    assert await awaited(arena, cup) == {"carol": 4}
    for game in (3, 4):
        await play_game(arena, cup, game)
    assert await awaited(arena, cup) == {}


@pytest.mark.parametrize(("moves", "absent"), [(0, "alice"), (1, "bob"), (2, None)])
async def test_a_replay_lost_on_time_counts_only_if_the_loser_moved(arena, moves, absent):
    reason = await if_lost_on_time(arena, await with_a_replay(arena), 1, moves)
    assert (reason and reason.split()[0]) == absent


async def test_a_first_play_counts_whoever_never_moved(arena):
    cup = await create(arena, "alice", "bob")
    await abort(arena, cup, 1)
    assert await if_lost_on_time(arena, cup, 2) is None


async def test_a_replay_that_is_resigned_at_once_counts(arena):
    cup = await with_a_replay(arena)
    await arena.send("alice", match_id := await start(arena, cup, 1), RESIGN)
    state = await find_tournament(arena.ledger, cup)
    assert missed_game_reason(state, 1, await arena.state(match_id)) is None


async def test_a_player_on_kafka_is_tried_though_it_shows_no_connection(arena):
    cup = await with_a_replay(arena)
    await see(arena, "alice", channel="queue")
    await arena.order(OpenInbox("bob"))
    assert await held(arena, cup, now() + 10 * SILENT_MS) == []


async def test_with_kafka_a_player_that_was_never_seen_is_tried(arena):
    cup, recorder = await with_a_replay(arena), PresenceRecorder(arena.store)
    recorder.see_open_queue()
    recorder.see("bob", "socket")
    await recorder.flush()
    assert await held(arena, cup) == []
    assert await held(arena, cup, now() + SILENT_MS) == [1]


@pytest.mark.slow
async def test_the_pause_between_tries_grows_until_the_player_is_heard_from(arena):
    cup = await with_a_replay(arena, clock=Clock(per_move_ms=1000))
    await see(arena, "alice", "bob", channel="queue")
    pauses = []
    async with arena.running("command", "bot", "projector"):
        for _ in range(2):
            match_id = await start(arena, cup, 1)
            await until(lambda id_=match_id: arena.result(id_))
            state = await find_tournament(arena.ledger, cup)
            await Director(arena.ledger).advance(cup, state, False, [match_id])
            [waiting] = (await report(arena, cup)).waiting
            next_try = instants.from_text(waiting.next_try_at)
            ended = (await arena.ledger.streams.latest(match_id)).ended
            pauses.append((waiting.agent_id, next_try - instants.from_text(ended)))
            assert await held(arena, cup, next_try - 1) == [1]
            assert await held(arena, cup, next_try) == []
    assert pauses == [("alice", 5000), ("alice", 10_000)]
    assert "who made no move at the last try. The next try is at" in (
        fliplog("tournament", "show").out
    )
    await see(arena, "alice", channel="queue")
    assert await held(arena, cup, next_try - 5000) == []


async def test_a_tournament_with_no_such_game_reads_nothing():
    assert await held_back_games(None, tournament.begin(terms("alice", "bob", qualify=True))) == 0
    programs = tournament.begin(terms("alice", "greedy", hosted=["alice"]))
    rerun = tournament.evolve(programs, EntrantReset("alice"))
    assert await held_back_games(None, rerun) == 0


async def test_a_recorder_writes_only_while_someone_is_there(arena):
    await PresenceRecorder(None).flush()
    recorder = PresenceRecorder(arena.store)
    with recorder.connected("alice", "socket"):
        with recorder.connected("alice", "socket"):
            recorder.see("bob", "poll")
        await recorder.flush()
    seen = await arena.store.read(read_presence, ["alice", "bob"])
    assert [list(each.seen_at) for each in seen.values()] == [["socket"], ["poll"]]
    await arena.sql("DELETE FROM presence")
    await recorder.flush()
    assert await arena.sql("SELECT * FROM presence") == []


async def test_the_command_line_says_for_whom_a_replay_waits(arena):
    cup = await create(arena, "alice", "bob")
    first, _ = await play_out(arena, cup)
    await catch_up(arena.store)
    told = fliplog("match", "annul", first, "--reason", "A power cut").err
    assert "plays the game again, and waits until both players are there." in told
    await catch_up(arena.store)
    assert "Waiting for alice (1 game) and bob (1 game) to connect." in (
        fliplog("tournament", "show").out
    )
    assert json.loads(fliplog("tournament", "show", "--json").out)["waiting"] == [
        {"agentId": name, "games": 1, "nextTryAt": None} for name in ("alice", "bob")
    ]
