"""The costly scenes: each prepares the log, and then names a load and its arguments."""

import asyncio
from collections.abc import Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

from fliplog.domain.clock import Clock
from fliplog.domain.commands import AbortMatch, CreateMatch, Resign
from tests.benchmarks.neighbours.connection import Connection
from tests.benchmarks.neighbours.costly import loads
from tests.benchmarks.neighbours.costly.big_tournament import TOURNAMENT_ID, execute_all
from tests.benchmarks.neighbours.scenes import random_game

OPEN_MATCHES, NOTES_A_TURN, NOTE_BYTES = 1000, 64, 256 * 1024
_PATIENT = Clock(per_move_ms=3_600_000)


class CostlyScene(NamedTuple):
    """`prepared(site)` gives a load, and its arguments after the URL. Its count is in `unit`."""

    title: str
    unit: str
    prepared: Callable
    needs_tournament: bool = False


@asynccontextmanager
async def _views(site):
    opening = await asyncio.to_thread(random_game, 26, 640)
    match_id = await site.arena.match("hog", "bob", size=26, opening=opening, clock=_PATIENT)
    yield loads.read, f"GET /v1/matches/{match_id}/view?at=1", 100, site.arena.tokens["hog"], 100
    await site.arena.order(AbortMatch(), match_id)


@asynccontextmanager
async def _notes(site):
    match_id = await site.arena.match("hog", "bob", opening="f5d6", clock=_PATIENT)
    path, connection = (
        f"/v1/matches/{match_id}/notes",
        Connection(site.url, site.arena.tokens["hog"]),
    )
    for turn in (0, 1):
        note = {"turnNumber": turn, "text": "\x01" * NOTE_BYTES, "public": True}
        for _ in range(NOTES_A_TURN):
            assert await connection.json(f"POST {path}", note) == {"status": "stored"}
    connection.close()
    await site.arena.ledger.submit("hog", Resign(), match_id)
    yield loads.read, f"GET {path}", 6


def _reading(request):
    @asynccontextmanager
    async def prepared(_site):
        yield loads.read, request

    return prepared


def _unread_turns(path, headers):
    @asynccontextmanager
    async def prepared(site):
        creation = "@cli:bench", CreateMatch("hog", "bob", 26, clock=_PATIENT), None
        created = await execute_all(site.arena, [creation] * OPEN_MATCHES)
        token = {"Authorization": f"Bearer {site.arena.tokens['hog']}"}
        yield loads.never_read, path, token | headers
        await execute_all(site.arena, [("@cli:bench", AbortMatch(), r.match_id) for r in created])

    return prepared


@asynccontextmanager
async def _unread_downloads(_site):
    yield loads.never_read, "/v1/export?format=events", {}


@asynccontextmanager
async def _headers(_site):
    yield (loads.huge_headers,)


@asynccontextmanager
async def _keys(site):
    token = await site.arena.add("locksmith")
    match_id = await site.arena.match("locksmith", "bob")
    await site.arena.ledger.submit("locksmith", Resign(), match_id)
    yield loads.key_changes, token, match_id


_PROOF = f"/v1/tournaments/{TOURNAMENT_ID}/proof"
COSTLY_SCENES = {
    "views": CostlyScene("An early view of its own 26×26 match, 100 a second", "views", _views),
    "notes": CostlyScene("6 readers of 128 notes of 256 KiB", "answers", _notes),
    "proof-head": CostlyScene(
        "HEAD of a 39,800-game proof", "answers", _reading(f"HEAD {_PROOF}"), True
    ),
    "proof": CostlyScene("GET of that proof", "proofs", _reading(f"GET {_PROOF}"), True),
    "cold-page": CostlyScene(
        "That tournament's cold page", "pages", _reading(f"GET /tournaments/{TOURNAMENT_ID}"), True
    ),
    "unread-sockets": CostlyScene(
        "100 unread sockets", "connections", _unread_turns("/v1/socket", loads.socket_handshake())
    ),
    "unread-polls": CostlyScene(
        "100 unread long polls", "connections", _unread_turns("/v1/turns?wait=30", {})
    ),
    "unread-streams": CostlyScene(
        "100 unread event streams",
        "connections",
        _unread_turns("/v1/turns", {"Accept": "text/event-stream"}),
    ),
    "unread-downloads": CostlyScene("100 unread downloads", "connections", _unread_downloads),
    "headers": CostlyScene("Requests with 64 MiB of headers", "MiB", _headers),
    "keys": CostlyScene("Key changes, and an earlier proof", "requests", _keys),
}
