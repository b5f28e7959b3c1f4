"""Playing a local program as a remote agent, in all its matches, for `fliplog connect`."""

import asyncio
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

import msgspec

from fliplog.client.runner import Noted, play_turns
from fliplog.client.session import Session
from fliplog.client.view import view_of
from fliplog.domain.commands import Move, Resign, Seek
from fliplog.domain.events import MatchCreated
from fliplog.domain.match.view import View
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.history import History, from_events
from fliplog.host.programs.incidents import Incident, Outcome, TurnAttempts, notes_to_store
from fliplog.host.programs.seat import Entrant, Seat
from fliplog.protocol.messages import Turn
from fliplog.rules import Square

MAX_PROCESSES = 64
_NOTABLE_WAIT_MS = 20


@dataclass
class _OpenTurn:
    """A turn that a program is being asked to answer. Times are those of `time.monotonic`."""

    turn: Turn[View]
    received_at: float
    asked_at: float | None = None
    answered_at: float | None = None
    resigned: bool = False
    tries: TurnAttempts = field(default_factory=TurnAttempts)


@dataclass
class _LiveMatch:
    seat: Seat
    question: _OpenTurn
    history: History | None = None
    busy: bool = False


class ProgramPlayer:
    """The player of a program's matches, with one process for each match.

    A process holds one of the `cores` while it thinks. Beyond `max_processes`, the one that has
    been idle longest is stopped, and started again on its next turn. Each fault is stored as a
    note, and given to `report`.
    """

    def __init__(
        self,
        entrant: Entrant,
        session: Session,
        report: Callable[[Incident], object],
        cores: asyncio.Semaphore,
        max_processes: int = MAX_PROCESSES,
    ) -> None:
        self._entrant, self._session, self._report = entrant, session, report
        self._cores, self._max_processes = cores, max_processes
        self._games: dict[str, _LiveMatch] = {}

    async def answer(self, turn: Turn[View]) -> Noted:
        question = _OpenTurn(turn, time.monotonic())
        if game := self._games.pop(turn.match_id, None):
            if turn.view.turn_number <= game.question.turn.view.turn_number:
                game.seat.stop()  # One of its moves never reached the match.
            self._send_notes(game)  # What it wrote after its answer is about that answer.
            game.question = question
        else:
            game = _LiveMatch(Seat(self._entrant), question)
        self._games[turn.match_id] = game
        if fault := self._entrant.fault:
            return self._resign(game, fault)
        stateless = self._entrant.protocol == "jsonl"
        view = view_of(turn) if self._entrant.told_clock else turn.view
        position = view if stateless else await self._history(game, turn)
        while True:
            try:
                square = await self._choose(game, position)
                break
            except ProgramError as error:
                if not await self._may_retry(game, error):
                    return self._resign(game, error)
        if square and game.history:
            game.history = game.history.then(square)
        notes = game.seat.take_notes()
        for note in notes[1:]:
            self._session.note(turn.match_id, turn.view.turn_number, note)
        return Noted(Move(*square) if square else Resign(), notes[0] if notes else None)

    def finish(self, final: Turn[View]) -> None:
        """Stop the process of a match that has ended, and explain a loss by time or forfeit."""
        if not (game := self._games.pop(final.match_id, None)):
            return
        question, result = game.question, final.result
        on_our_turn = final.view.turn_number == question.turn.view.turn_number
        lost = result and on_our_turn and not question.resigned
        reason = result.reason if result and lost else None
        late = ProgramError("too_slow", _explain_timeout(game)) if reason == "timeout" else None
        game.seat.stop()
        if late:
            self._store(game, late, "lost")
        elif reason == "forfeit" and question.tries.rejected:
            self._report(_incident(game, question.tries.forfeit(), "lost"))
        self._send_notes(game)

    def close(self) -> None:
        while self._games:
            self._games.popitem()[1].seat.stop()

    async def _history(self, game: _LiveMatch, turn: Turn[View]) -> History:
        known = game.history and game.history.up_to(turn.view)
        game.history = known or from_events(
            await self._session.events(turn.match_id), turn.view.turn_number
        )
        return game.history

    async def _choose(self, game: _LiveMatch, position: View | History) -> Square | None:
        question = game.question
        async with self._cores:
            self._stop_idle_programs(game)
            game.busy, question.answered_at = True, None
            question.asked_at = question.asked_at or time.monotonic()
            try:
                return await game.seat.choose(position, question.tries.rejected)
            finally:
                game.busy, question.answered_at = False, time.monotonic()

    async def _may_retry(self, game: _LiveMatch, error: ProgramError) -> bool:
        """Whether the program may try again. If so, the failed try is counted here, once."""
        turn = game.question.turn
        limit = await self._max_illegal_moves(turn.match_id) if game.seat.can_retry else None
        outcome = game.question.tries.judge(game.seat, error, limit)
        if outcome == "rejected" and error.square:
            incident = _incident(game, error, outcome)
            self._send_notes(game)
            move = Move(*error.square)
            receipt = await self._session.act(turn.match_id, move, turn.view.turn_number)
            if receipt.result:
                await asyncio.Event().wait()  # The final turn is on its way, and cancels us.
            self._report(incident)
        elif outcome != "resigned":
            self._store(game, error, outcome)
        return outcome != "resigned"

    async def _max_illegal_moves(self, match_id: str) -> int | None:
        created = (await self._session.events(match_id))[0]["data"]
        return msgspec.convert(created, MatchCreated).max_illegal_moves

    def _resign(self, game: _LiveMatch, error: ProgramError) -> Noted:
        game.seat.stop()
        game.question.resigned = True
        self._store(game, error, "resigned")
        return Noted(Resign(), None)

    def _store(self, game: _LiveMatch, error: ProgramError, outcome: Outcome) -> None:
        incident = _incident(game, error, outcome)
        self._send_notes(game, incident)
        self._report(incident)

    def _send_notes(self, game: _LiveMatch, incident: Incident | None = None) -> None:
        turn = game.question.turn
        for note, fault in notes_to_store(game.seat, incident):
            self._session.note(turn.match_id, turn.view.turn_number, note, fault)

    def _stop_idle_programs(self, newcomer: _LiveMatch) -> None:
        if newcomer.seat.running:
            return
        running = [game for game in self._games.values() if game.seat.running]
        idle = [game for game in running if not game.busy]
        for game in idle[: max(0, len(running) + 1 - self._max_processes)]:
            game.seat.stop()


