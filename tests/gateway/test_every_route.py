"""Every route's answer is bounded, paged or streamed.

Each is asked on a small arena, which already fills every page, and on one three times as large.
The largest piece that the route hands over at once must not have grown.
"""

import re
from importlib import import_module
from pkgutil import iter_modules

import pytest
from fastapi import Response

from fliplog.audit.tree.growth import wait_for_tree
from fliplog.domain.commands import CreateMatch, Move, RegisterAgent, Resign, Seek
from fliplog.features.leaderboard.ranking import MAX_RATED
from fliplog.gateway import api, web
from fliplog.gateway import app as application
from fliplog.gateway.api import events
from fliplog.gateway.api.seeks import SEEKS_PER_PIECE
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web import guide, season
from fliplog.projections.follow import catch_up
from fliplog.protocol.notes import MAX_TEXT_LENGTH
from tests.support.arena import until
from tests.support.gateway_parts import execute_all
from tests.support.noted_match import note
from tests.support.over_http import gateway
from tests.support.tournaments import create, play_out

STEP = 55
"""How many agents, matches, tournaments and rejections the small arena has."""
CAPPED = {
    "GET /v1/leaderboard": MAX_RATED,
    "GET /leaderboard": MAX_RATED,
    "GET /leaderboard/compare": MAX_RATED,
    "GET /v1/turns": 1000,
}
"""Answers that grow up to a limit on their rows. At that limit they must fit `MAX_ANSWER_BYTES`."""
MAX_ANSWER_BYTES = 4 * 2**20
REFUSED = {"GET /v1/socket", "GET /v1/matches/{match_id}/analysis"}
REFUSED |= {"GET /matches/{match_id}/analysis"}
REFUSED |= {"GET /account/token", "GET /operator/invited"}  # Each shows one secret, by a pass.
"""The only reads that may fail here: the socket has its own tests, and no bot worker runs."""
QUERY = {"limit": 10, "name": "Weekly", "a": "op", "b": "agent0", "at": 1, "wait": 0}
QUERY |= {"size": 4}
PLANTED = {"GET /v1/planted/list", "GET /v1/planted/stream"}


def every_route():
    for package in (api, web, guide, season):
        for found in iter_modules(package.__path__, f"{package.__name__}."):
            if router := getattr(import_module(found.name), "router", None):
                yield from ((min(route.methods), route.path) for route in router.routes)


@pytest.fixture
def planted(monkeypatch):
    """Two routes that the walk must catch: a whole list, and the same disguised as a stream."""
    monkeypatch.setattr(events.router, "routes", list(events.router.routes))

    async def whole(request):
        return await request.store.read(
            lambda connection: repr(connection.exec_driver_sql("SELECT * FROM matches").all())
        )

    @events.router.get("/planted/list")
    async def as_list(request: RequestContext) -> Response:
        return Response(await whole(request))

    @events.router.get("/planted/stream")
    async def as_stream(request: RequestContext) -> Response:
        async def pieces():
            yield await whole(request)

        return api.responses.download(request, b"", pieces())


@pytest.fixture
def piece_sizes(monkeypatch):
    """The sizes of the pieces that routes hand over, before the gateway slices them to send."""
    sizes, with_headers_and_timing = [], application.with_headers_and_timing

    def measured(app, identity):
        async def serve(scope, receive, send):
            async def measure(message):
                sizes.append(len(message.get("body", b"")))
                await send(message)

            await app(scope, receive, measure)

        return with_headers_and_timing(serve, identity)

    monkeypatch.setattr(application, "with_headers_and_timing", measured)
    return sizes


