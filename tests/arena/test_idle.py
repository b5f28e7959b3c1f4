"""What tournaments cost the arena while their games go on."""

import asyncio
from unittest.mock import Mock

from fliplog.arena import service
from fliplog.arena.service import ArenaService
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime
from tests.support.arena import RESIGN, until
from tests.support.tournaments import create


class Paced(Lifetime):
    """A lifetime whose pauses take no time, but move the arena's clock."""

    def __init__(self):
        super().__init__()
        self.at, self.pauses = now(), []

    async def pause(self, seconds):
        self.pauses.append(seconds)
        self.at += round(1000 * seconds)
        await asyncio.sleep(0)


async def test_idle_tournaments_share_a_few_queries_and_a_busy_one_is_stepped_quickly(
    arena, monkeypatch
):
    ids = [await create(arena, "alice", "bob", games=2, concurrency=1) for _ in range(20)]
    await catch_up(arena.store)
    life = Paced()
    monkeypatch.setattr(service, "now", lambda: life.at)
    for name in ("read", "streams"):
        monkeypatch.setattr(arena.store, name, Mock(wraps=getattr(arena.store, name)))

    def queries():
        return arena.store.read.call_count + arena.store.streams.call_count

    async def after(seconds):
        then = life.at + 1000 * seconds
        await until(lambda: life.at > then)

    running = asyncio.create_task(ArenaService(arena.store, arena.database.identity).run(life))
    try:
        await after(15)
        since, before = life.at, queries()
        await after(5)
        assert 0 < (queries() - before) / ((life.at - since) / 1000) < 10

        tournament = await arena.state(f"tournament:{ids[0]}")
        life.pauses.clear()
        await arena.send("alice", tournament.live[1], RESIGN)
        await catch_up(arena.store)

        async def next_game_is_on():
            return list((await arena.state(f"tournament:{ids[0]}")).live) == [2]

        await until(next_game_is_on)
        await after(1)
        assert life.pauses.count(service.STEP_SECONDS) >= 30
    finally:
        life.stop()
        await running
