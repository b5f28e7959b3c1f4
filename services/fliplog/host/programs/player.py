"""A program in all of an agent's matches: give `answer` and `finish` to `play_turns`."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec

from fliplog.client.runner import Noted, play_turns
from fliplog.client.session import Session
from fliplog.client.view import view_of
from fliplog.domain.commands import Move, Resign, Seek
from fliplog.domain.events import MatchCreated
from fliplog.domain.match.view import View
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.history import History, from_events
from fliplog.host.programs.scheduling import CoreTime, starvation
from fliplog.host.programs.seat import Entrant, Seat
from fliplog.host.programs.stalls import Stalls
from fliplog.protocol.messages import Turn
from fliplog.protocol.notes import FaultReport
from fliplog.rules import Square

MOST_PROCESSES = 64
_NOTABLE_WAIT_MS = 20
_MEASURED_SECONDS = 0.05
_NEXT_STEP = {
    "restarted": " Starting it again.",
    "asked_again": " Asking again.",
    "resigned": " Resigning.",
    "lost": "",
}
_DEATHS = ("crashed", "out_of_memory")


@dataclass(frozen=True)
class Incident:
    """A program's fault, and what came of it. `str()` tells its owner, safely for a terminal."""

    turn: Turn[View]
    error: ProgramError
    transcript: Sequence[str]
    outcome: Literal["restarted", "asked_again", "resigned", "lost"] = "resigned"

    @property
    def fatal(self) -> bool:
        return self.outcome in ("resigned", "lost")

    def __str__(self) -> str:
        where = f"Match {self.turn.match_id}, turn {self.turn.view.turn_number}"
        lines = [f"{where}: the program {self.error}.{_NEXT_STEP[self.outcome]}"]
        if self.transcript:
            lines.append("The last lines (> to it, < from it, ! its standard error):")
        return "\n  ".join([*lines, *self.transcript])


@dataclass(frozen=True)
class TurnTime:
    """The time that a program had for itself in a turn, and what is known to have taken more."""

    own_ms: int
    queued_ms: int = 0
    starved_ms: int = 0
    stalled_ms: int = 0

    @property
    def hindrance(self) -> str:
        causes = (
            ("it waited {} ms to be asked", self.queued_ms),
            ("it waited {} ms for a core", self.starved_ms),
            ("the command that ran it stood still for {} ms", self.stalled_ms),
        )
        return ", and ".join(cause.format(ms) for cause, ms in causes if ms >= _NOTABLE_WAIT_MS)


@dataclass
class Hosted:
    """What a tournament's host shares with one program's player.

    `take` gives a match's started program. `times` has the measure of a match's open turn, or of
    the turn that was lost on time, by match id and with the turn's number.
    """

    take: Callable[[str], Seat | None]
    stalls: Stalls
    times: dict[str, tuple[int, Callable[[], TurnTime]]] = field(default_factory=dict)


@dataclass
class _Question:
    """One turn as it is put to a program. Times are those of `time.monotonic`."""

    turn: Turn[View]
    received_at: float
    asked_at: float | None = None
    answered_at: float | None = None
    resigned: bool = False
    rejected: ProgramError | None = None
    bad_answers: int = 0
    illegal_moves: int = 0
    deaths: int = 0
    cores_before: Mapping[Path, CoreTime] = field(default_factory=dict)
    starved: float = 0


@dataclass
class _Game:
    seat: Seat
    question: _Question
    history: History | None = None
    busy: bool = False


