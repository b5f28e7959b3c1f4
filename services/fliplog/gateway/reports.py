"""The costly reports that anyone may ask for: standings, rankings and agents' figures."""

from functools import partial

from fliplog.domain.tournament.state import Tournament
from fliplog.features.leaderboard.queries import Selection
from fliplog.features.leaderboard.ranking import Ranking
from fliplog.features.leaderboard.reading import read_ranking
from fliplog.features.notes.reading import Reader
from fliplog.features.stats.figures import AgentStats
from fliplog.features.stats.reading import read_stats
from fliplog.features.tournaments.loading import find_shown, find_tournament
from fliplog.features.tournaments.queries import events_of, latest_named
from fliplog.features.tournaments.reading import read_report
from fliplog.features.tournaments.standings.report import TournamentReport
from fliplog.gateway.http.cache import AnswerCache, struct_size
from fliplog.gateway.http.problems import ProblemError
from fliplog.ledger.execute import Ledger
from fliplog.protocol.commands import is_id
from fliplog.runtime.pacing import Gate

STATS_MATCHES = 200
"""An agent's figures are of this many of its newest matches, so that their cost has a bound."""


class Reports:
    """The reports, each computed through the gateway's cache. Call them within a gate."""

    def __init__(self, ledger: Ledger, cache: AnswerCache) -> None:
        self._ledger, self._store, self._cache = ledger, ledger.store, cache

    async def tournament(self, tournament_id: str) -> Tournament:
        """A tournament for a command: from the log alone, which is folded before it is sent."""
        if state := await find_tournament(self._ledger, tournament_id):
            return state
        raise _unknown_tournament()

    async def shown_tournament(self, tournament_id: str) -> Tournament:
        """A tournament for a reader, which may have begun at a snapshot."""
        if state := await find_shown(self._ledger, tournament_id):
            return state
        raise _unknown_tournament()

    async def require_tournament(self, tournament_id: str) -> None:
        """Raise a 404 unless the tournament exists. This reads only its first event."""
        if not is_id(tournament_id):
            raise _unknown_tournament()
        first_events = await self._store.read(events_of, tournament_id, 0, 1)
        if not first_events:
            raise _unknown_tournament()

    async def latest_named(self, name: str) -> str:
        if tournament_id := await self._store.read(latest_named, name):
            return tournament_id
        raise ProblemError("unknown_tournament", "No tournament has exactly that name yet.")

    async def standings(self, tournament_id: str) -> TournamentReport:
        state = await self.shown_tournament(tournament_id)
        read = partial(read_report, self._ledger, tournament_id)
        return await self._cache.compute(("standings", tournament_id, len(state.amendments)), read)

    async def ranking(self, games: Selection) -> Ranking:
        read = partial(read_ranking, self._store, games)
        return await self._cache.compute(("ranking", games), read, _ranking_size)

    async def stats(
        self, agent_id: str, reader: Reader, gate: Gate, tournament_id: str | None = None
    ) -> AgentStats:
        """An agent's figures, counted in slices within a gate that the caller has entered."""

        async def count() -> AgentStats:
            counted = await read_stats(
                self._store, agent_id, reader, tournament_id, STATS_MATCHES, gate.collect
            )
            return counted.stats

        key = "stats", agent_id, tournament_id, reader.operator, reader.agent_id == agent_id
        return await self._cache.compute(key, count)


def _unknown_tournament() -> ProblemError:
    return ProblemError("unknown_tournament", "There is no such tournament; check its id.")


def _ranking_size(ranking: Ranking) -> int:
    return struct_size(ranking.board) + ranking.ranked.size + ranking.everyone.size
