"""Runs that repeat: seeded tournaments and matches. The golden moves hold on any machine."""

import json
import zlib

import pytest

from fliplog.audit.verify import verify
from fliplog.domain.commands import FinishTournament, RecordGame, SetPrograms, StartGame
from fliplog.domain.tournament.create import TournamentOptions
from fliplog.engine.bots import choose_move
from fliplog.engine.openings import choose_openings
from fliplog.features.matches.replay import placements, replay
from fliplog.features.tournaments.creating import create_tournament, draft_tournament
from fliplog.ledger.uptime import read_uptime
from fliplog.projections.follow import LogFollower, catch_up
from fliplog.projector.publisher import Publisher
from fliplog.queue.memory import MemoryQueue
from fliplog.rules import Board, transcript
from fliplog.runtime.clock import now
from fliplog.store.queries import projections
from tests.audit.proving import prover_of
from tests.support.arena import RESIGN, SECRET, both_stores, move, until
from tests.support.command_line import fliplog
from tests.support.over_http import gateway, problem
from tests.support.tournaments import PATIENT, create, events, finished, read_leaderboard

BOTS = ("random", "greedy", "positional")
GOLDEN_GAMES = {
    "random": "e4c5b5e3e2f4b3b2e5d6b6a3a2e1f3b4c2f2f5d2f6d1c1d5f1e6a4b1a1a5a6c6",
    "greedy": "e4c5b5e3e2f3c2c1b4e5e6f5b2a4b6e1f1c6b3a3b1a6d1f6f4d5d6a2d2f2a5a1",
    "positional": "e4c5b4a3a4e3c6f4a2b5c2b3f3d6e6c1d1e1a6f2d5e5f5f6e2b2b1a1d2a5b6",
}
GOLDEN_8 = ["f5d6c5f4d7f6f3f2", "d3c5f6f3b5c2f4c6"]
GOLDEN_6 = ["d5e5f5f6", "b3b2c2d2"]
GOLDEN_BARE = ["b1a1a2c1d1d3d2b4c4d4a3a4", "c4d4d3b4a4d2d1a3a2b1c1a1"]


def self_play(bot, seed, think_ms=1000):
    board, mark, squares = Board.start(6), "B", []
    while mark:
        squares.append(choose_move(bot, board, mark, think_ms, seed, repeatable=True))
        board = board.play(mark, squares[-1])
        mark = board.next_to_move(mark)
    return transcript(squares)


async def games_of(arena, command_id, **options):
    """Play a tournament of the three bots, and give its seed and each game's moves in order."""
    wanted = TournamentOptions(BOTS, games=4, size=4, clock=PATIENT, **options)
    draft = draft_tournament(wanted, "@cli:test", command_id)
    await create_tournament(arena.ledger, draft)
    shown = await finished(arena, draft.tournament_id)
    ended = sorted(await events(arena, draft.tournament_id, "GameEnded"), key=lambda e: e["game"])
    played = [placements(await replay(arena.store, each["matchId"])) for each in ended]
    return shown.seed, [transcript(square for _, _, square in game) for game in played]


async def faults(arena):
    return (await verify(arena.store, arena.database.identity)).faults


@pytest.mark.parametrize("bot", BOTS)
def test_a_seeded_bot_plays_the_same_game_however_little_time_it_has(bot):
    assert self_play(bot, 7) == self_play(bot, 7, think_ms=0) == GOLDEN_GAMES[bot]
    assert len({self_play(bot, seed) for seed in range(5)}) > 1


def test_a_seed_draws_the_same_openings_and_more_games_only_add_to_them():
    assert choose_openings(8, 2, 7) == choose_openings(8, 50, 7)[:2] == GOLDEN_8
    assert choose_openings(6, 2, 7) == GOLDEN_6
    assert choose_openings(8, 2, 7) != choose_openings(8, 2, 8)


@pytest.mark.slow
async def test_two_runs_of_a_seeded_tournament_give_identical_games(arena):
    async with arena.running():
        seed, first = await games_of(arena, "first", concurrency=1)
        assert await games_of(arena, "again", seed=seed, concurrency=12) == (seed, first)
        _, bare = await games_of(arena, "bare", seed=0, openings=())
    assert bare[:2] == GOLDEN_BARE
    # The second lap has the first's pairings and colours, and no opening to tell them apart.
    assert bare[:6] != bare[6:]
    assert await faults(arena) == []


@both_stores
async def test_only_a_house_bot_is_sent_the_seed_and_again_with_a_repeated_offer(arena):
    progress, queue = await arena.store.read(projections.progress), MemoryQueue(1)
    expected = {
        await arena.match("random", "alice", seed=0): 0,
        await arena.match("alice", "random", seed=5): "absent",
        await arena.match("random", "alice"): "absent",
    }
    cursors = dict.fromkeys(progress, 0)
    publisher = Publisher(arena.store, queue, SECRET, arena.database.identity, cursors)
    uptime = await arena.store.read(read_uptime, now())
    async with queue.subscribe("turns", None) as turns:

        async def seeds():
            sent = [json.loads(message.value) for message in await turns.take(100, 0)]
            assert all(len(turn["view"]) == 14 for turn in sent)
            return {turn["matchId"]: turn.get("seed", "absent") for turn in sent}

        await publisher.announce(await LogFollower(arena.store, cursors).step(cursors), uptime)
        assert await seeds() == expected
        await publisher.offer_again(uptime)
        assert await seeds() == expected


