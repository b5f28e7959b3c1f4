"""What tournaments cost the arena while their games go on."""

import asyncio

from fliplog.arena.service import STEP_SECONDS, ArenaService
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


class CountingStore:
    """A store that counts its queries, which are the load that a database would see."""

    def __init__(self, store):
        self.store, self.queries = store, 0

    def __getattr__(self, name):
        self.queries += name in ("read", "streams")
        return getattr(self.store, name)


async def test_idle_tournaments_share_a_few_queries_and_a_busy_one_is_stepped_quickly(arena):
    ids = [await create(arena, "alice", "bob", games=2, concurrency=1) for _ in range(20)]
    await catch_up(arena.store)
    life = Paced()
    store = CountingStore(arena.store)
    service = ArenaService(store, arena.database.identity, clock=lambda: life.at)

    async def after(seconds):
        then = life.at + 1000 * seconds
        await until(lambda: life.at > then)

    running = asyncio.create_task(service.run(life))
    try:
        await after(15)
        since, before = life.at, store.queries
        await after(5)
        assert 0 < (store.queries - before) / ((life.at - since) / 1000) < 10

        tournament = await arena.state(f"tournament:{ids[0]}")
        life.pauses.clear()
        await arena.send("alice", tournament.live[1], RESIGN)
        await catch_up(arena.store)

        async def next_game_is_on():
            return list((await arena.state(f"tournament:{ids[0]}")).live) == [2]

        await until(next_game_is_on)
        await after(1)
        assert life.pauses.count(STEP_SECONDS) >= 30
    finally:
        life.stop()
        await running
