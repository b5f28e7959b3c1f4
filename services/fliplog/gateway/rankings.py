"""Standings and the leaderboard, which anyone may ask for and which can be costly to work out."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from fliplog.application import tournaments
from fliplog.domain.tournament.state import Tournament
from fliplog.gateway.problems import ProblemError
from fliplog.ledger.execute import Ledger
from fliplog.standings.leaderboard import Leaderboard
from fliplog.standings.report import TournamentReport

_T = TypeVar("_T")
COSTLY_SECONDS = 0.1
KEPT_FOR_TIMES_ITS_COST = 10


class Rankings:
    """One is worked out at a time, and a costly one is kept for a while."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._working = ledger, asyncio.Lock()
        self._kept: dict[object, tuple[float, Any]] = {}

    async def state(self, tournament_id: str) -> Tournament:
        if state := await tournaments.find(self._ledger, tournament_id):
            return state
        raise ProblemError("unknown_tournament", "There is no such tournament; check its id.")

    async def tournament(self, tournament_id: str) -> TournamentReport:
        await self.state(tournament_id)
        read = partial(tournaments.read_report, self._ledger, tournament_id)
        return await self._sparingly(tournament_id, read)

    async def leaderboard(self, size: int | None = None) -> Leaderboard:
        read = partial(tournaments.read_leaderboard, self._ledger.store, size)
        return await self._sparingly(size, read)

    async def _sparingly(self, key: object, work: Callable[[], Awaitable[_T]]) -> _T:
        async with self._working:
            began = time.monotonic()
            self._kept = {each: kept for each, kept in self._kept.items() if kept[0] > began}
            found: _T = self._kept[key][1] if key in self._kept else await work()
            if (cost := time.monotonic() - began) > COSTLY_SECONDS:
                self._kept.setdefault(key, (began + KEPT_FOR_TIMES_ITS_COST * cost, found))
            return found
