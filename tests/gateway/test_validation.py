"""What the gateway accepts and refuses."""

import asyncio
import re

import pytest

from tests.support.arena import until
from tests.support.gateway_parts import tuned_gateway
from tests.support.over_http import gateway, problem

pytestmark = pytest.mark.server

MATCHES, SEEKS, TOURNAMENTS = "/v1/matches", "/v1/seeks", "/v1/tournaments"
ACTIONS = "/v1/matches/{match}/actions"
SEATS, ENTRANTS = '"black": "alice", "white": "bob"', '"entrants": ["alice", "bob"]'
CREATED, MALFORMED = (201, None), (422, "malformed")

# Path, sender, body, headers, and the status with its code.
CASES = [
    (MATCHES, "op", "{" + SEATS + "}", {"Content-Type": "text/plain"}, CREATED),
    (MATCHES, "op", "\ufeff{" + SEATS + "}", {"Content-Type": "application/json"}, CREATED),
    (MATCHES, "op", "{" + SEATS + ', "size": null, "clock": null, "opening": null}', {}, CREATED),
    (MATCHES, "op", "{" + SEATS + ', "max_illegal_moves": 2}', {}, MALFORMED),
    (MATCHES, "op", "{" + SEATS + ', "size": 1e999, "seed": ' + "9" * 5000 + "}", {}, MALFORMED),
    (MATCHES, "op", "{" + SEATS + ', "x": NaN}', {}, MALFORMED),
    (MATCHES, "op", "{" + SEATS + ', "maxIllegalMoves": "2"}', {}, MALFORMED),
    (MATCHES, "op", "{" + SEATS + ', "maxIllegalMoves": 2.0}', {}, MALFORMED),
    (MATCHES, "op", "{" + SEATS + ', "maxIllegalMoves": true}', {}, MALFORMED),
    (MATCHES, "op", "{" + SEATS + ', "clock": {"per_move_ms": 5}}', {}, MALFORMED),
    (MATCHES, "op", "{" + SEATS + "}", {"Idempotency-Key": ""}, MALFORMED),
    (MATCHES, "op", "", {}, MALFORMED),
    (MATCHES, None, " " * 20_000, {}, (401, "unauthenticated")),
    (SEEKS, "alice", "", {}, CREATED),
    (SEEKS, "alice", '{"size": null, "type": "seek"}', {}, CREATED),
    (SEEKS, "alice", "{}".ljust(15_360), {}, CREATED),
    (SEEKS, "alice", "{}".ljust(15_361), {}, (413, "too_large")),
    (SEEKS, "alice", "null", {}, MALFORMED),
    (SEEKS, "alice", " ", {}, MALFORMED),
    ("/v1/agents", "op", '{"agent_id": "carol"}', {}, MALFORMED),
    ("/v1/agents", "alice", "not JSON", {}, (403, "forbidden")),
    (TOURNAMENTS, "op", ("{" + ENTRANTS + "}").ljust(200_000), {}, CREATED),
    (TOURNAMENTS, "op", "{" + ENTRANTS + ', "clock": {"perMoveMs": 500, "x": 1}}', {}, MALFORMED),
    (TOURNAMENTS, "op", "{" + ENTRANTS + ', "x": 1}', {}, MALFORMED),
    (TOURNAMENTS, "op", "{" + ENTRANTS + ', "size": null}', {}, MALFORMED),
    (TOURNAMENTS, "op", "{" + ENTRANTS + ', "qualify": 1}', {}, MALFORMED),
    (TOURNAMENTS, "op", "{" + ENTRANTS + ', "clock": {}}', {}, MALFORMED),
    (TOURNAMENTS, "alice", " " * 300_000, {}, (403, "forbidden")),
    ("/v1/matches/no/abort", "op", "", {"Idempotency-Key": ""}, (404, "unknown_match")),
    ("/v1/matches/no/annul", "op", "{}", {}, MALFORMED),
    (ACTIONS + "?turnNumber=x", "alice", '{"type": "resign"}', {}, MALFORMED),
]


async def test_odd_requests_get_the_documented_answers(arena):
    await arena.add("op", "operator")
    match = await arena.match()
    async with gateway(arena) as http:
        for path, sender, body, headers, expected in CASES:
            sent = {"content": body, "headers": http.headers(sender, **headers)}
            answer = await http.client.post(path.format(match=match), **sent)
            assert (answer.status_code, answer.json().get("code")) == expected, (path, body[:99])


async def test_a_malformed_action_gets_a_receipt_and_another_body_a_noted_refusal(arena):
    match, action = await arena.match(), b'{"type":  "move", "row": "2"}'
    async with gateway(arena) as http:
        answer = await http.act("alice", match, action, "k")
        assert (problem(answer), answer.json()["receipt"]["commandId"]) == (MALFORMED, "k")
        answer = await http.post(SEEKS, "bob", b'{"clock": {"perMoveMs": "5"}}')
        assert answer.json()["detail"] == "`clock.perMoveMs` must be a whole number."
        noted = await until(lambda: arena.sql("SELECT agent_id, sample FROM refusals"))
    assert noted == [("bob", '{"clock": {"perMoveMs": "5"}}')]
    [(sent,)] = await arena.sql("SELECT sent FROM receipts WHERE command_id = 'k'")
    assert action.decode() in sent


async def test_a_body_that_never_ends_is_refused_in_time(arena):
    async with tuned_gateway(arena, body_seconds=0.05) as http:
        url = http.client.base_url
        reader, writer = await asyncio.open_connection(url.host, url.port)
        head = f"Host: x\r\nAuthorization: Bearer {arena.tokens['bob']}\r\nContent-Length: 2"
        writer.write(f"POST {SEEKS} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert b" 408 " in await reader.readline()
        writer.close()


async def test_the_description_has_the_token_the_problem_and_all_that_it_refers_to(arena):
    async with gateway(arena) as http:
        answer = await http.get("/openapi.json")
    parts, paths = answer.json()["components"], answer.json()["paths"]
    assert set(re.findall(r'schemas/([^"]+)', answer.text)) == set(parts["schemas"])
    assert parts["securitySchemes"] == {"token": {"type": "http", "scheme": "bearer"}}
    assert paths[SEEKS]["post"]["security"] == [{"token": []}]
    assert "security" not in paths[SEEKS]["get"]
    assert list(paths[SEEKS]["post"]["responses"]["4XX"]["content"]) == ["application/problem+json"]


async def test_each_routes_description_begins_with_a_sentence_on_one_line(arena):
    async with gateway(arena) as http:
        paths = (await http.get("/openapi.json")).json()["paths"]
    for path, methods in paths.items():
        for method, route in methods.items():
            assert route["description"].splitlines()[0].endswith("."), (method, path)
