"""What one player cannot do to the leaderboard, and what an honest one still gets from it."""

import pytest

from fliplog.domain.clock import Clock
from fliplog.domain.commands import CreateMatch, DisqualifyEntrant, RecordGame, StartGame
from fliplog.features.leaderboard.ranking import HeadToHead
from fliplog.projections.follow import catch_up
from tests.support.arena import RESIGN, both_stores, move
from tests.support.command_line import fliplog
from tests.support.outcomes import rank
from tests.support.over_http import gateway
from tests.support.tournaments import create

A_MONTH = Clock(per_move_ms=30 * 24 * 60 * 60 * 1000)
BOTS = "random", "greedy", "positional"


async def play_two_moves(arena, match_id):
    for _ in range(2):
        match = await arena.state(match_id)
        mover = match.players[match.to_move]
        arena.tokens[mover] = await arena.database.token(mover)
        await arena.send(mover, match_id, move(*match.board.legal_moves(match.to_move)[0]))
    return match_id


async def win(arena, winner, loser, **terms):
    match_id = await play_two_moves(arena, await arena.match(winner, loser, **terms))
    await arena.send(loser, match_id, RESIGN)


async def rows(arena, **query):
    await catch_up(arena.store)
    async with gateway(arena) as http:
        board = (await http.get("/v1/leaderboard", **query)).json()
    return {row["agentId"]: row for row in board["agents"]}


async def records(arena):
    return {name: (row["wins"], row["losses"]) for name, row in (await rows(arena)).items()}


def even(*pairs, games=10):
    return [(one, other, winner, games) for one, other in pairs for winner in "BW"]


def ranks(*outcomes, in_tournaments=()):
    board = rank(outcomes, in_tournaments).board
    return {row.agent_id: (row.rank, row.rating) for row in board.agents if row.rank}


async def test_a_win_on_another_board_counts_only_where_that_board_is_asked_for(arena):
    await win(arena, "alice", "master", size=4)
    await win(arena, "bob", "greedy")
    assert set(await rows(arena)) == {"bob", "greedy"}
    assert set(await rows(arena, size=4)) == {"alice", "master"}
    assert len(await rows(arena, size="all")) == 4
    async with gateway(arena) as http:
        assert "alice" in (await http.get("/leaderboard", size=4)).text
        assert "Rating on 4×4" in (await http.get("/agents/alice", size=4)).text
        assert "alice" not in (await http.get("/leaderboard")).text
        assert "Rating on" not in (await http.get("/agents/alice")).text
        assert (await http.get("/v1/leaderboard", size=5)).status_code == 422
    assert fliplog("leaderboard", "--json").json()["games"] == 1
    assert fliplog("leaderboard", "--json", "--size", "all").json()["games"] == 2


@both_stores
@pytest.mark.parametrize("clock", [A_MONTH, Clock(initial_ms=A_MONTH.per_move_ms)])
async def test_a_players_wins_wait_for_the_games_that_it_has_parked(arena, clock):
    await win(arena, "alice", "greedy", clock=clock)
    await win(arena, "bob", "alice")
    assert (await records(arena))["alice"] == (1, 1)
    slow = await arena.ledger.submit("alice", CreateMatch("alice", "greedy", clock=clock))
    await play_two_moves(arena, slow.match_id)
    await win(arena, "alice", "bob")
    assert await records(arena) == {"alice": (0, 1), "bob": (1, 0)}
    async with gateway(arena) as http:
        assert "alice (2)" in (await http.get("/leaderboard")).text
        assert "2 of its wins will be rated" in (await http.get("/agents/alice")).text
    await arena.send("alice", slow.match_id, RESIGN)
    assert (await records(arena))["alice"] == (2, 2)