def _incident(game: _LiveMatch, error: ProgramError, outcome: Outcome) -> Incident:
    turn, lines = game.question.turn, game.seat.transcript()
    return Incident(turn.match_id, turn.agent_id, turn.view.turn_number, error, lines, outcome)


def _explain_timeout(game: _LiveMatch) -> str:
    """How a program spent the turn on which its time ran out."""
    question, now = game.question, time.monotonic()
    waited = _ms((question.asked_at or now) - question.received_at)
    if question.asked_at is None:
        return f"had waited {waited} ms to be asked when its time ran out"
    took = _ms((question.answered_at or now) - question.asked_at)
    queued = f", after waiting {waited} ms to be asked" if waited >= _NOTABLE_WAIT_MS else ""
    if game.busy:
        why = game.seat.why_silent()
        return f"had not answered in {took} ms when its time ran out{queued}{why}"
    return f"answered in {took} ms{queued}, but its time ran out before the move arrived"


def _ms(seconds: float) -> int:
    return round(1000 * seconds)


async def play_program(
    session: Session,
    entrant: Entrant,
    *,
    cores: asyncio.Semaphore,
    on_incident: Callable[[Incident], object],
    on_result: Callable[[Turn[View]], object],
    seek: Seek | None = None,
    games: int | None = None,
    entered: bool = False,
) -> list[Turn[View]]:
    """Play until `games` matches have ended or until cancelled, and leave no process behind."""

    def finish(final: Turn[View]) -> None:
        player.finish(final)
        on_result(final)

    with closing(ProgramPlayer(entrant, session, on_incident, cores)) as player:
        return await play_turns(
            session, player.answer, seek=seek, games=games, entered=entered, on_result=finish
        )
