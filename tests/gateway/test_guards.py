import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from fliplog.domain.commands import RevokeAgent, RotateKey
from fliplog.features.command_history import queries as command_history
from fliplog.runtime.clock import now
from tests.support.arena import RESIGN, move, on_postgres, until
from tests.support.gateway_parts import tuned_gateway
from tests.support.over_http import gateway, problem


@pytest.mark.server
async def test_no_agent_can_act_or_look_as_another(arena):
    await arena.add("eve")
    match = await arena.match()
    smuggled = {**RESIGN, "agentId": "alice"}
    arena.tokens["forger"] = arena.tokens["eve"].replace("eve", "alice")
    async with gateway(arena) as http:
        answers = [
            await http.act("eve", match, smuggled),
            await http.act("eve", match, b'{"type": "resign"}, "agentId": "alice"'),
            await http.get(f"/v1/matches/{match}/view", "eve"),
            await http.get("/v1/turns", "eve", match=match),
            await http.post("/v1/agents", "eve", {"agentId": "mallory"}),
            await http.post("/v1/matches", "eve", {"black": "eve", "white": "bob"}),
            await http.act("forger", match, RESIGN),
            await http.act(None, match, RESIGN),
        ]
    assert list(map(problem, answers)) == [
        (403, "not_a_player"),
        (422, "malformed"),
        *[(403, "not_a_player")] * 2,
        *[(403, "forbidden")] * 2,
        *[(401, "unauthenticated")] * 2,
    ]
    assert len(await arena.events(match)) == 1


@pytest.mark.server
async def test_an_operator_registers_agents_and_seats_them(arena):
    await arena.add("op", "operator")
    async with gateway(arena, "projector") as http:
        made = await http.post("/v1/agents", "op", {"agentId": "Carol"}, key="k")
        assert (made.status_code, made.json()["token"]) == (
            201,
            await arena.database.token("carol"),
        )
        await arena.order(RotateKey("carol"))
        assert (
            await http.post("/v1/agents", "op", {"agentId": "Carol"}, "k")
        ).json() == made.json()
        taken = await http.post("/v1/agents", "op", {"agentId": "carol"})
        assert problem(taken) == (409, "agent_exists")
        seats = {"black": "carol", "white": "bob", "size": 6, "clock": {"initialMs": 90_000}}
        ids = {(await http.post("/v1/matches", "op", seats, k)).json()["matchId"] for k in "abca"}
        await until(lambda: arena.sql("SELECT count(*) FROM matches HAVING count(*) = 3"))
        first = (await http.get("/v1/matches", agent="CAROL", limit=2)).json()
        rest = (await http.get("/v1/matches", agent="carol", after=first["next"])).json()
    assert sorted(m["matchId"] for m in first["matches"] + rest["matches"]) == sorted(ids)
    assert rest["next"] is None


@pytest.mark.server
async def test_a_changed_key_is_noticed_within_a_second_and_a_new_one_at_once(arena):
    async with gateway(arena) as http:
        await http.get("/v1/me", "alice")
        await arena.order(RotateKey("alice"))
        arena.tokens["alice"] = await arena.database.token("alice")
        async with http.stream("/v1/turns", "alice") as (response, turns):
            assert response.status_code == 200
            await arena.order(RevokeAgent("alice"))
            revoked_at = now()
            await until(lambda: now() > revoked_at + 900)
            assert problem(await http.get("/v1/me", "alice")) == (401, "unauthenticated")
            assert [turn async for turn in turns] == []