class Player:
    """Plays a program's matches, each in its own process. Players may share a `thinking` limit.

    Past `most_processes`, the one idle for longest is stopped, and started again on its next turn.
    A crash is forgiven once a turn, and a jsonl program's bad answer as often as its entrant or
    the match allows. Any other fault resigns the match. Each is stored, and given to `report`.
    """

    def __init__(
        self,
        entrant: Entrant,
        session: Session,
        report: Callable[[Incident], object],
        thinking: asyncio.Semaphore,
        most_processes: int = MOST_PROCESSES,
        hosted: Hosted | None = None,
    ) -> None:
        self._hosted = hosted
        self._entrant, self._session, self._report = entrant, session, report
        self._thinking, self._most_processes = thinking, most_processes
        self._games: dict[str, _Game] = {}

    async def answer(self, turn: Turn[View]) -> Noted:
        question = _Question(turn, time.monotonic())
        if game := self._games.pop(turn.match_id, None):
            if turn.view.turn_number <= game.question.turn.view.turn_number:
                game.seat.stop()  # It believes in a move that the match does not have.
            self._send_notes(game)  # What it wrote after its answer is about that answer.
            game.question = question
        else:
            started = self._hosted.take(turn.match_id) if self._hosted else None
            game = _Game(started or Seat(self._entrant), question)
        self._games[turn.match_id] = game
        if hosted := self._hosted:
            measure = partial(_turn_time, game, hosted.stalls)
            hosted.times[turn.match_id] = (turn.view.turn_number, measure)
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
                if not await self._forgive(game, error):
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
        if self._hosted:
            del self._hosted.times[final.match_id]
        late = self._too_late(game) if reason == "timeout" else None
        game.seat.stop()
        if late:
            self._store(game, Incident(final, late, game.seat.transcript(), "lost"))
        elif reason == "forfeit" and question.rejected:
            what = f"{question.rejected}. That was its last illegal move, and forfeits the match"
            error = ProgramError("illegal_move", what)
            self._report(Incident(final, error, game.seat.transcript(), "lost"))
        self._send_notes(game)

    def close(self) -> None:
        while self._games:
            self._games.popitem()[1].seat.stop()

    def _too_late(self, game: _Game) -> ProgramError:
        """The fault of a loss on time. A host is left the measure of the turn."""
        what, turn = _lateness(game), game.question.turn
        if self._hosted:
            spent = _turn_time(game, self._hosted.stalls)
            self._hosted.times[turn.match_id] = (turn.view.turn_number, lambda: spent)
            if busy := TurnTime(0, 0, spent.starved_ms, spent.stalled_ms).hindrance:
                what += f"; of that time, {busy}"
        return game.seat.not_ready or ProgramError("too_slow", what)

    async def _history(self, game: _Game, turn: Turn[View]) -> History:
        known = game.history and game.history.up_to(turn.view)
        game.history = known or from_events(
            await self._session.events(turn.match_id), turn.view.turn_number
        )
        return game.history

    async def _choose(self, game: _Game, position: View | History) -> Square | None:
        question = game.question
        async with self._thinking:
            self._make_room(game)
            game.busy, question.answered_at = True, None
            if self._hosted and not question.asked_at:
                question.cores_before = game.seat.core_times()
            question.asked_at = question.asked_at or time.monotonic()
            try:
                square = await game.seat.choose(position, question.rejected)
                if self._hosted and time.monotonic() - question.asked_at > _MEASURED_SECONDS:
                    question.starved = _starved(game, with_orphans=False)
                return square
            finally:
                game.busy, question.answered_at = False, time.monotonic()

    async def _forgive(self, game: _Game, error: ProgramError) -> bool:
        """Whether the program may try again. If so, the failed try is counted here, once."""
        question, turn = game.question, game.question.turn
        if error.kind in _DEATHS and not question.deaths:
            question.deaths += 1
            self._store(game, Incident(turn, error, game.seat.transcript(), "restarted"))
            return True
        if not game.seat.can_retry:
            return False
        question.bad_answers += 1
        if question.bad_answers == self._entrant.attempts:
            return False
        limit = await self._most_illegal_moves(turn.match_id)
        incident = Incident(turn, error, game.seat.transcript(), "asked_again")
        question.rejected = error
        if limit and error.square and question.illegal_moves < limit:
            # The match keeps the count of illegal moves, so it must see this one.
            question.illegal_moves += 1
            self._send_notes(game)
            move = Move(*error.square)
            receipt = await self._session.act(turn.match_id, move, turn.view.turn_number)
            if receipt.result:
                await asyncio.Event().wait()  # The final turn is on its way, and cancels us.
            self._report(incident)
            return True
        unsent = question.bad_answers - question.illegal_moves
        if not self._entrant.attempts and unsent >= (limit or 1):
            return False
        self._store(game, incident)
        return True

    async def _most_illegal_moves(self, match_id: str) -> int | None:
        created = (await self._session.events(match_id))[0]["data"]
        return msgspec.convert(created, MatchCreated).max_illegal_moves

    def _resign(self, game: _Game, error: ProgramError) -> Noted:
        game.seat.stop()
        game.question.resigned = True
        self._store(game, Incident(game.question.turn, error, game.seat.transcript()))
        return Noted(Resign(), None)

    def _store(self, game: _Game, incident: Incident) -> None:
        error, lines = incident.error, tuple(incident.transcript)
        message = f"The program {error}."
        fault = FaultReport(error.kind, incident.fatal, error.said or None, message, lines)
        self._send_notes(game, fault)
        self._report(incident)

    def _send_notes(self, game: _Game, fault: FaultReport | None = None) -> None:
        turn, notes = game.question.turn, game.seat.take_notes()
        where = (turn.match_id, turn.view.turn_number)
        if fault:
            private = notes.pop() if notes and not notes[-1].public else None
            self._session.note(*where, private, fault)
        for note in notes:
            self._session.note(*where, note)

    def _make_room(self, newcomer: _Game) -> None:
        if newcomer.seat.running:
            return
        running = [game for game in self._games.values() if game.seat.running]
        idle = [game for game in running if not game.busy]
        for game in idle[: max(0, len(running) + 1 - self._most_processes)]:
            game.seat.stop()


def _starved(game: _Game, with_orphans: bool) -> float:
    question, now = game.question, time.monotonic()
    after = game.seat.core_times(with_orphans)
    return starvation(question.cores_before, after, now - (question.asked_at or now))


def _turn_time(game: _Game, stalls: Stalls) -> TurnTime:
    question, now = game.question, time.monotonic()
    asked, answered = question.asked_at or now, question.answered_at or now
    starved = _starved(game, with_orphans=True) if game.busy else question.starved
    stalled = stalls.between(asked, answered)
    # The two may well be the same moments, so only the longer is taken off.
    own = max(0, answered - asked - max(starved, stalled))
    return TurnTime(_ms(own), _ms(asked - question.received_at), _ms(starved), _ms(stalled))


def _lateness(game: _Game) -> str:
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
    thinking: asyncio.Semaphore,
    on_incident: Callable[[Incident], object],
    on_result: Callable[[Turn[View]], object],
    on_turn: Callable[[Turn[View]], object] = lambda turn: None,
    seek: Seek | None = None,
    games: int | None = None,
    hosted: Hosted | None = None,
) -> list[Turn[View]]:
    """Play until `games` matches have ended or until cancelled, and leave no process behind."""

    async def answer(turn: Turn[View]) -> Noted:
        on_turn(turn)
        return await player.answer(turn)

    def finish(final: Turn[View]) -> None:
        player.finish(final)
        on_result(final)

    with closing(Player(entrant, session, on_incident, thinking, hosted=hosted)) as player:
        return await play_turns(session, answer, seek=seek, games=games, on_result=finish)
