import asyncio
import re
import subprocess
from pathlib import Path

import pytest

from fliplog.rules import Board, parse_transcript
from tests.support.arena import RESIGN, both_stores, move, on_postgres, until
from tests.support.gateway_parts import FaultyQueue, tuned_gateway
from tests.support.over_http import gateway, over_http, problem
from tests.support.servers import require

# After these, Black's c1 skips White.
BEFORE_A_SKIP = "d3c3b3b2f5a3a1"


async def test_a_whole_game_with_the_documented_curl_lines(arena):
    require("curl")
    page = (Path(__file__).parents[2] / "docs/reference/http.md").read_text()
    script = re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1]
    async with arena.running() as url:
        env = {"FLIPLOG_URL": url, "FLIPLOG_TOKEN": arena.tokens["alice"], "PATH": "/usr/bin:/bin"}
        played = await asyncio.to_thread(
            subprocess.run,
            ["sh", "-ec", script],
            env=env,
            capture_output=True,
            text=True,
            timeout=90,
        )
    assert '"reason":"completed"' in played.stdout.splitlines()[-1], played


@pytest.mark.server
@both_stores
async def test_a_retried_move_gets_its_first_receipt_even_after_a_skip(arena):
    match = await arena.match(opening=BEFORE_A_SKIP)
    [c1] = parse_transcript("c1")
    async with gateway(arena) as http:
        first = await http.act("bob", match, move(*c1), key="k")
        view = (await http.get(f"/v1/matches/{match}/view", "bob")).json()
        assert view["opponentPassed"]
        again = await http.act("bob", match, move(*c1), key="k")
        assert (again.status_code, again.json()) == (200, first.json())
        other = await http.act("bob", match, move(*view["validMoves"][0]), key="k")
        assert problem(other) == (409, "command_id_reused")
    assert (await arena.state(match)).turn_number == first.json()["turnNumber"] == 8


@pytest.mark.server
async def test_two_bodies_at_once_with_one_key_each_get_their_own_answer(arena):
    match = await arena.match()
    async with gateway(arena) as http:
        squares = Board.start().legal_moves("B")
        answers = await asyncio.gather(*(http.act("alice", match, move(*s), "k") for s in squares))
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]
    [played] = [s for s, answer in zip(squares, answers, strict=True) if answer.is_success]
    assert (await arena.state(match)).board.at(played) == "B"


@pytest.mark.server
@both_stores
async def test_without_a_projector_every_read_agrees_with_the_last_action(arena):
    match = await arena.match()
    path = f"/v1/matches/{match}"
    async with gateway(arena) as http, http.stream(f"{path}/events") as (_, events):
        await http.act("alice", match, move(2, 3))
        assert (await http.get(f"{path}/view", "bob")).json()["board"][2][3] == "B"
        result = (await http.act("alice", match, RESIGN)).json()["result"]
        assert result["winner"] == "bob"
        assert (await http.get(path)).json()["result"] == result
        for agent in ("alice", "bob"):
            [final] = await http.turns(agent, match=match)
            view = (await http.get(f"{path}/view", agent)).json()
            assert (final["result"], final["view"], view["currentPlayer"]) == (result, view, None)
        assert [event async for event in events][-1]["data"] == result
        assert (await http.get(f"{path}/view", "bob", at=1)).json()["isYourTurn"]
        assert problem(await http.get(f"{path}/view", "bob", at=3)) == (404, "unknown_turn")


@pytest.mark.server
async def test_an_event_stream_resumes_and_says_when_there_is_no_more(arena):
    match = await arena.match(opening="f5d6")
    await arena.send("bob", match, RESIGN)
    path = f"/v1/matches/{match}/events"
    async with gateway(arena) as http:
        async with http.stream(path, **{"Last-Event-ID": "2"}) as (_, events):
            assert [event["version"] async for event in events] == [3, 4, 5]
        async with http.stream(path, **{"Last-Event-ID": "5"}) as (response, _):
            assert response.status_code == 204
        assert (await http.get(path)).json() == {"events": await arena.events(match)}


@pytest.mark.server
async def test_an_answered_turn_is_not_offered_though_the_projector_lags(arena):
    match = await arena.match()
    async with gateway(arena, "projector") as http:
        [turn] = await http.turns("alice", wait=60)
    async with gateway(arena) as http:
        assert [t["view"] for t in await http.turns("alice")] == [turn["view"]]
        await http.act("alice", match, move(2, 3))
        assert await http.turns("alice") == []


@on_postgres
async def test_waiting_clients_hold_no_database_connection(arena):
    async with gateway(arena, "projector") as http:
        waiting = [asyncio.create_task(http.turns("alice", wait=60)) for _ in range(60)]
        await http.turns("bob", wait=0.3)
        [(connections,)] = await arena.sql(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        )
        match = await arena.match()
        assert {turns[0]["matchId"] for turns in await asyncio.gather(*waiting)} == {match}
    assert connections <= 10


@pytest.mark.server
async def test_the_stream_of_turns_brings_open_new_and_final_ones(arena):
    first = await arena.match()
    async with gateway(arena, "projector") as http:
        await http.turns("alice", wait=60)
        async with http.stream("/v1/turns", "alice") as (_, turns):
            assert (await anext(turns))["matchId"] == first
            second = await arena.match("bob", "alice")
            await http.act("bob", second, RESIGN)
            final = await anext(turn async for turn in turns if turn["result"])
    assert (final["matchId"], final["result"]["winner"]) == (second, "alice")


@pytest.mark.server
async def test_an_unknown_outcome_is_a_503_whose_key_is_safe_to_retry(arena):
    match, queue = await arena.match(), FaultyQueue(arena, losing=["receipts"])
    async with tuned_gateway(arena, queue=queue, receipt_seconds=0.1) as http:
        unknown = await http.act("alice", match, move(2, 3))
        assert (problem(unknown), unknown.headers["retry-after"]) == ((503, "outcome_unknown"), "1")
        await until(lambda: queue.lost)
    async with gateway(arena) as http:
        assert (await http.act("alice", match, move(2, 3), unknown.json()["commandId"])).is_success
    assert len(await arena.events(match)) == 2


@pytest.fixture
def cluster(postgres, kafka, tmp_path):
    from tests.support.cluster import private_cluster

    with private_cluster(postgres, kafka, tmp_path) as cluster:
        for name in ("one", "two"):
            cluster.add(name, "run", "gateway", "--port", "0")
        cluster.start("command", "projector", "one", "two")
        yield cluster


async def test_two_gateways_and_a_kafka_agent_meet_through_seeks(cluster):
    async with cluster.connect() as arena, arena.consumer("turns") as turns:
        web, raw = await arena.new_agents(2)
        urls = [cluster.services[n].url for n in ("one", "two")]
        async with over_http(urls[0], arena.tokens) as one, over_http(urls[1], arena.tokens) as two:
            seek = (await one.post("/v1/seeks", web, {"size": 4})).json()
            await arena.post(raw, *arena.command(raw, None, {"type": "seek", "size": 4}))
            match = (await two.get(f"/v1/seeks/{seek['seekId']}", wait=60)).json()["matchId"]
            assert match.encode() == (await turns.getone()).key
            first = await one.act(web, match, move(0, 1), key="k")
            assert (await two.act(web, match, move(0, 1), key="k")).json() == first.json()
            await arena.post(match, *arena.command(raw, match, RESIGN))
            assert (await until(lambda: two.turns(web, match=match)))[0]["result"]["winner"] == web
    for name, service in cluster.services.items():
        assert service.stop() == 0, name
        assert "flp." not in service.log()
