import asyncio

import pytest

from fliplog.command.matchmaker import Matchmaker
from fliplog.domain import seek
from fliplog.domain.commands import RevokeAgent
from fliplog.runtime.clock import now
from tests.support.arena import both_stores, move
from tests.support.over_http import gateway, problem

FAST = {"perMoveMs": 60_000}


async def seats(arena):
    await Matchmaker(arena.ledger).sweep()
    made = await arena.sql("SELECT stream_id FROM events WHERE type = 'MatchCreated'")
    return [tuple((await arena.state(match)).players.values()) for (match,) in made]


@pytest.mark.parametrize(
    ("alices", "bobs", "made"),
    [
        ({"mark": "B"}, {}, [("alice", "bob")]),
        ({"opponent": "BOB"}, {"mark": "B"}, [("bob", "alice")]),
        ({"mark": "W", "clock": FAST}, {"opponent": "alice", "clock": FAST}, [("bob", "alice")]),
        ({"mark": "W", "opponent": "greedy"}, {}, [("greedy", "alice")]),
        ({"opponent": "carol"}, {}, []),
        ({"size": 6}, {}, []),
        ({"clock": FAST}, {}, []),
        ({"mark": "B"}, {"mark": "B"}, []),
    ],
)
async def test_only_seeks_that_fit_make_a_match(arena, alices, bobs, made):
    await arena.add("carol")
    for agent, terms in (("alice", alices), ("bob", bobs)):
        assert (await arena.send(agent, None, {"type": "seek", **terms})).status == "accepted"
    assert await seats(arena) == made


@both_stores
async def test_racing_matchmakers_use_each_seek_once(arena):
    agents = ["alice"] * 6 + ["bob"] * 4
    await arena.ledger.execute([arena.entry(agent, None, {"type": "seek"}) for agent in agents])
    await asyncio.gather(*(Matchmaker(arena.another_ledger()).sweep() for _ in range(3)))
    assert [sorted(pair) for pair in await seats(arena)] == [["alice", "bob"]] * 4


@pytest.mark.parametrize("fate", ["lapsed", "revoked"])
async def test_a_lapsed_or_revoked_seeker_is_not_seated(arena, fate):
    posted_at = now() - (seek.SEEK_LIFETIME_MS if fate == "lapsed" else 0)
    earlier = arena.another_ledger(clock=lambda: posted_at)
    await earlier.execute([arena.entry("alice", None, {"type": "seek"})])
    if fate == "revoked":
        await arena.order(RevokeAgent("alice"))
    await arena.send("bob", None, {"type": "seek"})
    assert await seats(arena) == []
    assert len(await arena.sql("SELECT 1 FROM events WHERE body LIKE '%\"expired\"%'")) == 1


@pytest.mark.server
async def test_seeks_are_listed_cancelled_and_matched_over_http(arena):
    async with gateway(arena) as http:
        first = (await http.post("/v1/seeks", "alice", b"")).json()
        path = f"/v1/seeks/{first['seekId']}"
        assert (await http.get("/v1/seeks")).json() == {"seeks": [first]}
        by_bob = await http.client.delete(path, headers=http.headers("bob"))
        assert problem(by_bob) == (403, "forbidden")
        for _ in range(2):
            assert (
                await http.client.delete(path, headers=http.headers("alice"))
            ).status_code == 204
        waiting = (await http.post("/v1/seeks", "bob", {})).json()
        taking = (await http.post("/v1/seeks", "alice", {})).json()
        assert (waiting["status"], taking["status"]) == ("open", "matched")
        assert (await http.get(f"/v1/seeks/{waiting['seekId']}")).json()["matchId"] == taking[
            "matchId"
        ]
        assert (await http.post("/v1/seeks", "alice", {"opponent": "random"})).json()["matchId"]
        unknown = await http.post("/v1/seeks", "alice", {"opponent": "nobody"})
        assert problem(unknown) == (422, "unknown_agent")


@pytest.mark.server
@both_stores
async def test_a_key_that_made_a_match_is_refused_for_a_seek_and_play_goes_on(arena):
    async with gateway(arena, "projector", "bot") as http:
        made = await http.post("/v1/matches", "alice", {"black": "alice", "white": "greedy"}, "k")
        again = await http.post("/v1/seeks", "alice", {"opponent": "greedy"}, "k")
        assert problem(again) == (409, "command_id_reused")
        match = made.json()["matchId"]
        assert (await http.act("alice", match, move(2, 3))).is_success
        [turn] = await http.turns("alice", match=match, wait=60)
    assert turn["view"]["turnNumber"] == 2
