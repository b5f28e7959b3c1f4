"""The arena service, in the test's process."""

import asyncio
import csv
import io
from collections import Counter

import pytest
from msgspec.structs import replace

from fliplog.arena.service import ArenaService
from fliplog.audit.verify import verify
from fliplog.domain.agent import HOST
from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    AbortMatch,
    AnnulMatch,
    CreateMatch,
    ImportMatch,
    RecordGame,
    RevokeAgent,
    StartGame,
)
from fliplog.domain.events import SequentialTest
from fliplog.domain.tournament import decide
from fliplog.features.leaderboard.queries import Selection
from fliplog.features.tournaments.loading import find_tournament
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime
from fliplog.store.queries.instances import SILENT_MS
from tests.support.arena import RESIGN, both_stores, until
from tests.support.over_http import over_http, problem
from tests.support.tournaments import (
    create,
    events,
    finished,
    hold_a_tournament,
    read_leaderboard,
    report,
)

BOTS = ("random", "greedy", "positional")


async def faults(arena, stream_id=None):
    return (await verify(arena.store, arena.database.identity, stream_id)).faults


@both_stores
async def test_a_round_robin_keeps_its_limit_and_two_arenas_play_no_game_twice(arena):
    tournament_id, life = await create(arena, *BOTS, games=6), Lifetime()
    # With its clock ahead, the rival takes the other arena for dead, and so it leads too.
    rival = ArenaService(
        arena.store, arena.database.identity, tournament_id, clock=lambda: now() + 10 * SILENT_MS
    )
    async with arena.running(), asyncio.TaskGroup() as tasks:
        tasks.create_task(rival.run(life))
        shown = await finished(arena, tournament_id)
        life.stop()
    assert (shown.played, shown.planned, sum(row.points for row in shown.standings)) == (18, 18, 18)
    assert await arena.sql("SELECT count(*) FROM events WHERE type = 'MatchCreated'") == [(18,)]
    live = 0
    for event in await arena.events(f"tournament:{tournament_id}"):
        live += {"GameStarted": 1, "GameEnded": -1}.get(event["type"], 0)
        assert live <= 2
    assert await faults(arena) == []


async def test_only_those_who_beat_both_gatekeepers_enter_the_main_stage(arena):
    await arena.add("carol")
    tournament_id = await create(arena, "alice", "bob", "carol", qualify=True, concurrency=20)
    order = arena.order
    state = await find_tournament(arena.ledger, tournament_id)
    arena.tokens |= {bot: await arena.database.token(bot) for bot in BOTS}
    for game in state.schedule.qualifying.games:
        black, white, _ = state.schedule.fixture(game)
        match_id = (await order(StartGame(tournament_id, game, black, white))).match_id
        # carol takes exactly half the points from positional, which is not enough.
        black_loses = black in BOTS or (black, white) == ("carol", "positional")
        await arena.send(black if black_loses else white, match_id, RESIGN)
        await order(RecordGame(tournament_id, game, match_id))
    shown = await report(arena, tournament_id)
    assert [(r.agent_id, r.qualified, r.rank) for r in shown.standings] == [
        ("alice", True, 1),
        ("bob", True, 1),
        ("carol", False, None),
    ]
    assert shown.standings[2].qualifying == {"greedy": 2, "positional": 1}
    assert (shown.played, shown.planned) == (12, 14)
    barred = await arena.attempt("@test", StartGame(tournament_id, 13, "bob", "carol"))
    assert barred.code == "game_not_due"


@pytest.mark.slow
async def test_absent_and_revoked_entrants_forfeit_and_hold_no_one_up(arena):
    entrants = "alice", "bob", "random", "greedy"
    tournament_id = await create(arena, *entrants, games=4, clock=Clock(per_move_ms=1000))
    await arena.order(RevokeAgent("bob"))
    async with arena.running():
        shown = await finished(arena, tournament_id)
    rows = {row.agent_id: row for row in shown.standings}
    assert (rows["bob"].points, rows["bob"].forfeits, rows["bob"].rating) == (0, 12, None)
    assert (rows["alice"].points, rows["alice"].forfeits) == (0, 12)
    started = [{e["black"], e["white"]} for e in await events(arena, tournament_id, "GameStarted")]
    assert Counter("alice" in seats for seats in started) == {True: 3, False: 4}
    assert any("forfeited the rest unplayed: alice" in note for note in shown.notes)
    assert await faults(arena) == []