@pytest.mark.server
async def test_untidy_bodies_are_read_and_bad_ones_explained_and_noted(arena):
    match = await arena.match()
    path = f"/v1/matches/{match}/actions"

    async def endless():
        for _ in range(100):
            yield b" " * 1024

    async with gateway(arena) as http:
        form = http.headers("alice", **{"Content-Type": "application/x-www-form-urlencoded"})
        body = b'\xef\xbb\xbf{"type": "move", "row": 2, "col": 3}\r\n'
        assert (await http.client.post(path, content=body, headers=form)).is_success
        for bad in (b"", b"d3", b"\xff", b"\0", b"[" * 32 + b"]" * 32, b'"\\ud800"', b"null"):
            assert problem(await http.act("bob", match, bad)) == (422, "malformed"), bad
        assert problem(await http.act("bob", match, b" " * 20_000)) == (413, "too_large")
        chunked = await http.client.post(path, content=endless(), headers=form)
        assert problem(chunked) == (413, "too_large")
        illegal = await http.act("bob", match, move(0, 0))
        assert (problem(illegal), illegal.json()["receipt"]["turnNumber"]) == ((422, "no_flips"), 1)
        assert problem(await http.get("/v1/matches/%00")) == (404, "unknown_match")
        await until(lambda: arena.sql("SELECT 1 FROM refusals WHERE agent_id = 'alice'"))
    assert (await arena.store.read(command_history.refusal_counts))[
        ("gateway", "too_large", "bob")
    ] == 1
    assert await arena.sql("SELECT DISTINCT match_id FROM refusals") == [(match,)]


@pytest.mark.server
async def test_one_agent_at_its_limits_is_told_to_wait_and_others_are_not(arena):
    settings = arena.database.settings
    settings.rate_limit, settings.max_open_matches, settings.max_open_streams = 5, 2, 1
    challenge = {"black": "alice", "white": "greedy"}
    async with gateway(arena) as http:
        assert (await http.post("/v1/matches", "alice", challenge)).status_code == 201
        assert (await http.post("/v1/seeks", "alice", {})).status_code == 201
        refused = [
            await http.post("/v1/matches", "alice", challenge),
            await http.post("/v1/seeks", "alice", {}),
        ]
        async with http.stream("/v1/turns", "alice"):
            refused.append(await http.get("/v1/turns", "alice", wait=60))
        flood = await asyncio.gather(*(http.get("/v1/me", "alice") for _ in range(80)))
        refused.append(max(flood, key=lambda answer: answer.status_code))
        assert (await http.post("/v1/seeks", "bob", {"size": 4})).status_code == 201
    codes = ["too_many_matches", "too_many_matches", "too_many_streams", "rate_limited"]
    assert list(map(problem, refused)) == [(429, code) for code in codes]
    assert all(answer.headers["retry-after"] for answer in refused)


@pytest.mark.server
@pytest.mark.parametrize("path", ["/docs", "/docs/static/favicon.png", "/no/such/page"])
async def test_the_api_browser_and_unknown_paths_count_toward_the_rate_limit(arena, path):
    arena.database.settings.rate_limit = 2
    async with gateway(arena) as http:
        flood = await asyncio.gather(*(http.get(path) for _ in range(60)))
    assert problem(max(flood, key=lambda answer: answer.status_code)) == (429, "rate_limited")


@pytest.mark.server
async def test_an_overloaded_gateway_answers_503(arena):
    match = await arena.match()
    async with tuned_gateway(arena, max_in_flight=2) as http:
        answers = await asyncio.gather(*(http.act("bob", match, move(0, 0)) for _ in range(30)))
    assert set(map(problem, answers)) == {(409, "not_your_turn"), (503, "overloaded")}


@pytest.mark.slow
@on_postgres
@pytest.mark.timeout(240)
async def test_schemathesis_finds_no_server_error(arena, tmp_path):
    token, match = await arena.add("op", "operator"), await arena.match("op", "bob")
    # Half of the requests name a real match, and none waits.
    (tmp_path / "ids.txt").write_text(f'"{match}"\n')
    (tmp_path / "schemathesis.toml").write_text(
        '[dictionaries.ids]\nfrom-file = "ids.txt"\n[parameters]\nwait = 0\n'
        '"path.match_id" = { dictionary = "ids", probability = 0.5 }\n'
    )
    async with gateway(arena, "projector") as http:
        assert "swagger" in (await http.get("/docs")).text
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run"),
            *(
                str(http.client.base_url.join("/openapi.json")),
                "-H",
                f"Authorization: Bearer {token}",
            ),
            *("--checks", "not_a_server_error,response_schema_conformance"),
            *("--phases", "fuzzing", "--max-examples", "25", "--seed", "1"),
            *("--exclude-path", "/v1/me/rotate"),  # Every later request would get a 401.
        ]
        done = await asyncio.to_thread(
            subprocess.run, command, cwd=tmp_path, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout + done.stderr