async def test_a_game_in_play_holds_back_nothing_unless_the_mover_drags_it_out(arena):
    await win(arena, "alice", "bob")
    await play_two_moves(arena, await arena.match("bob", "alice", clock=A_MONTH))
    await play_two_moves(arena, await arena.match("alice", "bob", clock=A_MONTH, unrated=True))
    usual = await play_two_moves(arena, await arena.match())
    assert (await records(arena))["alice"] == (1, 0)
    an_hour_older = "created_at = created_at - 3600000"
    await arena.sql(f"UPDATE matches SET {an_hour_older} WHERE match_id = '{usual}'")
    assert await records(arena) == {}


async def test_twenty_resignations_give_no_rank_and_play_against_the_bots_does(arena):
    await arena.add("carol")
    for _ in range(20):
        await win(arena, "alice", "bob")
    for bot in BOTS:
        await win(arena, "carol", bot)
        await win(arena, bot, "carol")
    await win(arena, "bob", "greedy")
    found = await rows(arena)
    assert [row["rank"] for row in found.values()] == [1, 2, 3, 4, None, None]
    assert list(found)[4:] == ["alice", "bob"]
    async with gateway(arena) as http:
        assert "None yet" in (await http.get("/agents/alice")).text


def test_accounts_that_lose_on_purpose_move_no_ranked_rating():
    honest = even(*(("ann", bot) for bot in BOTS))
    thrown = [("ann", f"puppet{n}", "B", 50) for n in range(5)]
    thrown += [(f"puppet{n}", "greedy", "B", 50) for n in range(5)]
    thrown += even(("puppet0", "puppet1"), ("puppet1", "puppet2"), ("puppet2", "puppet0"))
    assert ranks(*honest, *thrown) == ranks(*honest)
    assert len(ranks(*honest)) == 4
    ranking = rank([*honest, *thrown])
    first, *_, last = ranking.board.agents
    met = ranking.matchup(first, last, HeadToHead(0, 0, 0))
    assert met.low < met.lead < met.high


def test_ranked_agents_establish_others_and_only_one_group_has_ranks():
    regulars = even(*((name, bot) for name in "abc" for bot in BOTS))
    assert "new" in ranks(*regulars, *even(*(("new", name) for name in "abc")))
    assert "new" not in ranks(*regulars, *even(*(("new", name) for name in "ab")))
    a_class = even(*((one, other) for one in "wxyz" for other in "wxyz" if one < other), games=1)
    assert ranks(*a_class) == {}
    assert set(ranks(in_tournaments=a_class)) == set("wxyz")
    assert set(ranks(("w", "greedy", "B", 1), in_tournaments=a_class)) == {*"wxyz", "greedy"}
    assert set(ranks(*regulars, in_tournaments=a_class)) == {*"abc", *BOTS}


@both_stores
async def test_a_disqualified_entrants_games_count_only_outside_that_tournament(arena):
    await win(arena, "bob", "alice")
    tournament_id = await create(arena, "alice", "bob", size=8, openings=())
    for game, players in enumerate((("alice", "bob"), ("bob", "alice")), 1):
        match_id = (await arena.order(StartGame(tournament_id, game, *players))).match_id
        await arena.send("bob", await play_two_moves(arena, match_id), RESIGN)
        await arena.order(RecordGame(tournament_id, game, match_id))
    assert (await records(arena))["alice"] == (2, 1)
    await arena.order(DisqualifyEntrant(tournament_id, "ALICE", "Not her own work"))
    assert await records(arena) == {"alice": (0, 1), "bob": (1, 0)}


@both_stores
async def test_a_game_that_is_played_again_move_for_move_moves_no_rating(arena):
    seen = []
    for _ in range(2):
        match_id = await arena.match(size=4)
        while not (match := await arena.state(match_id)).result:
            square = match.board.legal_moves(match.to_move)[0]
            await arena.send(match.players[match.to_move], match_id, move(*square))
        seen.append((await rows(arena, size=4))["alice"])
    once, twice = seen
    assert (twice["games"], twice["rating"], twice["low"]) == (2, once["rating"], once["low"])