async def test_a_tournaments_limit_on_illegal_moves_forfeits_and_is_proven_with_the_seed(arena):
    tournament_id = await create(arena, "alice", "bob", max_illegal_moves=2, seed=3, openings=())
    for game, (black, white) in enumerate((("alice", "bob"), ("bob", "alice")), 1):
        match_id = (await arena.order(StartGame(tournament_id, game, black, white))).match_id
        assert (await arena.send(black, match_id, move(0, 0))).result is None
        result = (await arena.send(black, match_id, move(0, 0))).result
        assert (result.winner, result.reason) == (white, "forfeit")
        await arena.order(RecordGame(tournament_id, game, match_id))
    await arena.order(FinishTournament(tournament_id))
    assert await faults(arena) == []

    def reseeded(events):
        events[0]["data"]["seed"] += 1
        return events

    prover = await prover_of(arena)
    proof = await prover.proof(f"tournament:{tournament_id}")
    assert prover.check(proof).ok
    forged = prover.forge(proof, {match_id: reseeded})
    assert "does not begin as its game must" in prover.refusal(forged)


async def test_a_tournament_over_http_keeps_a_given_seed_and_a_retry_draws_no_other_openings(arena):
    await arena.add("op", "operator")
    body = {"entrants": ["alice", "bob"]}
    async with gateway(arena) as http:
        first, again = [await http.post("/v1/tournaments", "op", body, "key") for _ in range(2)]
        assert (again.status_code, again.json()) == (201, first.json())
        assert (await http.get(first.headers["location"])).json()["seed"] is None
        made = await http.post("/v1/tournaments", "op", body | {"seed": 0, "maxIllegalMoves": 3})
        shown = (await http.get(made.headers["location"])).json()
        assert (shown["seed"], shown["maxIllegalMoves"]) == (0, 3)
        assert "seed 0" in (await http.get(f"/tournaments/{shown['tournamentId']}")).text
        for bad in ({"seed": -1}, {"seed": 2**53}, {"seed": "x"}, {"maxIllegalMoves": 0}):
            refused = await http.post("/v1/tournaments", "op", body | bad)
            assert problem(refused) == (422, "malformed")


@pytest.mark.parametrize(
    ("sender", "terms", "origin", "seed"),
    [
        ("alice", {"seed": 0}, "practice", 0),
        ("alice", {"unrated": True}, "practice", None),
        ("alice", {"seed": None, "unrated": False}, "challenge", None),
        ("op", {"seed": 9}, "operator", 9),
        ("op", {"seed": 9, "unrated": True}, "practice", 9),
    ],
)
async def test_a_players_seeded_match_is_unrated(arena, sender, terms, origin, seed):
    await arena.add("op", "operator")
    async with gateway(arena) as http:
        made = await http.post("/v1/matches", sender, {"black": "alice", "white": "greedy"} | terms)
        assert made.status_code == 201
        shown = (await http.get(made.headers["location"])).json()
        page = (await http.get(f"/matches/{shown['matchId']}")).text
    assert (shown["origin"], shown["seed"]) == (origin, seed)
    assert ("· unrated" in page) == (origin == "practice")
    await arena.send("alice", shown["matchId"], RESIGN)
    await catch_up(arena.store)
    assert await faults(arena) == []
    await arena.sql("UPDATE matches SET both_moved = true")
    assert (await read_leaderboard(arena.store)).games == (origin != "practice")


@pytest.mark.slow
def test_a_tournament_prints_the_seed_that_repeats_it():
    command = "tournament", "run", "random", "greedy", "--size", 6, "--per-move-ms", 60_000
    first = fliplog(*command, "--json")
    seed = first.json()["seed"]
    assert f"Seed {seed}." in first.err
    again = fliplog(*command, "--json", "--seed", seed, "--max-illegal-moves", 3).json()
    assert (again["standings"], again["maxIllegalMoves"]) == (first.json()["standings"], 3)
    assert f"Seed: {seed}" in fliplog("tournament", "show").out


async def test_an_unseeded_bots_moves_do_not_follow_from_what_a_player_knows(arena):
    async with gateway(arena, "projector", "bot"):
        match_id = await arena.match("random", "greedy", size=10)
        await until(lambda: arena.result(match_id))
    played = list(enumerate(placements(await replay(arena.store, match_id))))
    foreseen = [
        square == choose_move("random", board, mark, seed=zlib.crc32(f"{match_id}:{n}".encode()))
        for n, (board, mark, square) in played
        if mark == "B"
    ]
    assert not all(foreseen)


async def drawn(arena, *entrants, hosted=(), **options):
    wanted = TournamentOptions(entrants, concurrency=9, **options)
    draft = draft_tournament(wanted, "@cli:test", "key", hosted)
    await create_tournament(arena.ledger, draft)
    return draft.tournament_id


async def seed_of_game(arena, tournament_id, game, *players):
    match_id = (await arena.order(StartGame(tournament_id, game, *players))).match_id
    return (await arena.state(match_id)).seed


async def test_no_seed_is_drawn_into_the_log_where_a_player_could_read_it(arena):
    tournament_id = await drawn(arena, "alice", "random")
    [terms] = await events(arena, tournament_id, "TournamentCreated")
    assert "seed" not in terms and terms["openings"]
    assert await seed_of_game(arena, tournament_id, 1, "alice", "random") is None
    assert await faults(arena) == []


@pytest.mark.parametrize("given", [None, 7])
async def test_a_drawn_seed_is_not_used_against_a_program_that_was_written_later(arena, given):
    tournament_id = await drawn(arena, "alice", "random", hosted=["alice"], seed=given)
    await arena.order(SetPrograms(tournament_id, {"alice": "a" * 64}))
    assert await seed_of_game(arena, tournament_id, 1, "alice", "random") is not None
    await arena.order(SetPrograms(tournament_id, {"alice": "b" * 64}))
    seed = await seed_of_game(arena, tournament_id, 2, "random", "alice")
    assert (seed is None) == (given is None)
    assert await faults(arena) == []
