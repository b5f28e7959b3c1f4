"""A tournament's game that was won before both had moved is no plain win for its winner."""

import csv
import io
import re

from fliplog.domain.commands import RecordGame, StartGame
from fliplog.projections.follow import catch_up
from tests.support.arena import RESIGN, both_stores, move
from tests.support.command_line import fliplog
from tests.support.over_http import gateway
from tests.support.tournaments import create, play_game


async def fail_in_turn(arena, tournament_id, game, black, white, moves=0):
    """Play a game in which whoever is to move resigns, after so many moves past the opening."""
    match_id = (await arena.order(StartGame(tournament_id, game, black, white))).match_id
    for left in range(moves, -1, -1):
        match = await arena.state(match_id)
        action = move(*match.board.legal_moves(match.to_move)[0]) if left else RESIGN
        await arena.send(match.players[match.to_move], match_id, action)
    await arena.order(RecordGame(tournament_id, game, match_id))


@both_stores
async def test_an_entrant_that_never_moved_shows_no_win(arena):
    tournament_id = await create(arena, "alice", "bob", size=8)
    await fail_in_turn(arena, tournament_id, 1, "alice", "bob")
    await fail_in_turn(arena, tournament_id, 2, "bob", "alice")
    await catch_up(arena.store)
    async with gateway(arena) as http:
        found = (await http.get("/v1/agents/alice/stats")).json()
        listed = (await http.get("/v1/matches?agent=alice")).json()["matches"]
        page = (await http.get("/agents/alice")).text
    assert (found["matches"], found["walkovers"]) == (2, 1)
    assert found["asBlack"] == {"wins": 0, "draws": 0, "losses": 1}
    assert found["asWhite"] == {"wins": 0, "draws": 0, "losses": 0}
    assert [each["walkover"] for each in listed] == [True, True]
    assert re.findall(r"won, drawn, lost</dt><dd>(.*?)<", page) == ["0–0–1", "0–0–0"]
    assert (page.count(">walkover<"), "side won" in page) == (2, False)
    assert "Walkovers, not counted as won</dt><dd>1<" in page

    heading, row, *_ = fliplog("agent", "stats", "alice").out.splitlines()
    assert "WALKOVERS" in heading and row.split() == ["alice", "2", "0-0-1", "0-0-0", "1"]
    heading, row = csv.reader(io.StringIO(fliplog("agent", "stats", "alice", "--csv").out))
    assert (heading[-1], row[-1]) == ("walkovers", "1")


async def test_a_win_needs_a_move_by_each_but_only_in_a_tournament(arena):
    tournament_id = await create(arena, "alice", "bob", size=8)
    await fail_in_turn(arena, tournament_id, 1, "alice", "bob", moves=1)
    await play_game(arena, tournament_id, 2, loser="bob")
    await arena.send("bob", await arena.match("bob", "alice"), RESIGN)
    [found] = fliplog("agent", "stats", "alice", "--json").json()
    assert (found["walkovers"], found["asBlack"]["wins"], found["asWhite"]["wins"]) == (1, 0, 2)
