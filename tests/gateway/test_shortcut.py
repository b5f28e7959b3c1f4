"""The shortcut past FastAPI answers as FastAPI does."""

import pytest

from fliplog.gateway import shortcut
from fliplog.gateway.api import play
from fliplog.gateway.queries import Queries
from tests.support.arena import RESIGN, move
from tests.support.over_http import gateway

pytestmark = pytest.mark.server

NOTED = b'{"type": "move", "row": 0, "col": 0, "note": {"text": "a corner"}}'


@pytest.fixture
def routing(monkeypatch):
    """Whether the shortcut is open, and whether it `took` the last request."""

    class Routing:
        is_open, took = True, False

    def recognise(scope, original=shortcut._recognise):
        answer = original(scope) if Routing.is_open else None
        Routing.took = answer is not None
        return answer

    monkeypatch.setattr(shortcut, "_recognise", recognise)
    return Routing


async def same_both_ways(http, routing, method, url, headers, body=None):
    """The status that both ways give, and whether the shortcut took the request."""
    answers = []
    for routing.is_open in (False, True):
        answer = await http.client.request(method, url, headers=headers, content=body)
        named = [header for header in answer.headers.raw if header[0] != b"date"]
        answers.append((answer.status_code, named, answer.content))
    assert answers[0] == answers[1], (method, url)
    return answer.status_code, routing.took


async def test_asking_for_turns_gets_the_same_answer_either_way(arena, routing):
    await arena.add("carol")
    live, over = await arena.match(), await arena.match()
    await arena.send("alice", over, RESIGN)
    async with gateway(arena, "projector") as http:
        await http.turns("alice", wait=60)
        for method, query, agent, expected in [
            ("GET", "", "alice", (200, True)),
            ("GET", f"wait=30&match={live}", "alice", (200, True)),
            ("GET", f"match={live}&wait=0.01", "bob", (200, True)),
            ("GET", f"match={live}&match={over}", "bob", (200, True)),
            ("HEAD", "wait=60", "bob", (200, True)),
            ("GET", f"match={live}", "carol", (403, True)),
            ("GET", "match=nothing", "alice", (404, True)),
            ("GET", "wait=1", None, (401, True)),
            ("GET", "wait=61", None, (401, False)),
            ("GET", "wait=61", "alice", (422, False)),
            ("GET", "wait=1.2.3", "alice", (422, False)),
            ("GET", "match=", "alice", (404, False)),
            ("GET", "other=1", "alice", (200, False)),
            ("PUT", "", "alice", (405, False)),
        ]:
            url, headers = f"/v1/turns?{query}", http.headers(agent)
            assert await same_both_ways(http, routing, method, url, headers) == expected, url


async def test_an_action_gets_the_same_answer_either_way(arena, routing, monkeypatch):
    monkeypatch.setattr(play, "NOTE_SECONDS", 60)
    match = await arena.match()
    legal = b'{"type": "move", "row": 2, "col": 3}'
    path = f"{match}/actions"
    async with gateway(arena) as http:
        first = await http.act("alice", match, NOTED, "corner")
        assert (first.headers["fliplog-note"], routing.took) == ("stored", True)
        for url, agent, key, body, expected in [
            (path, "alice", "corner", NOTED, (422, True)),
            (f"{path}?turnNumber=0", "alice", "first", legal, (200, True)),
            (f"{path}?turnNumber=0", "bob", "stale", legal, (409, True)),
            (path, "bob", "null", b"null", (422, True)),
            (path, "bob", None, b"", (422, True)),
            (path, "bob", None, b"\xff", (422, True)),
            (path, "bob", None, b" " * 20_000, (413, True)),
            (path, None, None, legal, (401, True)),
            ("nothing/actions", "bob", "lost", legal, (404, True)),
            (path, "bob", "k" * 129, legal, (422, False)),
            (f"{path}?turnNumber=x", "bob", None, legal, (422, False)),
            (f"{path}?turnNumber={2**63}", "bob", None, legal, (422, False)),
        ]:
            sent = "POST", f"/v1/matches/{url}", http.headers(agent, key), body
            assert await same_both_ways(http, routing, *sent) == expected, (url, key)


async def test_a_bug_is_answered_and_logged_either_way(arena, routing, monkeypatch, caplog):
    monkeypatch.setattr(Queries, "open_turns", lambda *_: 1 / 0)
    async with gateway(arena) as http:
        headers = http.headers("alice", Connection="close")
        assert await same_both_ways(http, routing, "GET", "/v1/turns", headers) == (500, True)
    assert [r.exc_info[0] for r in caplog.records if r.exc_info] == [ZeroDivisionError] * 2


async def test_the_shortcut_counts_under_the_routes_own_names(arena):
    match = await arena.match()
    series = (
        'count{method="GET",route="/v1/turns",status="200"}',
        'count{method="POST",route="/v1/matches/{match_id}/actions",status="200"}',
    )
    async with gateway(arena) as http:

        async def counts():
            lines = (await http.get("/metrics")).text.splitlines()
            return [sum(float(x.split()[-1]) for x in lines if name in x) for name in series]

        before = await counts()
        await http.turns("alice")
        await http.act("alice", match, move(2, 3))
        assert await counts() == [count + 1 for count in before]
