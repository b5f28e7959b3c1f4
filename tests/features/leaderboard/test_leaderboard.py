"""The leaderboard: which games count, periods, and comparing two agents by every way in."""

import csv
import io
import re
from html import unescape

from sqlalchemy import text

from fliplog.domain import instants
from fliplog.domain.commands import ImportMatch
from fliplog.projections.follow import catch_up
from tests.support.arena import RESIGN, both_stores, move
from tests.support.command_line import fliplog
from tests.support.migrations import migrate, move_versions_last
from tests.support.over_http import gateway
from tests.support.tournaments import read_leaderboard

FIRST_MOVES = (4, 5), (5, 3), (2, 2), (2, 3)
"""f5 d6 c3 d3."""


async def game(arena, winner="alice", loser="bob", moves=2, imposed=0, day=None):
    """A match with the winner as Black, which the loser resigns after `moves` chosen moves."""
    match_id = await arena.match(winner, loser, opening="f5d6c3d3"[: 2 * imposed])
    for n in range(imposed, imposed + moves):
        receipt = await arena.send((winner, loser)[n % 2], match_id, move(*FIRST_MOVES[n]))
        assert receipt.code is None
    await arena.send(loser, match_id, RESIGN)
    await catch_up(arena.store)
    if day:
        created = f"created_at = {instants.from_text(day)}"
        await arena.sql(f"UPDATE matches SET {created} WHERE match_id = '{match_id}'")
    return match_id


@both_stores
async def test_a_game_counts_only_if_both_moved_also_in_an_upgraded_database(arena):
    counted = 0
    for imposed, moves in ((0, 0), (0, 1), (2, 0), (2, 1), (1, 1), (0, 2), (1, 2), (2, 2)):
        await game(arena, moves=moves, imposed=imposed)
        counted += moves == 2
        assert (await read_leaderboard(arena.store)).games == counted, (imposed, moves)
    await arena.order(ImportMatch("imported", '"mark":"W"', "b", "f5d6"))
    behind = await arena.match()
    await arena.send("alice", behind, move(*FIRST_MOVES[0]))
    await catch_up(arena.store)
    await arena.send("bob", behind, move(*FIRST_MOVES[1]))

    rows = "SELECT * FROM matches ORDER BY match_id"
    projected = await arena.sql(rows)
    await arena.store.write(lambda c: c.execute(text("ALTER TABLE matches DROP both_moved")))
    await arena.store.write(migrate, "0008")
    await arena.store.write(move_versions_last)
    assert await arena.sql(rows) == projected


@both_stores
async def test_a_period_has_whole_days_and_is_the_same_by_every_way_in(arena):
    await game(arena, day="2025-03-01T00:00:00Z")
    await game(arena, day="2025-03-31T23:59:59.999Z")
    await game(arena, "bob", "alice", day="2025-04-01T00:00:00Z")
    march = {"since": "2025-03-01", "until": "2025-03-31"}
    async with gateway(arena) as http:
        for terms, games in (
            ({}, 3),
            (march, 2),
            ({"since": "2025-03-01T00:00:01Z"}, 2),
            ({"until": "1970-01-01T00:00:00Z"}, 0),
            (march | {"size": 6}, 0),
        ):
            assert (await http.get("/v1/leaderboard", **terms)).json()["games"] == games
            assert f"Fitted to {games} games" in (await http.get("/leaderboard", **terms)).text
        board = (await http.get("/v1/leaderboard", **march)).json()
        sheet = await http.get("/v1/leaderboard", format="csv", **march)
        met = (await http.get("/v1/leaderboard/compare", a="bob", b="alice", **march)).json()
    assert "leaderboard-since-2025-03-01-until-2025-03-31.csv" in str(sheet.headers)
    chances = [row["betterThanNext"] for row in csv.DictReader(io.StringIO(sheet.text))]
    assert chances == [str(board["agents"][0]["betterThanNext"]), ""]
    assert met["record"] == {"wins": 0, "draws": 0, "losses": 2}
    options = (f"--{name}={day}" for name, day in march.items())
    assert fliplog("leaderboard", "--json", *options).json() == board


async def test_any_two_can_be_compared_and_a_mistake_is_named(arena):
    for name in ("cat", "dan", "eve"):
        await arena.add(name)
    for pair in [("alice", "bob")] * 3 + [("bob", "alice"), ("bob", "cat"), ("dan", "eve")]:
        await game(arena, *pair)
    async with gateway(arena) as http:

        async def compared(a, b):
            page = unescape((await http.get("/leaderboard/compare", a=a, b=b, size="")).text)
            return (await http.get("/v1/leaderboard/compare", a=a, b=b)).json(), page

        direct, page = await compared("ALICE", "bob")
        assert direct["chance"] == direct["a"]["betterThanNext"]
        assert direct["low"] < 0 < direct["lead"] < direct["high"]
        assert direct["record"] == {"wins": 3, "draws": 0, "losses": 1}
        answer = f"The chance that alice is better than bob is {direct['chance']:.0%}."
        assert answer in page
        indirect, page = await compared("cat", "alice")
        assert indirect["chance"] < 0.5 and "no rated game with each other" in page
        apart, page = await compared("alice", "dan")
        assert apart["chance"] is apart["lead"] is None and "cannot be compared" in page

        for terms, cause in (
            ({"b": "<i>\u202e"}, "no agent '<i>"),
            ({"b": "w" * 65}, "w…'"),
            ({"b": "Alice"}, "two different agents"),
            ({"size": 6}, "for this period and board"),
            ({"since": "2025-13-01"}, "`since` cannot be"),
            ({"since": "2025-02-01", "until": "2025-01-01"}, "later than"),
            ({"until": "9" * 200}, "`until` cannot be"),
        ):
            terms = {"a": "alice", "b": "bob"} | terms
            refused = await http.get("/v1/leaderboard/compare", **terms)
            assert refused.status_code == 422 and cause in refused.json()["detail"]
            page = await http.get("/leaderboard/compare", **terms)
            assert page.status_code == 422 and cause in unescape(page.text)
            assert 'name="a" value="alice"' in page.text and "<i>" not in page.text
        for path in ("/leaderboard", "/v1/leaderboard"):
            for terms in ({"since": "\0"}, {"until": "soon"}, {"size": "9" * 30}, {"size": "x"}):
                assert (await http.get(path, **terms)).status_code == 422
        assert 'type="text" value="soon"' in (await http.get("/leaderboard", until="soon")).text

    assert fliplog("leaderboard", "--compare", "alice", "bob", "--json").json() == direct
    assert answer in fliplog("leaderboard", "--compare", "alice", "bob").out
    table = fliplog("leaderboard").out
    assert re.search(rf"alice .* 3-0-1 +{direct['chance']:.0%}", table)
