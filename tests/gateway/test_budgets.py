"""The memory and the processor time that a caller makes a gateway spend count against it."""

import asyncio
import csv
import json
import re
import socket
from contextlib import ExitStack, closing, suppress
from html import unescape
from math import inf

import pytest

from fliplog.domain.commands import CreateMatch, StartGame
from fliplog.features.notes.by_move import MAX_TRY_BYTES
from fliplog.gateway.http.buffers import BufferBudget
from fliplog.gateway.http.cache import AnswerCache
from fliplog.gateway.http.limits import RateLimiter
from fliplog.gateway.queries import TURNS_PER_SLICE
from fliplog.gateway.reading.throttled_streams import EVENTS_PER_SLICE
from fliplog.projections.follow import catch_up
from fliplog.protocol.notes import MAX_TEXT_LENGTH, FaultReport
from tests.support.arena import RESIGN, both_stores, move, until
from tests.support.gateway_parts import execute_all, record_calls, tuned_gateway
from tests.support.noted_match import note, play
from tests.support.over_http import gateway, problem
from tests.support.tournaments import create

UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
)


def test_a_caller_over_its_share_loses_the_connection_that_has_stalled_longest():
    budget, evicted = BufferBudget(300), []
    moving, stalled, new = (budget.reserve("hog", lambda n=n: evicted.append(n)) for n in range(3))
    moving.add(50)
    stalled.add(40)
    moving.release(1)
    assert not new.has_room(20)
    new.add(20)
    assert (evicted, budget.used_by("hog")) == ([1], 69)
    stalled.add(1000)
    moving.close()
    new.release(20)
    assert (evicted, budget.used) == ([1], 0)


def test_a_full_process_evicts_from_the_caller_that_holds_most_and_refuses_no_newcomer():
    budget, evicted = BufferBudget(300), []
    for caller, size in {"a": 90, "b": 100, "c": 90, "d": 20, "player": 1}.items():
        budget.reserve(caller, lambda caller=caller: evicted.append(caller)).add(size)
    assert (evicted, budget.used) == (["b"], 201)


async def test_the_cache_is_bounded_by_bytes_and_keeps_only_what_was_costly():
    cache, made = AnswerCache(100_000, costly_seconds=inf), []
    for key in "abc":
        cache.put(key, key, 40_000, inf)
    cache.put("huge", "huge", 100_000, inf)
    assert [cache.get(key) for key in ("a", "b", "c", "huge")] == [None, "b", "c", None]

    async def make():
        made.append("cheap")
        return len(made)

    assert [await cache.compute("cheap", make) for _ in range(2)] == [1, 2]


@pytest.mark.server
async def test_replays_of_a_players_own_match_are_throttled_and_its_play_is_not(arena):
    match = await arena.match()
    await play(arena, match, 2)
    path = f"/v1/matches/{match}"
    async with tuned_gateway(arena, projector=True) as http:
        throttled = http.context.live_match_reads
        async with throttled.gate.enter("another player"):
            costly = [f"{path}/view?at=1", f"{path}/events", f"{path}/notes"]
            headers = http.headers("alice")
            reads = [asyncio.create_task(http.client.get(url, headers=headers)) for url in costly]
            await until(lambda: throttled.waiting == len(costly) or any(r.done() for r in reads))
            assert await http.turns("alice", match=match, wait=30)
            assert (await http.get(path, "alice")).is_success
            view = (await http.get(f"{path}/view", "alice")).json()
            assert (await http.act("alice", match, move(*view["validMoves"][0]))).is_success
            assert not any(read.done() for read in reads)
        assert all(answer.is_success for answer in await asyncio.gather(*reads))


@pytest.mark.server
async def test_no_ungated_route_replays_a_stream_for_an_agent_with_no_seat_in_it(
    arena, monkeypatch
):
    await arena.add("eve")
    match, tournament = await arena.match(), f"tournament:{await create(arena, 'alice', 'bob')}"
    async with gateway(arena) as http:
        reads = record_calls(monkeypatch, arena.store, "streams")
        for named, status in ((match, 403), (tournament, 404)):
            assert (await http.get(f"/v1/matches/{named}/view", "eve")).status_code == status
            assert (await http.get("/v1/turns", "eve", match=named)).status_code == status
    assert not {match, tournament} & {stream_id for wanted, _ in reads for stream_id in wanted}


@pytest.mark.server
async def test_listed_turns_and_large_bodies_count_as_their_agents_work(arena, monkeypatch):
    [first, *_] = await execute_all(arena, [CreateMatch("alice", "bob")] * 60)
    await catch_up(arena.store)
    async with gateway(arena, "projector") as http:
        await until(lambda: arena.sql("SELECT count(*) FROM turns HAVING count(*) = 60"))
        borrowed = record_calls(monkeypatch, RateLimiter, "borrow")
        assert await http.turns("alice", match=first.match_id)
        assert borrowed == []
        assert len(await http.turns("alice")) == 60
        assert [call[1:] for call in borrowed] == [("alice", TURNS_PER_SLICE)] * 2 + [("alice", 10)]
        await http.act("bob", first.match_id, RESIGN | {"note": "x" * 409_600})
        assert borrowed[-1][1:] == ("bob", pytest.approx(100, abs=1))


@pytest.mark.server
async def test_a_body_beyond_its_callers_share_is_refused_and_leaves_nothing(arena):
    arena.database.settings.max_buffer_mb, match = 1, await arena.match()
    async with tuned_gateway(arena) as http:
        refused = await http.act("bob", match, RESIGN | {"note": "x" * 400_000})
        assert problem(refused) == (429, "rate_limited")
        assert (await http.act("bob", match, RESIGN | {"note": "x" * 200_000})).is_success
        await until(lambda: http.context.limits.buffers.used == 0)


