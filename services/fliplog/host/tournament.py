"""Hosting one tournament: starting, refereeing and recording the games that have a hosted seat."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial

from msgspec.structs import replace

from fliplog.domain.agent import HOST, HOUSE_BOTS, agent_stream
from fliplog.domain.commands import AnnulMatch, FinishTournament, RecordGame, StartGame
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.errors import UnavailableError
from fliplog.features.tournaments.pairing import (
    forfeiting_players,
    games_of_house_bots,
    is_played_out,
    next_games,
)
from fliplog.features.tournaments.season.pairing import GROUP_SIZE
from fliplog.features.tournaments.voiding import abort_matches
from fliplog.features.tournaments.waiting import held_back_games, missed_game_reason
from fliplog.host.house_bots import HouseBots
from fliplog.host.notes import NoteBuffer
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.incidents import Incident
from fliplog.host.programs.seat import Entrant, Seat
from fliplog.host.programs.supervisors import SupervisorPool
from fliplog.host.referee import MatchReferee, RefereeContext
from fliplog.ledger.execute import Ledger
from fliplog.ledger.pipeline import Pipeline
from fliplog.ledger.streams import read_bodies
from fliplog.rules import Mark
from fliplog.rules.squares import MARKS
from fliplog.runtime.lifetime import Lifetime, first_completed, wait_for_event

START_SECONDS = 20.0
"""A program's own time for starting, unless the clock allows more for the first move."""
MAX_SLOW_STARTS = 2
"""After missing that limit this many times in a row, a program gets only a brief wait."""
MAX_GAMES_AT_ONCE = 64
MAX_UNCOMMITTED, MAX_UNSTORED_BYTES = 5000, 32 << 20
"""Past either, as in an outage of the database, no further game is started."""
COMMIT_SECONDS = 0.05
REFRESH_SECONDS = 0.25

_SLOW_STARTER_SECONDS = 0.1
_FIRST_POLL_SECONDS, _POLL_SHARE = 0.005, 0.05


