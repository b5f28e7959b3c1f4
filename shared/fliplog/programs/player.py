"""A program in all of an agent's matches: give `answer` and `finish` to `play_turns`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from fliplog.client.runner import play_turns
from fliplog.client.session import Session
from fliplog.domain.commands import Move, Resign, Seek
from fliplog.domain.match.view import View
from fliplog.programs.history import History, from_events
from fliplog.programs.process import ProgramError
from fliplog.programs.seat import Entrant, Seat
from fliplog.protocol.messages import Turn
from fliplog.rules import Square

MOST_PROCESSES = 64
_LATE = "had not answered when its time ran out (does it flush its output?)"

Events = Callable[[str], Awaitable[Sequence[Any]]]
"""From a match's id to its events, as parsed JSON."""


@dataclass(frozen=True)
class Incident:
    """A program's fault, and what came of it. `str()` tells its owner, safely for a terminal."""

    turn: Turn[View]
    error: ProgramError
    transcript: Sequence[str]
    restarted: bool = False

    def __str__(self) -> str:
        where = f"Match {self.turn.match_id}, turn {self.turn.view.turn_number}"
        step = "Starting it again." if self.restarted else "Resigning."
        lines = [f"{where}: the program {self.error}. {'' if self.turn.result else step}".rstrip()]
        if self.transcript:
            lines.append("The last lines (> to it, < from it, ! its standard error):")
        return "\n  ".join([*lines, *self.transcript])


@dataclass
class _Game:
    seat: Seat
    history: History | None = None
    asked: int = -1
    busy: bool = False


class Player:
    """Plays a program's matches, each in its own process. Players may share a `thinking` limit.

    Past `most_processes`, the one idle for longest is stopped, and started again on its next turn.
    A crash is forgiven once a turn; any other fault resigns the match.
    """

    def __init__(
        self,
        entrant: Entrant,
        events: Events,
        report: Callable[[Incident], object],
        thinking: asyncio.Semaphore,
        most_processes: int = MOST_PROCESSES,
    ) -> None:
        self._entrant, self._events, self._report = entrant, events, report
        self._thinking, self._most_processes = thinking, most_processes
        self._games: dict[str, _Game] = {}

    async def answer(self, turn: Turn[View]) -> Move | Resign:
        game = self._games.pop(turn.match_id, None) or _Game(Seat(self._entrant))
        self._games[turn.match_id] = game
        if turn.view.turn_number <= game.asked:
            game.seat.stop()  # It believes in a move that the match does not have.
        game.asked = turn.view.turn_number
        stateless = self._entrant.protocol == "jsonl"
        position = turn.view if stateless else await self._history(game, turn)
        async with self._thinking:
            self._make_room(game)
            game.busy = True
            try:
                square = await self._choose(game.seat, turn, position)
            finally:
                game.busy = False
        if square and game.history:
            game.history = game.history.then(square)
        return Move(*square) if square else Resign()

    def finish(self, final: Turn[View]) -> None:
        """Stop the process of a match that has ended."""
        if game := self._games.pop(final.match_id, None):
            game.seat.stop()
            if game.busy and final.result and final.result.reason == "timeout":
                late = ProgramError("hang", _LATE)
                self._report(Incident(final, late, game.seat.transcript()))

    def close(self) -> None:
        while self._games:
            self._games.popitem()[1].seat.stop()

    async def _history(self, game: _Game, turn: Turn[View]) -> History:
        known = game.history and game.history.up_to(turn.view)
        game.history = known or from_events(
            await self._events(turn.match_id), turn.view.turn_number
        )
        return game.history

    async def _choose(
        self, seat: Seat, turn: Turn[View], position: View | History, forgiving: bool = True
    ) -> Square | None:
        try:
            return await seat.choose(position)
        except ProgramError as error:
            restart = forgiving and error.kind == "crash"
            self._report(Incident(turn, error, seat.transcript(), restart))
        return await self._choose(seat, turn, position, forgiving=False) if restart else None

    def _make_room(self, newcomer: _Game) -> None:
        if newcomer.seat.running:
            return
        running = [game for game in self._games.values() if game.seat.running]
        idle = [game for game in running if not game.busy]
        for game in idle[: max(0, len(running) + 1 - self._most_processes)]:
            game.seat.stop()


async def play_program(
    session: Session,
    entrant: Entrant,
    *,
    thinking: asyncio.Semaphore,
    on_incident: Callable[[Incident], object],
    on_result: Callable[[Turn[View]], object],
    seek: Seek | None = None,
    games: int | None = None,
) -> list[Turn[View]]:
    """Play until `games` matches have ended or until cancelled, and leave no process behind."""

    def finish(final: Turn[View]) -> None:
        player.finish(final)
        on_result(final)

    with closing(Player(entrant, session.events, on_incident, thinking)) as player:
        return await play_turns(session, player.answer, seek=seek, games=games, on_result=finish)
