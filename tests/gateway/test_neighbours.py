"""Play comes first: what readers and watchers may make a gateway do, by count and by order."""

import asyncio
from contextlib import ExitStack, asynccontextmanager
from itertools import pairwise

import pytest

from fliplog.domain.clock import Clock
from fliplog.features.matches.export import FORMATS
from fliplog.gateway.live import watchers as watching
from fliplog.gateway.live.subscriptions import Subscriptions
from fliplog.gateway.live.turn_lag import TurnLag
from fliplog.gateway.live.watchers import Watchers
from fliplog.queue.contract import Message
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime import pacing
from fliplog.runtime.lifetime import Lifetime, together
from fliplog.runtime.pacing import ActivityTracker, Gate
from tests.support.arena import RESIGN, SECRET, move, until
from tests.support.gateway_parts import record_calls, tuned_gateway


@pytest.fixture
async def served(arena):
    """A client of a running gateway, and that gateway's context."""
    async with tuned_gateway(arena, projector=True) as http:
        yield http, http.context


@asynccontextmanager
async def waiting_at_the_gate(served, paths):
    """Hold the gate, as a slow search does, with a request for each path waiting there."""
    http, context = served
    async with context.reads.gate.enter("a slow search"):
        answers = [asyncio.create_task(http.client.get(path)) for path in paths]
        await until(lambda: context.reads.waiting == len(paths) or any(a.done() for a in answers))
        yield answers
        assert not any(answer.done() for answer in answers)


@pytest.mark.server
async def test_every_costly_read_waits_at_one_gate_and_play_does_not(arena, served):
    (http, context), match, ended = served, await arena.match(), await arena.match()
    await arena.send("bob", ended, RESIGN)
    paths = [f"/v1/export?format={name}&match={ended}" for name in FORMATS]
    paths += ["/v1/export", "/v1/matches?search=nobody", "/?q=nobody", f"/matches/{match}"]
    paths += ["/leaderboard", "/v1/leaderboard", "/agents/alice", "/tournaments", "/v1/seeks"]
    paths += [f"/v1/matches/{match}", f"/v1/matches/{match}/events", "/v1/checkpoint"]
    async with waiting_at_the_gate(served, paths) as answers:
        assert not context.activity.is_on
        assert (await http.act("alice", match, move(2, 3))).status_code == 200
        assert await http.turns("bob", wait=30, match=match)
        for own in ("", "/events", "/view"):
            assert (await http.get(f"/v1/matches/{match}{own}", "bob")).status_code == 200
        assert (await http.get(f"/v1/matches/{match}/view", "bob", at=0)).json()["turnNumber"] == 0
    assert {answer.status_code for answer in await asyncio.gather(*answers)} == {200}


@pytest.mark.server
async def test_those_who_wait_for_one_page_share_it_and_none_gets_an_old_one(arena, served):
    (http, _), match = served, await arena.match(clock=Clock(initial_ms=600_000))
    assert await http.turns("alice", match=match, wait=30)
    async with waiting_at_the_gate(served, [f"/matches/{match}"] * 20) as answers:
        pass
    # The running clock is given in milliseconds, so pages that were made apart would differ.
    [page] = {each.text for each in await asyncio.gather(*answers)}
    assert "data-left" in page and "White resigns" not in page
    await arena.send("bob", match, RESIGN)
    assert "White resigns" in (await http.client.get(f"/matches/{match}")).text


@pytest.mark.server
async def test_a_large_page_and_an_export_are_made_in_slices(arena, served, monkeypatch):
    (http, context), matches = served, [await arena.match(size=26) for _ in range(3)]
    await until(lambda: listed(http, 3))
    monkeypatch.setattr(pacing, "SLICE_SECONDS", -1)
    pauses = record_calls(monkeypatch, Gate, "pause")
    entries = record_calls(monkeypatch, context.reads.gate, "enter")
    assert len((await http.get("/v1/export", format="csv")).text.splitlines()) == 4
    assert len(pauses) == 2 * 3, "each match is read, and then written"
    assert len(entries) > 1
    assert (await http.get(f"/matches/{matches[0]}")).status_code == 200
    assert len(pauses) > 26 * 26


async def listed(http, count):
    return len((await http.get("/v1/matches")).json()["matches"]) == count


@asynccontextmanager
async def watched(arena):
    """Watchers that are served, and their queue. No poll comes after the first."""
    queue, life, play = MemoryQueue(1), Lifetime(), ActivityTracker()
    subscriptions = Subscriptions(queue, play, TurnLag(SECRET, life.stalls))
    watchers = Watchers(arena.store, subscriptions, play, poll_seconds=3600)
    work = asyncio.create_task(together(subscriptions.run(life), watchers.run(life)))
    await life.ready()
    try:
        yield watchers, queue, play
    finally:
        life.stop()
        work.cancel()
        await asyncio.wait([work])


async def test_a_receipt_for_anyone_is_a_sign_of_play(arena):
    async with watched(arena) as (_, queue, play):
        assert not play.is_on
        await queue.publish("receipts", [Message("alice", b"{}", {})])
        await until(lambda: play.is_on)


async def test_a_thousand_watchers_share_one_read_and_wake_a_few_at_a_time(arena):
    match = await arena.match()
    async with watched(arena) as (watchers, queue, _):
        with ExitStack() as stack:
            crowd = [stack.enter_context(watchers.watch(match, 0)) for _ in range(1001)]
            await asyncio.gather(*map(watchers.next_events, crowd))
            stalled, woken = crowd.pop(), []

            async def hear(watcher):
                woken.extend(await watchers.next_events(watcher))

            heard = asyncio.gather(*map(hear, crowd))
            await arena.send("alice", match, move(2, 3))
            await queue.publish("events", [Message(match, b"", {})])
            counts = [0]
            while not heard.done():
                await asyncio.sleep(0)
                counts.append(len(woken))
            assert len(woken) == 1000 and "DiscPlaced" in woken[0]
            assert all(event is woken[0] for event in woken)
            at_once = max(later - earlier for earlier, later in pairwise(counts))
            assert at_once == watching.WATCHERS_PER_SLICE
            assert await watchers.next_events(stalled) == woken[:1]