@pytest.mark.server
@both_stores
async def test_many_long_notes_are_read_whole_but_never_at_once(arena):
    match, texts = await arena.match(), [f"{n}".ljust(MAX_TEXT_LENGTH, "\x01") for n in range(6)]
    await play(arena, match, 1)
    for text in texts[:-1]:
        await note(arena, match, "alice", 0, text, FaultReport("unreadable"), public=True)
    await note(arena, match, "alice", 0, texts[-1], public=True, eval=7)
    await note(arena, match, "bob", 1, "private")
    await arena.send("bob", match, RESIGN)
    async with gateway(arena) as http:
        listed = await http.get(f"/v1/matches/{match}/notes")
        assert listed.headers["transfer-encoding"] == "chunked"
        assert [each["text"] for each in listed.json()["notes"]] == texts

        page = (await http.get(f"/matches/{match}", at=1)).text
        assert len(page) < 100_000 and "eval +7" in page and "unreadable" in page
        for text in texts[1:]:
            following = unescape(re.search(r'rel="next" href="([^"]+)"', page)[1])
            page = (await http.client.get(following)).text
            assert text in page and len(page) < 2 * MAX_TEXT_LENGTH
        assert 'rel="next"' not in page

        exported = await http.get("/v1/export", format="moves-csv", match=match)
    former_limit = csv.field_size_limit(2**30)
    [row] = csv.DictReader(exported.text.splitlines(keepends=True))
    csv.field_size_limit(former_limit)
    tries = [each["text"] for each in json.loads(row["failedTryNotes"])]
    assert (row["note"], row["failedTries"], tries[0]) == (texts[-1], "5", texts[0])
    assert len(tries) == 5 and "cut" in tries[-1] and len("".join(tries)) <= MAX_TRY_BYTES


@pytest.mark.server
@pytest.mark.parametrize("path", ["/tournaments/{}", "/v1/tournaments/{}", "/?tournament={}"])
async def test_a_cold_tournament_is_folded_in_slices_whichever_route_asks(arena, monkeypatch, path):
    games = 2 * EVENTS_PER_SLICE + 20
    tournament_id = await create(arena, "alice", "bob", games=games, concurrency=games)
    schedule = (await arena.state(f"tournament:{tournament_id}")).schedule
    starts = [StartGame(tournament_id, n, *schedule.fixture(n)[:2]) for n in range(1, games + 1)]
    await execute_all(arena, starts)
    await catch_up(arena.store)
    async with tuned_gateway(arena) as http:
        pauses = record_calls(monkeypatch, http.context.reads.gate, "pause")
        reads = record_calls(monkeypatch, arena.store, "streams")
        assert (await http.client.get(path.format(tournament_id))).status_code == 200
        shown = (await http.get(f"/v1/tournaments/{tournament_id}")).json()
    limits = {limit for wanted, limit in reads if f"tournament:{tournament_id}" in wanted}
    assert max(limits) == EVENTS_PER_SLICE
    assert pauses and len(shown["live"]) == games


@pytest.mark.server
@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/v1/socket", UPGRADE),
        ("/v1/turns", "Accept: text/event-stream\r\n"),
        ("/v1/turns?wait=60", ""),
        ("/v1/matches/{noted}/notes", ""),
    ],
    ids=["socket", "event stream", "long poll", "download"],
)
async def test_an_agent_that_never_reads_loses_its_own_connections_and_others_play_on(
    arena, path, headers
):
    arena.database.settings.max_buffer_mb = 3
    await arena.add("hog")
    noted, *_ = await execute_all(arena, [CreateMatch("hog", "bob", size=26)] * 100)
    for _ in range(3):
        await note(arena, noted.match_id, "hog", 0, "x" * MAX_TEXT_LENGTH)
    match, address = await arena.match(), path.format(noted=noted.match_id)
    sent = f"GET {address} HTTP/1.1\r\nHost: a\r\n{headers}"
    sent += f"Authorization: Bearer {arena.tokens['hog']}\r\n\r\n"
    async with tuned_gateway(arena, projector=True) as http:
        await until(lambda: arena.sql("SELECT count(*) FROM turns HAVING count(*) = 101"))
        budget, loop = http.context.limits.buffers, asyncio.get_running_loop()
        with ExitStack() as crowd:

            async def connect():
                """A client that reads the status, and then nothing. Gives that status."""
                client = crowd.enter_context(socket.socket())
                client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
                client.setblocking(False)
                await loop.sock_connect(client, ("127.0.0.1", http.client.base_url.port))
                await loop.sock_sendall(client, sent.encode())
                with suppress(ConnectionError):
                    return (await loop.sock_recv(client, 12))[-3:]

            # One stalled byte each, older than any connection's, shows who is evicted.
            evicted = []
            first = budget.reserve("hog", lambda: evicted.append("hog"))
            bystander = budget.reserve("bob", lambda: evicted.append("bob"))
            for stalled in (first, bystander):
                crowd.enter_context(closing(stalled)).add(1)
            assert await connect() in (b"101", b"200")
            await until(lambda: budget.used_by("hog") > 100_000)
            statuses = [await connect() for _ in range(12)]
            await until(lambda: evicted or b"429" in statuses)
            assert "bob" not in evicted
            assert budget.used_by("hog") <= 2**20
            assert (await http.act("alice", match, move(2, 3))).is_success
            assert await http.turns("bob", match=match, wait=30)
        await until(lambda: budget.used == 0)
