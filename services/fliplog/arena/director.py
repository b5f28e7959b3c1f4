"""One step of one tournament. All that it knows is in the log, so a crash loses nothing."""

import asyncio
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, Protocol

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
from fliplog.store.queries import annulments, instances
from fliplog.store.queries.instances import Host

MOST_REPLAYS = 2
"""A game that was played again this often is annulled no more for a delay."""

_HOST_GONE = "The command that ran the loser's program had stopped"
_HOST_NEW = "The game began before the command that now runs the loser's program"


class TimeOut(NamedTuple):
    """A hosted program's loss on time, in a game that has had `replays` already."""

    game: int
    match_id: str
    agent_id: str
    turn_number: int
    allowed_ms: int
    replays: int


class Hosting(Protocol):
    """A host in the director's own process, which knows how its programs are doing.

    It has run them `since` that time, and sets `news` when it may `admit` another game.
    """

    since: int
    news: asyncio.Event

    def admit(self, state: Tournament, out: Collection[str]) -> list[int]: ...

    def excuse(self, loss: TimeOut) -> str | None: ...


class Director:
    """A tournament's process manager: it turns ended matches into the next commands."""

    def __init__(self, ledger: Ledger, hosting: Hosting | None = None) -> None:
        self._ledger, self._hosting = ledger, hosting
        self._superseded_seen: dict[str, int] = {}

    async def advance(
        self, tournament_id: str, state: Tournament, host: Host | None, ended: Mapping[str, int]
    ) -> Tournament:
        """Record what has `ended` (each match's id, and when), and start what can."""
        if len(state.superseded) != self._superseded_seen.get(tournament_id, 0):
            await annul_superseded(self._ledger, ACTOR, state)
            self._superseded_seen[tournament_id] = len(state.superseded)
        if state.barred:
            await tournaments.abort_barred(self._ledger, ACTOR, state)
        if state.live:
            live = {match_id: game for game, match_id in state.live.items()}
            settled = await self._settled(tournament_id, state, ended, host)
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
        out = await self._out(state)
        games = self._hosting.admit(state, out) if self._hosting else next_games(state, out, away)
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
        self, tournament_id: str, state: Tournament, ended: Mapping[str, int], host: Host | None
    ) -> list[str]:
        """The ended matches to record. A time-out that was its host's doing is annulled first."""
        settled = []
        for match_id, stream in (await self._ledger.streams.fresh(ended)).items():
            match = stream.state
            if not (isinstance(match, Match) and match.result):
                continue
            if loss := await self._hosted_time_out(tournament_id, state, match_id, match):
                began = instants.from_text(stream.began)
                if self._hosting:
                    why = _HOST_NEW if self._hosting.since > began else self._hosting.excuse(loss)
                elif not host or host.since > began:
                    why = await self._absence(tournament_id, began, loss)
                elif host.seen_at < ended[match_id]:
                    continue
                else:
                    why = None
                if why:
                    await self._ledger.execute([trusted(ACTOR, AnnulMatch(why), now(), match_id)])
                elif not (self._hosting or host):
                    continue  # The host will judge it when it is back, or else the next one.
            settled.append(match_id)
        return settled

    async def _hosted_time_out(
        self, tournament_id: str, state: Tournament, match_id: str, match: Match
    ) -> TimeOut | None:
        result, clock = match.result, match.setup.clock
        if not (result and result.reason == "timeout" and result.winner_mark and clock):
            return None
        mark, game = other(result.winner_mark), int(match.setup.origin.details["game"])
        if match.annulled or match.players[mark] not in state.terms.hosted:
            return None
        voided = await self._ledger.store.read(annulments.voided, tournament_id)
        replays = sum(v.game == game and v.match_id not in state.superseded for v in voided)
        allowed = clock.allowance(match.banks_ms[mark])
        return TimeOut(game, match_id, match.players[mark], match.turn_number, allowed, replays)

    async def _absence(self, tournament_id: str, began: int, loss: TimeOut) -> str | None:
        """What is known of a host that was missed, as the reason to annul a loss."""
        host = (await self._ledger.store.read(instances.unwithdrawn_hosts)).get(tournament_id)
        if not host:
            return _HOST_GONE
        if host.since > began:
            return _HOST_NEW
        silence = now() - host.seen_at
        if silence < instances.SILENT_MS or loss.replays >= MOST_REPLAYS:
            return None
        return (
            f"The command that ran the loser's program had sent no heartbeat for"
            f" {silence / 1000:.1f} s: it was held up or killed"
        )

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