class TournamentHost:
    """The host of one tournament's games: those of its `programs`, and those of two house bots.

    All that it knows is in the log, so another can take over at any moment. The arena service
    starts the other games, and deals with annulments and rulings.
    """

    def __init__(
        self,
        ledger: Ledger,
        tournament_id: str,
        programs: Mapping[str, Entrant],
        house_bots: HouseBots,
        note_quota: int,
        report: Callable[[Incident], None] = lambda incident: None,
        max_games: int = MAX_GAMES_AT_ONCE,
        start_seconds: float = START_SECONDS,
    ) -> None:
        self._ledger, self._id, self._programs = ledger, tournament_id, programs
        self._max_games, self._start_seconds = max_games, start_seconds
        self._notes = NoteBuffer(ledger.store, note_quota)
        self._pipeline = Pipeline(ledger, HOST, self._notes.flush)
        self._pool, self._slow_starts = SupervisorPool(), Counter[tuple[str, str | None]]()
        self._games: dict[int, asyncio.Task[None]] = {}
        self._wake_scheduler, self._commit_now, self._refreshed = (
            asyncio.Event(),
            asyncio.Event(),
            asyncio.Event(),
        )
        self._held_matches: set[str] = set()
        self._awaited_since: dict[str, float] = {}
        self._life = Lifetime()
        cores = asyncio.Semaphore(os.cpu_count() or 1)
        calls = self._await_agent, self._read_events, report
        self._context = RefereeContext(self._pipeline, self._notes, house_bots, cores, *calls)

    async def run(self) -> None:
        """Play until the log says that the tournament is over, or until cancelled.

        It waits out an outage of the database. Raises HostingError if no program can be run.
        """
        retry, pipeline = partial(self._life.retry_while_unavailable, "hosting"), self._pipeline
        try:
            await retry(lambda: pipeline.load([tournament_stream(self._id)]))
            while not self._state.ended:
                await first_completed(retry(self._schedule_games), retry(self._keep_committing))
                await retry(pipeline.commit)
            await abort_matches(self._ledger, HOST, self._state.live.values())
        finally:
            for task in self._games.values():
                task.cancel()
            await asyncio.gather(*self._games.values(), return_exceptions=True)
            self._pool.close()
            with suppress(UnavailableError, TimeoutError):
                await asyncio.wait_for(pipeline.commit(), 2)

    @property
    def _state(self) -> Tournament:
        state = self._pipeline.state(tournament_stream(self._id))
        assert isinstance(state, Tournament), "a host is given only a tournament that can be read"
        return state

    async def _schedule_games(self) -> None:
        while not self._state.ended:
            self._wake_scheduler.clear()
            for game in [game for game, task in self._games.items() if task.done()]:
                if not (task := self._games.pop(game)).cancelled():
                    task.result()
            await self._record_or_resume_games()
            if is_played_out(self._state):
                self._pipeline.submit(FinishTournament(self._id))
                return
            await self._start_games()
            await wait_for_event(self._wake_scheduler, REFRESH_SECONDS)

    async def _record_or_resume_games(self) -> None:
        """Record the hosted games that have ended, and resume any that another host left."""
        playable = self._playable_games()
        hosted = self._state.hosted_matches()
        for game in hosted.keys() & self._games.keys():
            if not playable >> game & 1:
                self._games[game].cancel()  # It has passed to another host.
        for match_id in self._held_matches.difference(hosted.values()):
            self._pipeline.release(match_id)
        self._held_matches = set(hosted.values())
        await self._pipeline.load(hosted.values())
        for game, match_id in hosted.items():
            if not isinstance(match := self._pipeline.state(match_id), Match):
                continue
            if match.result:
                if reason := missed_game_reason(self._state, game, match):
                    self._pipeline.submit(AnnulMatch(reason), match_id)
                self._pipeline.submit(RecordGame(self._id, game, match_id))
                if task := self._games.get(game):
                    task.cancel()  # Someone else ended it, perhaps while a program thinks.
            elif game not in self._games and playable >> game & 1:
                self._launch(game, match_id)

    async def _start_games(self) -> None:
        if self._pipeline.uncommitted > MAX_UNCOMMITTED or self._notes.size > MAX_UNSTORED_BYTES:
            return
        games, forfeiting = await self._next_games()
        for game in games:
            seated = self._state.schedule.fixture(game)[:2]
            await self._pipeline.load([*map(agent_stream, seated)])
            if not set(seated).isdisjoint(forfeiting):
                self._pipeline.submit(self._start_of(game))
                self._wake_scheduler.set()
            elif len(self._games) < self._max_games:
                self._launch(game, None)

    async def _next_games(self) -> tuple[list[int], list[str]]:
        """The games to start now, and the players who forfeit theirs."""
        state = self._state
        among = self._playable_games() & ~await held_back_games(self._ledger, state)
        forfeiting = await forfeiting_players(self._ledger, state)
        among &= ~self._games_outside_group(among) | state.schedule.of(forfeiting)
        return list(next_games(state, forfeiting, among, self._games)), forfeiting

    def _games_outside_group(self, among: int) -> int:
        """The set of games that wait, so that a large class's sandboxes are used again.

        One group of programs meets one guest after another, and then the next group does.
        """
        state, names = self._state, list(self._programs)
        if len(names) <= 2 * GROUP_SIZE:
            return 0
        main = state.schedule.main
        others = main.of(name for name in state.terms.entrants if name not in self._programs)
        later = state.due() & among & main.of(names) & ~others
        later &= ~sum(1 << game for game in self._games)
        room = state.terms.concurrency  # In guests, since each may have only one game at a time.
        for first in range(0, len(names), GROUP_SIZE):
            group = names[first : first + GROUP_SIZE]
            if not later & (of_group := main.of(group)):
                continue
            for place, guest in enumerate(names[first:]):
                met = main.of(group[:place]) if place < GROUP_SIZE else of_group
                if games := later & met & main.of([guest]):
                    later, room = later ^ games, room - 1
                    if not room:
                        return later
        return later

    def _playable_games(self) -> int:
        """The games that have a hosted seat and need no program that we lack, as a bit set."""
        state = self._state
        lacking = [name for name in state.terms.hosted if name not in self._programs]
        ours = state.schedule.of(list(self._programs)) | games_of_house_bots(state)
        return ours & ~state.schedule.of(lacking)

    async def _programs_of(self, game: int) -> dict[str, Entrant]:
        """The programs that play a game, by agent id."""
        seated = self._state.schedule.fixture(game)[:2]
        return {name: self._programs[name] for name in seated if name in self._programs}

    def _start_of(self, game: int) -> StartGame:
        """The command that starts a game between the players as they are now."""
        state = self._state
        black, white, _ = state.schedule.fixture(game)
        seated = zip(MARKS, (black, white), strict=True)
        hosted = tuple(
            m for m, name in seated if name in HOUSE_BOTS or state.is_program(name, game)
        )
        return StartGame(
            self._id, game, black, white, hosted, versions=state.versions(game) or None
        )

    def _launch(self, game: int, match_id: str | None) -> None:
        self._games[game] = task = asyncio.create_task(self._play(game, match_id))
        task.add_done_callback(lambda _: self._wake_scheduler.set())

    async def _play(self, game: int, match_id: str | None) -> None:
        """Start a game's programs, then create its match unless it has one, and referee it."""
        start, programs = self._start_of(game), await self._programs_of(game)
        names: dict[Mark, str] = {"B": start.black, "W": start.white}
        with ExitStack() as stack:
            seats = {}
            for mark, name in names.items():
                if name in programs:
                    seats[mark] = Seat(programs[name], self._pool)
                    stack.callback(seats[mark].stop)
                    seats[mark].start()
            faults = {}
            for mark, name in names.items():
                if name in HOUSE_BOTS:
                    await self._context.house_bots.prepare(name, self._state.terms.size)
                elif mark in seats and (fault := await self._prepare(name, seats[mark])):
                    faults[mark] = fault
            if match_id is None:
                if len(faults) == 2:
                    start = replace(start, hosted=(), unplayable=True)
                receipt = self._pipeline.submit(start)
                if receipt.code:
                    await asyncio.sleep(REFRESH_SECONDS)  # The arena has filled the concurrency.
                if not (match_id := receipt.match_id):
                    return
                self._pipeline.hold(match_id)
                self._held_matches.add(match_id)
            referee = MatchReferee(self._context, match_id, seats)
            for mark, fault in faults.items():
                referee.resign(mark, fault)
            await referee.play()

    async def _prepare(self, name: str, seat: Seat) -> ProgramError | None:
        """Wait until a program is ready. Returns its fault if it cannot play."""
        terms = self._state.terms
        seconds = max(
            self._start_seconds, terms.clock.allowance(terms.clock.initial_ms or 0) / 1000
        )
        program = name, seat.entrant.digest
        is_slow_starter = self._slow_starts[program] >= MAX_SLOW_STARTS
        fault = await seat.prepare(
            terms.size, _SLOW_STARTER_SECONDS if is_slow_starter else seconds
        )
        if seat.not_ready:
            self._slow_starts[program] += 1
        else:
            del self._slow_starts[program]
        return fault

    async def _keep_committing(self) -> None:
        """Commit in batches, and look out for remote agents' moves and operators' commands."""
        refreshed_at = time.monotonic()
        while True:
            pause = COMMIT_SECONDS if self._games else REFRESH_SECONDS
            if self._awaited_since:
                waited = time.monotonic() - max(self._awaited_since.values())
                pause = min(pause, max(_FIRST_POLL_SECONDS, _POLL_SHARE * waited))
            await wait_for_event(self._commit_now, pause)
            self._commit_now.clear()
            await self._pipeline.commit()
            self._wake_scheduler.set()  # There may be room for more games now.
            if self._awaited_since or time.monotonic() - refreshed_at > REFRESH_SECONDS:
                hosted = self._state.hosted_matches().values()
                if await self._pipeline.refresh([tournament_stream(self._id), *hosted]):
                    self._wake_scheduler.set()
                refreshed_at = time.monotonic()
                self._refreshed.set()
                self._refreshed.clear()

    async def _await_agent(self, match_id: str, match: Match) -> None:
        """Wait until a match has changed, as it does when its remote player moves."""
        self._awaited_since[match_id] = time.monotonic()
        self._commit_now.set()
        try:
            while self._pipeline.state(match_id) == match:
                await self._refreshed.wait()
        finally:
            del self._awaited_since[match_id]

    async def _read_events(self, match_id: str) -> list[str]:
        async def read() -> list[str]:
            await self._pipeline.commit()
            return (await read_bodies(self._ledger.store, {match_id: 1}))[match_id]

        return await self._life.retry_while_unavailable("hosting", read)
