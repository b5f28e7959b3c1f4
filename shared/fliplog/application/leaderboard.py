"""Reading the leaderboard."""

import asyncio

from fliplog.standings.leaderboard import Leaderboard, leaderboard
from fliplog.standings.rating_rule import RATING_RULE
from fliplog.store.contract import Store
from fliplog.store.queries.ratings import rated


async def read_leaderboard(store: Store, size: int | None = None) -> Leaderboard:
    outcomes = await store.read(rated, RATING_RULE, size)
    return await asyncio.to_thread(leaderboard, outcomes)
