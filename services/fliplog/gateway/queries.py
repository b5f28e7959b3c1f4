"""The gateway's read side: streams, turns, standings, the leaderboard and agents' figures."""

from collections import defaultdict
from functools import partial

from lru import LRU
from msgspec import Raw

from fliplog.application import tournaments
from fliplog.application.agent_stats import read_stats
from fliplog.application.leaderboard import EVERY_GAME, Selection, read_ranking
from fliplog.application.notes import Reader
from fliplog.application.replay import Frame, frames_of
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import views
from fliplog.domain.restore import LostMatch
from fliplog.domain.tournament.state import Tournament
from fliplog.gateway.costly_results import CostlyResults
from fliplog.gateway.http.problems import ProblemError
from fliplog.ledger.execute import Ledger
from fliplog.ledger.streams import CAPACITY, EMPTY, Stream, read_bodies, steps
from fliplog.projections.rows import open_turn
from fliplog.protocol.commands import is_id
from fliplog.protocol.messages import Turn, encode
from fliplog.runtime.batcher import Batcher
from fliplog.runtime.clock import now
from fliplog.runtime.pacing import Gate
from fliplog.standings.agent_stats import AgentStats
from fliplog.standings.leaderboard import Leaderboard, Ranking
from fliplog.standings.report import TournamentReport
from fliplog.store.queries import turns
from fliplog.store.queries.tournaments import latest_named
from fliplog.store.rows import TurnRow

KEY_AGE_MS = 500
"""How long a revoked or rotated token may still pass."""
RANKINGS_KEPT = 1000
FITS_KEPT = 3
"""Fitted leaderboards, each of up to 16 MB: this many of all time, and as many of periods."""
STATS_MATCHES = 200
"""An agent's figures are of this many of its newest matches, so that their cost has a bound."""


class Queries:
    """Reads from the log. Requests that ask together share a round trip."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._store = ledger, ledger.store
        self._streams = Batcher(ledger.streams.fresh)
        self._bodies = Batcher(self._read_bodies)
        self._turns = Batcher(self._read_turns)
        self._agents: LRU[str, tuple[Agent, int]] = LRU(CAPACITY)
        self._rank = CostlyResults(RANKINGS_KEPT)
        self._fits, self._period_fits = CostlyResults(FITS_KEPT), CostlyResults(FITS_KEPT)

    async def stream(self, stream_id: str) -> Stream:
        if not is_id(stream_id):
            return EMPTY
        return (await self._streams(stream_id))[stream_id]

    async def match(self, match_id: str) -> tuple[Stream, Match]:
        """The match with every accepted action in it, whatever the projector has come to."""
        stream = await self.stream(match_id)
        if isinstance(stream.state, LostMatch):
            raise ProblemError("unknown_match", stream.state.explanation)
        if not isinstance(stream.state, Match):
            raise ProblemError("unknown_match", "There is no such match; check its id.")
        return stream, stream.state

    async def agent(self, agent_id: str, age_ms: int = KEY_AGE_MS) -> Agent | None:
        """Find an agent, in a cache if that is younger than `age_ms`."""
        asked_at, cached = now(), self._agents.get(agent_id)
        if cached and 0 <= asked_at - cached[1] < age_ms:
            return cached[0]
        agent = (await self.stream(agent_stream(agent_id))).state
        if not isinstance(agent, Agent):
            return None
        self._agents[agent_id] = agent, asked_at
        return agent

    async def refresh_agent(self, agent_id: str) -> None:
        """Read an agent past the cache, so that its old token stops working here at once."""
        agent = await self.agent(agent_id, 0)
        if agent and agent.agent_id != agent_id:
            await self.agent(agent.agent_id, 0)

    async def events(self, stream_id: str, after: int) -> list[str]:
        """A stream's stored events past a version."""
        firsts, bodies = await self._bodies((stream_id, after + 1))
        return bodies.get(stream_id, [])[after + 1 - firsts[stream_id] :]

    async def frames(self, match_id: str, gate: Gate) -> list[Frame]:
        """Replay a match, in slices, within a gate that the caller has entered."""
        return frames_of(await gate.collect(steps(await self.events(match_id, 0))))

    async def open_turns(self, agent_id: str) -> list[Turn[Raw]]:
        """The turns offered to an agent, less those that the log shows to be answered."""
        return (await self._turns(agent_id)).get(agent_id, [])

    async def tournament(self, tournament_id: str) -> Tournament:
        if state := await tournaments.find(self._ledger, tournament_id):
            return state
        raise ProblemError("unknown_tournament", "There is no such tournament; check its id.")

    async def latest_named(self, name: str) -> str:
        if tournament_id := await self._store.read(latest_named, name):
            return tournament_id
        raise ProblemError("unknown_tournament", "No tournament has exactly that name yet.")

    async def standings(self, tournament_id: str) -> TournamentReport:
        state = await self.tournament(tournament_id)
        read = partial(tournaments.read_report, self._ledger, tournament_id)
        return await self._rank((tournament_id, len(state.amendments)), read)

    async def ranking(self, games: Selection) -> Ranking:
        # Periods are endless, so they must neither push out the usual rankings nor hold them up.
        fits = self._period_fits if games.has_period else self._fits
        return await fits(games, partial(read_ranking, self._store, games))

    async def leaderboard(self) -> Leaderboard:
        return (await self.ranking(EVERY_GAME)).board

    async def stats(
        self, agent_id: str, reader: Reader, gate: Gate, tournament_id: str | None = None
    ) -> AgentStats:
        """An agent's figures, counted in slices within a gate that the caller has entered."""

        async def count() -> AgentStats:
            counted = await read_stats(
                self._store, agent_id, reader, tournament_id, STATS_MATCHES, gate.collect
            )
            return counted.stats

        key = agent_id, tournament_id, reader.operator, reader.agent_id == agent_id
        return await self._rank(key, count)

    async def _read_bodies(
        self, wanted: list[tuple[str, int]]
    ) -> tuple[dict[str, int], dict[str, list[str]]]:
        firsts = dict(sorted(wanted, reverse=True))
        return firsts, await read_bodies(self._store, firsts)

    async def _read_turns(self, agent_ids: list[str]) -> dict[str, list[Turn[Raw]]]:
        rows: list[TurnRow] = await self._store.read(turns.of_agents, set(agent_ids))
        streams = await self._ledger.streams.fresh([row.match_id for row in rows])
        found: dict[str, list[Turn[Raw]]] = defaultdict(list)
        uptime = await self._ledger.recent_uptime()
        for row in rows:
            match = streams[row.match_id].state
            if isinstance(match, Match) and match.to_move and match.turn_number == row.turn_number:
                view = encode(views(match)[match.to_move]).decode()
                found[row.agent_id].append(open_turn(row, view, uptime))
        return found