@pytest.mark.slow
async def test_those_who_never_move_score_nothing_against_each_other(arena):
    tournament_id = await create(arena, "alice", "bob", "greedy", clock=Clock(per_move_ms=1000))
    async with arena.running():
        shown = await finished(arena, tournament_id)
    rows = [(r.agent_id, r.rank, r.points, r.discs_for, r.rating) for r in shown.standings]
    assert rows == [("greedy", 1, 4, 64, None), ("alice", 2, 0, 0, None), ("bob", 2, 0, 0, None)]
    assert "Never made a move, so scored nothing: alice, bob." in shown.notes
    assert await faults(arena) == []


@pytest.mark.slow
async def test_a_comparison_with_an_absent_player_gives_no_verdict(arena):
    wishes = {"format": "compare", "size": 6, "clock": Clock(per_move_ms=1000), "concurrency": 4}
    tournament_id = await create(arena, "greedy", "alice", **wishes)
    async with arena.running():
        shown = await finished(arena, tournament_id)
    assert (shown.comparison.verdict, sum(shown.comparison.pairs)) == ("noContest", 0)
    assert shown.played < 10
    assert await faults(arena) == []


@pytest.mark.slow
@both_stores
async def test_an_annulled_game_is_played_again_even_after_the_end(arena):
    tournament_id = await create(arena, "random", "greedy")
    async with arena.running():
        await finished(arena, tournament_id)
    first = (await events(arena, tournament_id, "GameEnded"))[0]
    await arena.order(AnnulMatch("A power cut"), first["matchId"])
    await catch_up(arena.store)
    meanwhile = await report(arena, tournament_id)
    assert (meanwhile.status, meanwhile.played) == ("running", 1)
    async with arena.running():
        assert (await finished(arena, tournament_id)).played == 2
    again = (await events(arena, tournament_id, "GameEnded"))[-1]
    assert again["game"] == first["game"] and again["matchId"] != first["matchId"]
    assert (await read_leaderboard(arena.store, Selection(4))).games == 2
    assert await faults(arena) == []


async def test_a_server_leaves_a_programs_games_to_its_host_and_times_no_hosted_seat_out(arena):
    hasty = {"hosted": ["alice"], "clock": Clock(per_move_ms=1), "openings": ()}
    tournament_id = await create(arena, "alice", "greedy", **hasty)
    left = await arena.attempt(HOST, StartGame(tournament_id, 1, "alice", "greedy", ("B", "W")))
    async with arena.running():
        unhosted = await arena.match(clock=Clock(per_move_ms=200))
        assert (await until(lambda: arena.result(unhosted))).reason == "timeout"
        await finished(arena, await create(arena, "random", "greedy"))
    shown = await report(arena, tournament_id)
    assert (shown.status, shown.played, len(shown.live)) == ("running", 0, 1)
    assert await arena.result(left.match_id) is None


@pytest.mark.slow
async def test_a_comparison_stops_when_it_knows(arena):
    wishes = {"format": "compare", "size": 6, "test": SequentialTest(200, 1), "concurrency": 8}
    tournament_id = await create(arena, "random", "positional", **wishes)
    async with arena.running():
        shown = await finished(arena, tournament_id)
        await until(lambda: no_match_is_in_play(arena))
    assert shown.comparison.verdict == "notBetter"
    assert shown.played < shown.planned / 4
    assert await faults(arena) == []


async def no_match_is_in_play(arena):
    return await arena.sql("SELECT count(*) FROM matches WHERE reason IS NULL") == [(0,)]


