"""Under `/v1`, a key or a query parameter that would not be read is refused by its name."""

import json
import re

import pytest

from fliplog.client import ClientError
from fliplog.client.transport import seek_terms
from tests.support.arena import RESIGN, move
from tests.support.over_http import gateway, problem

SEATS, ENTRANTS = {"black": "alice", "white": "greedy"}, {"entrants": ["alice", "bob"]}
CLOCK = {"perMoveMs": 9000, "incrementMS": 1}


def refusal(response):
    assert response.status_code == 422, response.text
    assert problem(response) == (422, "malformed")
    return response.json()["detail"]


async def test_a_body_is_refused_for_a_key_that_is_unknown_unusable_or_repeated(arena):
    match = f"/v1/matches/{await arena.match()}"
    await arena.add("boss", "operator")
    noted = {"turnNumber": 0, "text": "hm"}
    logged = await arena.sql("SELECT count(*) FROM events")
    async with gateway(arena) as http:
        for path, sender, body, name in (
            ("/v1/matches", "alice", SEATS | {"unrated": "true"}, "unrated"),
            ("/v1/matches", "alice", SEATS | {"unRated": True}, "unRated"),
            ("/v1/matches", "alice", SEATS | {"seed": 2**64}, "seed"),
            ("/v1/matches", "alice", SEATS | {"clock": CLOCK}, "clock.incrementMS"),
            ("/v1/seeks", "bob", {"opponent": "greedy", "unrated": True}, "unrated"),
            ("/v1/seeks", "bob", b'{"size": 6, "size": 8}', "size"),
            ("/v1/tournaments", "boss", ENTRANTS | {"clock": CLOCK}, "clock.incrementMS"),
            ("/v1/tournaments", "boss", ENTRANTS | {"test": {"margin": 9}}, "test.margin"),
            (f"{match}/abort", "boss", {"reson": "Wrong room"}, "reson"),
            (f"{match}/notes", "alice", noted | {"pubic": True}, "pubic"),
            (f"{match}/notes", "alice", noted | {"public": "true"}, "public"),
            (f"{match}/notes", "alice", noted | {"fault": {"kind": "odd"}}, "fault.kind"),
            ("/v1/agents", "boss", {"agentId": "carol", "role": "operator"}, "role"),
            ("/v1/agents", "boss", {"agentId": "carol", "invitation": "x"}, "invitation"),
            ("/v1/me/rotate", "alice", {"token": "mine"}, "token"),
        ):
            assert name in refusal(await http.post(path, sender, body)), body
    assert await arena.sql("SELECT count(*) FROM events") == logged


async def test_every_route_refuses_a_query_parameter_that_it_does_not_read(arena):
    match_id = await arena.match()
    await arena.add("boss", "operator")
    async with gateway(arena) as http:
        for path, methods in (await http.get("/openapi.json")).json()["paths"].items():
            for method in methods:
                url = re.sub(r"\{.*?\}", match_id, path) + "?limt=1"
                answer = await http.client.request(method, url, headers=http.headers("boss"))
                assert "`limt`" in refusal(answer), (method, path)
        assert "`agent` twice" in refusal(await http.get("/v1/matches", agent=["alice", "bob"]))
        assert (await http.get("/v1/export", match=[match_id, match_id])).is_success
        assert (await http.get("/", anything=1)).is_success
        handshake = http.headers("alice", Upgrade="websocket", Connection="Upgrade")
        handshake |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
        assert "`match`" in refusal(await http.client.get("/v1/socket?match=1", headers=handshake))


async def test_a_query_is_judged_by_its_own_route_however_long_and_often_sent(arena):
    async with gateway(arena) as http:
        for wait in ["0", "0." + "0" * 200] * 2:
            assert (await http.get("/v1/turns", "alice", wait=wait)).json() == {"turns": []}
            assert "`wait`" in refusal(await http.get("/v1/leaderboard", "alice", wait=wait))


async def test_an_action_and_a_queued_command_still_ignore_what_they_do_not_know(arena):
    match_id = await arena.match()
    async with gateway(arena) as http:
        odd = move(2, 3) | {"why": 1, "note": {"txt": "hm"}}
        answer = await http.act("alice", match_id, odd)
        assert (answer.status_code, answer.headers["fliplog-note"]) == (200, "unusable")
        assert "`turn`" in refusal(await http.act("bob", match_id, RESIGN, turn=1))
    seek = {"type": "seek", "why": 1, "clock": CLOCK}
    assert (await arena.send("bob", None, seek)).code is None


async def test_a_refusal_is_short_and_repeats_no_token_or_control_character(arena):
    notes = f"/v1/matches/{await arena.match()}/notes"
    async with gateway(arena) as http:
        for name in (arena.tokens["bob"], "a\r\nb", "x" * 9000, "\ud800"):
            body = json.dumps({name: 1}).encode()
            for path in ("/v1/seeks", "/v1/me/rotate", notes):
                detail = refusal(await http.post(path, "bob", body))
                assert name not in detail and len(detail) < 300


def test_the_client_refuses_a_mistyped_clock():
    with pytest.raises(ClientError, match="incrementMS"):
        seek_terms(None, 8, CLOCK, None)
