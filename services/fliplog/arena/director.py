"""One step of one tournament. All that it knows is in the log, so a crash loses nothing."""

from collections.abc import Iterable, Mapping

from fliplog.application import tournaments
from fliplog.application.resubmission import annul_superseded
from fliplog.application.tournaments import ACTOR
from fliplog.arena.pairing import next_games
from fliplog.domain import instants
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.commands import Action, AnnulMatch, FinishTournament, RecordGame, StartGame
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.decide import is_out, record_game
from fliplog.domain.tournament.state import Tournament
from fliplog.ledger.execute import Ledger, trusted
from fliplog.rules import other
from fliplog.runtime.logs import log
from fliplog.runtime.wallclock import now
from fliplog.store.queries.instances import Host

_HOST_GONE = AnnulMatch("The command that ran the loser's program had stopped")


class Director:
    """A tournament's process manager: it turns ended matches into the next commands."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._superseded_seen: dict[str, int] = {}

    async def advance(
        self, tournament_id: str, state: Tournament, host: Host | None, ended: Mapping[str, int]
    ) -> Tournament:
        """Record what has `ended` (each match's id, and when), and start what can."""
        if len(state.superseded) != self._superseded_seen.get(tournament_id, 0):
            await annul_superseded(self._ledger, ACTOR, state)
            self._superseded_seen[tournament_id] = len(state.superseded)
        if state.live:
            live = {match_id: game for game, match_id in state.live.items()}
            settled = await self._settled(state, ended, host)
            records = [RecordGame(tournament_id, live[each], each) for each in settled]
            if not records and len(live) >= state.terms.concurrency:
                return state
            state = await self._execute(tournament_id, state, records)
        if state.verdict() or not (state.live or state.due()):
            state = await self._execute(tournament_id, state, [FinishTournament(tournament_id)])
            await tournaments.abort(self._ledger, ACTOR, state.live.values() if state.ended else ())
            log.info("tournament ended", tournamentId=tournament_id)
            return state
        away = () if host else state.terms.hosted
        games = next_games(state, await self._out(state), away)
        starts = [StartGame(tournament_id, n, *state.schedule.fixture(n)[:2]) for n in games]
        return await self._execute(tournament_id, state, starts)

    async def void_game(self, match_id: str) -> None:
        """Void the game of an annulled match, which reopens a tournament that was over."""
        if isinstance(match := (await self._ledger.streams.latest(match_id)).state, Match):
            where = match.setup.origin.details
            tournament_id, game = where["tournamentId"], int(where["game"])
            state = await tournaments.find(self._ledger, tournament_id)
            if state and record_game(state, game, match_id, match).events:
                await self._execute(
                    tournament_id, state, [RecordGame(tournament_id, game, match_id)]
                )

    async def _settled(
        self, state: Tournament, ended: Mapping[str, int], host: Host | None
    ) -> list[str]:
        """The ended matches to record. A hosted program's time-out is annulled if its host left."""
        settled = []
        for match_id, stream in (await self._ledger.streams.fresh(ended)).items():
            match = stream.state
            if not (isinstance(match, Match) and (result := match.result)):
                continue
            loser = match.players[other(result.winner_mark)] if result.winner_mark else None
            doubtful = result.reason == "timeout" and loser in state.terms.hosted
            if doubtful and not match.annulled:
                if not host or host.since > instants.from_text(stream.began):
                    await self._ledger.execute([trusted(ACTOR, _HOST_GONE, now(), match_id)])
                elif host.seen_at < ended[match_id]:
                    continue
            settled.append(match_id)
        return settled

    async def _out(self, state: Tournament) -> list[str]:
        """The entrants who forfeit, as last seen: starting a game finds any new revocation."""
        streams = await self._ledger.streams.get(map(agent_stream, state.terms.entrants))
        agents = (each.state for each in streams.values() if isinstance(each.state, Agent))
        return [agent.agent_id for agent in agents if is_out(state, agent)]

    async def _execute(
        self, tournament_id: str, state: Tournament, actions: Iterable[Action]
    ) -> Tournament:
        if batch := [trusted(ACTOR, action, now()) for action in actions]:
            await self._ledger.execute(batch)
            return await tournaments.find(self._ledger, tournament_id) or state
        return state