async def grow(arena, http, noted, step):
    """Add one step of everything that an arena has ever more of."""
    names = [f"agent{number}" for number in range(step * STEP, (step + 1) * STEP)]
    await execute_all(arena, [RegisterAgent(name) for name in names])
    pairs = [CreateMatch("op", name, size=4) for name in names]
    await execute_all(arena, pairs)
    for name, made in zip(names, await execute_all(arena, pairs), strict=True):
        for actor, action in (("op", Move(0, 1)), (name, Move(0, 0)), (name, Resign())):
            await execute_all(arena, [action], actor, [made.match_id])
        await create(arena, "op", name)
        await http.act("op", noted, {"type": "dance"})
        await http.act("op", noted, b"")
    await execute_all(arena, [Seek(None, 4, None, "B")] * SEEKS_PER_PIECE, names[0])
    await execute_all(arena, [Seek(None, 6, None, "B")] * STEP, "op")
    for _ in range(2):
        await note(arena, noted, "op", 0, "x" * MAX_TEXT_LENGTH, public=True)
    await catch_up(arena.store)
    await wait_for_tree(arena.store, 60)
    wanted = (step + 1) * STEP
    await until(lambda: arena.sql(f"SELECT count(*) FROM turns HAVING count(*) >= {wanted}"))
    await until(lambda: arena.sql("SELECT count(*) FROM refusals HAVING count(*) > 25"))


async def read(http, key, url, query):
    """Ask as an operator. Of an endless stream, take the first event."""
    async with http.client.stream("GET", url, params=query, headers=http.headers("op")) as answer:
        assert answer.status_code < 400 or key in REFUSED, (key, await answer.aread())
        is_endless = "event-stream" in answer.headers.get("content-type", "")
        async for chunk in answer.aiter_bytes():
            if is_endless and b"data:" in chunk:
                break


async def write(arena, http, method, url):
    """Ask as a new player, who changes nothing of anyone else's. Its form asks for no one."""
    name = f"writer{len(arena.tokens)}"
    await http.client.post("/signin", data={"token": await arena.add(name)})
    form_key = re.search('name="key" value="([^"]+)', (await http.get("/account")).text)[1]
    form = {"key": form_key, "agent": "no one"}
    answer = await http.client.request(method, url, headers=http.headers(name), data=form)
    assert answer.status_code < 500, url


async def walk(arena, http, names, piece_sizes):
    """Each route's largest piece."""
    largest, described = {}, (await http.get("/openapi.json")).json()["paths"]
    await http.client.post("/signin", data={"token": arena.tokens["op"]})
    for method, path in sorted(every_route(), key=lambda route: route[0] != "GET"):
        key, query = f"{method} {path}", dict(QUERY)
        url = path.replace(":path", "").format(**names)
        if path == "/guide/{name}":
            url = "/guide/bot.py"
        if path.endswith("/analysis"):
            url = url.replace(names["match_id"], "none")
        if path in ("/changes", "/operator/verify"):
            query["match"] = names["match_id"]
        if path.startswith("/v1/"):
            taken = described.get(path, {}).get("get", {}).get("parameters", ())
            query = {it["name"]: query[it["name"]] for it in taken if it["name"] in query}
        piece_sizes.clear()
        if method == "GET":
            await read(http, key, url, {} if path == "/v1/export" else query)
        else:
            await write(arena, http, method, url)
        largest[key] = max(piece_sizes)
    return largest


@pytest.mark.server
async def test_no_routes_answer_grows_with_the_arena(arena, planted, piece_sizes):
    await arena.add("op", "operator")
    tournament_id = await create(arena, "op", "bob", name="Weekly")
    noted, _ = await play_out(arena, tournament_id)
    names = {"match_id": noted, "tournament_id": tournament_id, "agent_id": "op"}
    names |= {"name": "page.css", "version": "any", "invitation_id": "none", "path": "0/000.p/1"}
    async with gateway(arena, "projector") as http:
        names["seek_id"] = (await http.post("/v1/seeks", "alice", {"size": 10})).json()["seekId"]
        await grow(arena, http, noted, 0)
        small = await walk(arena, http, names, piece_sizes)
        for step in (1, 2):
            await grow(arena, http, noted, step)
        large = await walk(arena, http, names, piece_sizes)
        described = (await http.get("/openapi.json")).json()["paths"]

    walked = {key.replace(":path", "") for key in large}
    assert {f"{m.upper()} {path}" for path in described for m in described[path]} <= walked
    grown = {key for key in large if large[key] > 1.3 * small[key] + 500}
    assert grown == PLANTED | set(CAPPED), {key: (small[key], large[key]) for key in grown}
    for key, rows in CAPPED.items():
        a_row = (large[key] - small[key]) / (2 * STEP)
        assert small[key] + a_row * rows < MAX_ANSWER_BYTES, key
