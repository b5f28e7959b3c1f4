"""Advancing one tournament by a step. All its state is in the log, so a crash loses nothing."""

from collections.abc import Collection, Iterable, Mapping

from fliplog.arena.season import SeasonDirector
from fliplog.domain.commands import Action, FinishTournament, RecordGame, StartGame
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.decide import record_game
from fliplog.domain.tournament.state import Tournament
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.pairing import (
    forfeiting_players,
    games_of_house_bots,
    is_played_out,
    next_games,
)
from fliplog.features.tournaments.rulings import ARENA_ACTOR
from fliplog.features.tournaments.voiding import (
    abort_disqualified_games,
    abort_matches,
    annul_match,
    annul_superseded,
)
from fliplog.features.tournaments.waiting import awaited_games, held_back_games, missed_game_reason
from fliplog.ledger.execute import Ledger, trusted
from fliplog.runtime.clock import now
from fliplog.runtime.logs import log


class Director:
    """A tournament's process manager: it turns ended matches into the next commands.

    It starts no game of a program, and leaves those of two house bots to a host if there is one.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._superseded_seen: dict[str, int] = {}
        self._seasons: dict[str, SeasonDirector] = {}

    async def advance(
        self, tournament_id: str, state: Tournament, has_host: bool, ended: Collection[str]
    ) -> Tournament:
        """Record the matches that have `ended`, and start the games that can start."""
        if len(state.superseded) != self._superseded_seen.get(tournament_id, 0):
            await annul_superseded(self._ledger, ARENA_ACTOR, state)
            self._superseded_seen[tournament_id] = len(state.superseded)
        if state.barred:
            await abort_disqualified_games(self._ledger, ARENA_ACTOR, state)
        if state.live:
            await self._annul_unhosted(state)
            over = {game: id_ for game, id_ in state.live.items() if id_ in ended}
            await self._annul_missed(state, over)
            records = [RecordGame(tournament_id, game, id_) for game, id_ in over.items()]
            if not (records or state.entries) and len(state.live) >= state.terms.concurrency:
                return state
            state = await self._execute(tournament_id, state, records)
        if state.entries:
            if tournament_id not in self._seasons:
                self._seasons[tournament_id] = SeasonDirector(self._ledger, tournament_id)
            season = self._seasons[tournament_id]
            state = await self._execute(tournament_id, state, await season.checks(state))
            return await self._execute(tournament_id, state, await season.starts(state))
        if is_played_out(state):
            state = await self._execute(tournament_id, state, [FinishTournament(tournament_id)])
            await abort_matches(
                self._ledger, ARENA_ACTOR, state.live.values() if state.ended else ()
            )
            log.info("tournament ended", tournamentId=tournament_id)
            return state
        not_ours = state.program_games()
        not_ours |= games_of_house_bots(state) if has_host else 0
        waiting = await held_back_games(self._ledger, state)
        forfeiting = await forfeiting_players(self._ledger, state)
        games = next_games(state, forfeiting, among=~(not_ours | waiting))
        starts = [StartGame(tournament_id, n, *state.schedule.fixture(n)[:2]) for n in games]
        return await self._execute(tournament_id, state, starts)

    def keep_only(self, running: Collection[str]) -> None:
        """Forget what is remembered of the open tournaments that are over."""
        self._seasons = {id_: each for id_, each in self._seasons.items() if id_ in running}

    async def void_game(self, match_id: str) -> None:
        """Void the game of an annulled match, which reopens a tournament that was over."""
        if isinstance(match := (await self._ledger.streams.latest(match_id)).state, Match):
            where = match.setup.origin.details
            tournament_id, game = where["tournamentId"], int(where["game"])
            state = await find_tournament(self._ledger, tournament_id)
            if state and record_game(state, game, match_id, match).events:
                await self._execute(
                    tournament_id, state, [RecordGame(tournament_id, game, match_id)]
                )

    async def _annul_missed(self, state: Tournament, over: Mapping[int, str]) -> None:
        """Annul the ended matches that an awaited player missed, so that recording voids them."""
        if not over or not awaited_games(state):
            return
        streams = await self._ledger.streams.fresh(over.values())
        for game, match_id in over.items():
            match = streams[match_id].state
            if isinstance(match, Match) and (reason := missed_game_reason(state, game, match)):
                await annul_match(self._ledger, ARENA_ACTOR, match_id, reason)

    async def _annul_unhosted(self, state: Tournament) -> None:
        """Annul a live game whose program has no hosted seat, as a stored database may hold."""
        unhosted = state.schedule.of(state.terms.hosted) & ~state.hosted
        match_ids = [id_ for game, id_ in state.live.items() if unhosted >> game & 1]
        for match_id, stream in (await self._ledger.streams.fresh(match_ids)).items():
            result = stream.state.result if isinstance(stream.state, Match) else None
            if result is None or result.reason == "timeout":
                await annul_match(
                    self._ledger, ARENA_ACTOR, match_id, "It was in play during an upgrade"
                )

    async def _execute(
        self, tournament_id: str, state: Tournament, actions: Iterable[Action]
    ) -> Tournament:
        if batch := [trusted(ARENA_ACTOR, action, now()) for action in actions]:
            await self._ledger.execute(batch)
            return await find_tournament(self._ledger, tournament_id) or state
        return state
