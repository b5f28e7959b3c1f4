"""Deciding whether a program may try again after a fault, and reporting the fault to its owner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.seat import Seat
from fliplog.protocol.notes import FaultReport, Note

Outcome = Literal["restarted", "asked_again", "rejected", "resigned", "lost"]
"""A `rejected` answer is an illegal move that the match must see, since it counts those."""

_NEXT_STEP: dict[Outcome, str] = {
    "restarted": " Starting it again.",
    "asked_again": " Asking again.",
    "rejected": " Asking again.",
    "resigned": " Resigning.",
    "lost": "",
}


@dataclass(frozen=True)
class Incident:
    """A program's fault, and what came of it. `str()` tells its owner, safely for a terminal."""

    match_id: str
    agent_id: str
    turn_number: int
    error: ProgramError
    transcript: Sequence[str]
    outcome: Outcome

    @property
    def fatal(self) -> bool:
        return self.outcome in ("resigned", "lost")

    def report(self) -> FaultReport:
        error, lines = self.error, tuple(self.transcript)
        return FaultReport(
            error.kind, self.fatal, error.said or None, f"The program {error}.", lines
        )

    def __str__(self) -> str:
        where = f"Match {self.match_id}, turn {self.turn_number}"
        lines = [f"{where}: the program {self.error}.{_NEXT_STEP[self.outcome]}"]
        if self.transcript:
            lines.append("The last lines (> to it, < from it, ! its standard error):")
        return "\n  ".join([*lines, *self.transcript])


class TurnAttempts:
    """A program's failed attempts at one turn. `rejected` is its last bad answer.

    A crash is forgiven once, and a jsonl program's bad answer as often as its entrant or the match
    allows. Any other fault resigns the match.
    """

    def __init__(self) -> None:
        self.rejected: ProgramError | None = None
        self._crashes = self._bad_answers = self._illegal_moves = 0

    def judge(self, seat: Seat, error: ProgramError, max_illegal_moves: int | None) -> Outcome:
        """Count a fault, and decide what comes of it."""
        if error.is_crash and not self._crashes:
            self._crashes += 1
            return "restarted"
        self._bad_answers += seat.can_retry
        attempts = seat.entrant.attempts
        if not seat.can_retry or self._bad_answers == attempts:
            return "resigned"
        self.rejected = error
        if error.square and self._illegal_moves < (max_illegal_moves or 0):
            self._illegal_moves += 1
            return "rejected"
        unsent = self._bad_answers - self._illegal_moves
        return "asked_again" if attempts or unsent < (max_illegal_moves or 1) else "resigned"

    def forfeit(self) -> ProgramError:
        """The fault of having made the match's last illegal move."""
        what = f"{self.rejected}. That was its last illegal move, and forfeits the match"
        return ProgramError("illegal_move", what)


def notes_to_store(
    seat: Seat, incident: Incident | None = None
) -> Iterator[tuple[Note | None, FaultReport | None]]:
    """Take a seat's notes. A fault's report goes first, together with the private note."""
    notes = seat.take_notes()
    if incident:
        yield notes.pop() if notes and not notes[-1].public else None, incident.report()
    for note in notes:
        yield note, None