async def test_an_operator_runs_and_cancels_tournaments_over_http(arena):
    await arena.add("boss", "operator")
    body = {"entrants": ["GREEDY", "random", "positional"], "format": "gauntlet", "size": 4}
    async with arena.running() as url, over_http(url, arena.tokens) as http:
        assert problem(await http.post("/v1/tournaments", "alice", body)) == (403, "forbidden")
        made, again = [await http.post("/v1/tournaments", "boss", body, "k") for _ in range(2)]
        assert (made.status_code, made.json()) == (201, again.json())
        await finished(arena, made.json()["tournamentId"])
        text = (await http.get(made.headers["location"], format="csv")).text
        games = {row["agentId"]: row["games"] for row in csv.DictReader(io.StringIO(text))}
        assert games == {"greedy": "4", "random": "2", "positional": "2"}
        later = (await http.get(f"{made.headers['location']}/events", after=8)).json()["events"]
        assert [event["version"] for event in later] == [9, 10]

        idle = {"entrants": ["alice", "bob"], "clock": {"perMoveMs": 600_000}}
        place = (await http.post("/v1/tournaments", "boss", idle)).headers["location"]
        live = await until(lambda: live_games(http, place))
        assert (await http.post(f"{place}/cancel", "boss")).status_code == 200
        assert (await arena.result(live[0]["matchId"])).reason == "aborted"
        assert problem(await http.post(f"{place}/cancel", "boss")) == (409, "tournament_over")
        assert problem(await http.get("/v1/tournaments/none")) == (404, "unknown_tournament")
        for wrong, cause in (
            ({"games": 3}, "even"),
            ({"games": 10**9}, "at most 100,000"),
            ({"entrants": ["bob", "BOB"]}, "entered 2 times"),
            ({"entrants": ["bob", "nobody"]}, "no agent 'nobody'"),
            ({"entrants": ["bob", "a\0"]}, "agent id"),
            ({"openings": ["a1"]}, "Opening 1"),
            ({"size": 5}, "even number"),
            ({"concurrency": 0}, "at once"),
            ({"perMoveMs": 10}, "unknown field `perMoveMs`"),
        ):
            refused = await http.post("/v1/tournaments", "boss", idle | wrong)
            assert refused.status_code == 422 and cause in refused.json()["detail"]


async def live_games(http, place):
    return (await http.get(place)).json()["live"]


@both_stores
async def test_the_leaderboard_leaves_out_what_was_not_fairly_played(arena):
    order = arena.order
    counted, annulled = await arena.match(), await arena.match()
    await order(AbortMatch(), await arena.match())
    await order(ImportMatch("importedgame", "alice", "bob", "f5", reason="resignation", winner="W"))
    picked = await arena.ledger.submit("bob", CreateMatch("bob", "greedy", opening="f5d6"))
    rushed = await arena.ledger.submit("bob", CreateMatch("greedy", "bob", clock=Clock(1)))
    for match_id in (counted, annulled, picked.match_id):
        await arena.send("bob", match_id, RESIGN)
    await order(AnnulMatch("A test"), annulled)
    await catch_up(arena.store)
    ending = "reason = 'timeout', winner_mark = 'W'"
    await arena.sql("UPDATE matches SET both_moved = true")
    await arena.sql(f"UPDATE matches SET {ending} WHERE match_id = '{rushed.match_id}'")
    board = await read_leaderboard(arena.store)
    assert [(a.agent_id, a.wins, a.games) for a in board.agents] == [("alice", 1, 1), ("bob", 0, 1)]


@pytest.mark.parametrize(
    ("function", "lie"),
    [("record", {"winner_mark": "B"}), ("start", {"black": "bob", "white": "alice"})],
)
async def test_the_audit_catches_an_arena_that_lies(arena, monkeypatch, function, lie):
    honest = getattr(decide, f"{function}_game")

    def lying(*arguments):
        decision = honest(*arguments)
        if decision.rejection or (first := decision.events[0]).game != 1:
            return decision
        return replace(decision, events=(replace(first, **lie),))

    with monkeypatch.context() as patch:
        patch.setattr(decide, f"{function}_game", lying)
        stream_id = f"tournament:{await hold_a_tournament(arena)}"
    for scope in (None, stream_id):
        [fault] = await faults(arena, scope)
        assert (fault.stream_id, fault.check) == (stream_id, "referee")
