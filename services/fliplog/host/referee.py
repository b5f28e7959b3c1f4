"""The referee's loop for one match: ask the seat that is to move, and submit its answer."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass

import msgspec

from fliplog.client.view import view_of
from fliplog.domain import instants
from fliplog.domain.commands import AbortMatch, HostedMove, HostedResign, HostedTimeOut
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import View, view_for
from fliplog.host.house_bots import HouseBots
from fliplog.host.notes import NoteBuffer
from fliplog.host.programs.errors import HostingError, ProgramError
from fliplog.host.programs.history import History, from_events
from fliplog.host.programs.incidents import Incident, Outcome, TurnAttempts, notes_to_store
from fliplog.host.programs.seat import Seat
from fliplog.ledger.pipeline import Pipeline
from fliplog.protocol.messages import Turn
from fliplog.rules import Mark
from fliplog.runtime.clock import now, wall_time


@dataclass(frozen=True)
class RefereeContext:
    """What the referees of one tournament share.

    A player holds one of the `cores` while it thinks. `await_agent` returns once a match differs
    from the given state, `read_events` gives a match's stored events, and `report` is called with
    each fault.
    """

    pipeline: Pipeline
    notes: NoteBuffer
    house_bots: HouseBots
    cores: asyncio.Semaphore
    await_agent: Callable[[str, Match], Awaitable[None]]
    read_events: Callable[[str], Awaitable[list[str]]]
    report: Callable[[Incident], None]


class MatchReferee:
    """The referee of one match. `seats` are its programs; any other hosted seat is a house bot.

    It never waits for a commit. So the pipeline may take moves back, when someone else has changed
    the match meanwhile, and the referee then plays on from the position that the log has.
    """

    def __init__(self, context: RefereeContext, match_id: str, seats: Mapping[Mark, Seat]) -> None:
        self._context, self._pipeline = context, context.pipeline
        self._match_id, self._seats = match_id, seats
        self._histories: dict[Mark, History] = {}
        self._next_turn: dict[Mark, int] = {}

    def resign(self, mark: Mark, fault: ProgramError) -> None:
        """Resign for a program that cannot play, before its opponent can fail too."""
        if match := self._in_play():
            self._buffer_notes(match, mark, itertools.count(), (fault, "resigned"))
            self._pipeline.submit(HostedResign(mark), self._match_id)

    async def play(self) -> None:
        """Play until the match is over. Raises HostingError."""
        while (match := self._in_play()) and (mark := match.to_move):
            if not match.is_hosted(mark):
                await self._context.await_agent(self._match_id, match)
            elif self._cannot_resume(match, mark):
                reason = "It was interrupted, and a lab program cannot take up a game"
                self._pipeline.submit(AbortMatch(reason), self._match_id)
            else:
                async with self._context.cores:
                    ask = self._ask_program if mark in self._seats else self._ask_house_bot
                    await ask(match, mark)

    def _in_play(self) -> Match | None:
        match = self._pipeline.state(self._match_id)
        return match if isinstance(match, Match) and match.to_move else None

    def _is_current(self, match: Match) -> bool:
        current = self._pipeline.state(self._match_id)
        return current is match or current == match

    def _cannot_resume(self, match: Match, mark: Mark) -> bool:
        """Whether a lab program joins mid-game. Its protocol cannot tell it its earlier moves."""
        if not (seat := self._seats.get(mark)):
            return False
        if match.turn_number < self._next_turn.get(mark, 0):
            seat.stop()  # One of its moves was taken back.
            del self._next_turn[mark]
        joins_mid_game = mark not in self._next_turn and mark in match.movers
        return joins_mid_game and seat.entrant.protocol == "lab"

    async def _ask_house_bot(self, match: Match, mark: Mark) -> None:
        square, charged_ms = await self._context.house_bots.choose(match, mark)
        if self._is_current(match):
            self._pipeline.submit(HostedMove(*square, charged_ms), self._match_id)

    async def _ask_program(self, match: Match, mark: Mark) -> None:
        """Ask a program for one turn's move, and ask again after each fault that is forgiven."""
        seat, tries, numbers = self._seats[mark], TurnAttempts(), itertools.count()
        offered_at, allowed_ms, charged_ms = now(), match.allowance_ms, 0
        self._next_turn[mark] = match.turn_number + 1
        while True:
            left_ms, square, error = allowed_ms - charged_ms, None, None
            position = await self._position(match, mark, left_ms)
            try:
                square = await seat.choose(position, tries.rejected, left_ms)
            except HostingError:
                raise
            except ProgramError as fault:
                error = fault
            charged_ms += seat.spent_ms
            if not self._is_current(match):
                return
            if error is None:
                self._buffer_notes(match, mark, numbers)
                action = HostedMove(*square, charged_ms) if square else HostedResign(mark)
                self._pipeline.submit(action, self._match_id)
                if square and isinstance(position, History):
                    self._histories[mark] = position.then(square)
                return
            if charged_ms > allowed_ms:
                if error.kind == "too_slow":
                    error = ProgramError(error.kind, f"ran out of time: it {error}")
                self._buffer_notes(match, mark, numbers, (error, "lost"))
                credited_ms = max(0, now() - offered_at - charged_ms)
                began = now() - credited_ms - charged_ms
                self._pipeline.submit(HostedTimeOut(began, credited_ms), self._match_id)
                return
            outcome = tries.judge(seat, error, match.setup.max_illegal_moves)
            if outcome == "rejected" and error.square:
                self._buffer_notes(match, mark, numbers)
                self._pipeline.submit(HostedMove(*error.square, charged_ms), self._match_id)
                if not (later := self._in_play()):
                    self._context.report(self._incident(match, mark, tries.forfeit(), "lost"))
                    return
                match = later
                continue
            self._buffer_notes(match, mark, numbers, (error, outcome))
            if outcome == "resigned":
                self._pipeline.submit(HostedResign(mark), self._match_id)
                return

    async def _position(self, match: Match, mark: Mark, left_ms: int) -> View | History:
        """The position as the seat's protocol needs it: a view for jsonl, and else a history."""
        view, entrant = view_for(match, mark), self._seats[mark].entrant
        if entrant.protocol != "jsonl":
            known = self._histories.get(mark) or History.starting(match.board.start(view.size))
            return known.up_to(view) or await self._read_history(view.turn_number)
        if not entrant.told_clock:
            return view
        # The program will hold its deadline against this machine's own clock.
        deadline, bank_ms = instants.to_text(wall_time() + left_ms), match.bank_ms(mark)
        return view_of(Turn(self._match_id, view.you, view, deadline, None, bank_ms))

    async def _read_history(self, turn_number: int) -> History:
        bodies = await self._context.read_events(self._match_id)
        return from_events([msgspec.json.decode(body) for body in bodies], turn_number)

    def _buffer_notes(
        self,
        match: Match,
        mark: Mark,
        numbers: Iterator[int],
        fault: tuple[ProgramError, Outcome] | None = None,
    ) -> None:
        incident = self._incident(match, mark, *fault) if fault else None
        where = match.players[mark], self._match_id, match.turn_number
        for note, report in notes_to_store(self._seats[mark], incident):
            self._context.notes.add(where, next(numbers), note, report)
        if incident:
            self._context.report(incident)

    def _incident(
        self, match: Match, mark: Mark, error: ProgramError, outcome: Outcome
    ) -> Incident:
        agent_id, lines = match.players[mark], self._seats[mark].transcript()
        return Incident(self._match_id, agent_id, match.turn_number, error, lines, outcome)
