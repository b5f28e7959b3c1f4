"""Samples of an open tournament's ratings over time. A version's last sample is its own rating."""

import asyncio
import time
from collections.abc import Collection
from math import isqrt
from typing import NamedTuple

from sqlalchemy import Connection, select

from fliplog.domain import instants
from fliplog.domain.tournament.state import ResultSheet, Tournament
from fliplog.features.ratings import Rating
from fliplog.features.tournaments.standings.table import ratings_of
from fliplog.runtime.clock import now
from fliplog.store.contract import Store
from fliplog.store.tables import rating_samples
from fliplog.store.upsert import upsert

MIN_PAUSE_SECONDS, PAUSE_PER_SECOND_OF_COST = 1, 50
_SECONDS_OF_FIRST_PERIOD = 9


class RatingSample(NamedTuple):
    """A version's rating at one time, from the field's mean, with its 95% margin."""

    agent_id: str
    version: int
    sampled_at: int
    rating: int
    margin: int


class RatingSampler:
    """Fits one tournament's ratings as its results change, and stores them."""

    def __init__(self, store: Store, tournament_id: str) -> None:
        self._store, self._id = store, tournament_id
        self._sheet: ResultSheet | None = None
        self._unplayed, self._next_at = -1, 0.0
        self._versions: dict[str, int] = {}
        self.ratings: dict[str, Rating] = {}

    async def sample_if_due(self, state: Tournament) -> None:
        if time.monotonic() >= self._next_at:
            await self.sample(state)

    async def sample_if_played(self, state: Tournament, agent_id: str) -> None:
        """Store the ratings before an entrant's version is replaced, if it has new results."""
        own, left = state.schedule.main.of([agent_id]), _without_result(state)
        version = state.entries and state.entries.current[agent_id].version
        is_sampled = self._versions.get(agent_id) == version
        if own & (self._unplayed ^ left if is_sampled else ~left):
            await self.sample(state)

    async def sample(self, state: Tournament) -> None:
        if state.sheet is self._sheet or not (state.entries and state.entries.current):
            return
        at = now()
        self.ratings, cost = await asyncio.to_thread(_timed_fit, state)
        current, period = state.entries.current, _period(state, at)
        rows = [
            (self._id, name, current[name].version, period, at, round(each.elo), round(each.margin))
            for name, each in sorted(self.ratings.items())
        ]
        await self._store.write(upsert, rating_samples, rows)
        self._sheet = state.sheet
        self._unplayed = _without_result(state)
        self._versions = {name: entry.version for name, entry in current.items()}
        self._next_at = time.monotonic() + max(MIN_PAUSE_SECONDS, PAUSE_PER_SECOND_OF_COST * cost)


def samples_of(
    connection: Connection, tournament_id: str, agent_ids: Collection[str]
) -> list[RatingSample]:
    """All the samples of these entrants, each one's oldest first."""
    r = rating_samples.c
    query = select(*map(r.__getitem__, RatingSample._fields)).filter_by(tournament_id=tournament_id)
    ours = query.where(r.agent_id.in_(agent_ids)).order_by(r.agent_id, r.version, r.period)
    return list(map(RatingSample._make, connection.execute(ours)))


def _without_result(state: Tournament) -> int:
    return state.unplayed | state.live_games()


def _timed_fit(state: Tournament) -> tuple[dict[str, Rating], float]:
    began = time.thread_time()
    return ratings_of(state), time.thread_time() - began


def _period(state: Tournament, at: int) -> int:
    """The period in which only a version's last sample is kept.

    Periods grow with the season's age, so that a term has about a thousand.
    """
    assert state.entries
    first = instants.from_text(next(iter(state.entries)).submission.submitted_at)
    return isqrt(max(0, at - first) // (1000 * _SECONDS_OF_FIRST_PERIOD))
