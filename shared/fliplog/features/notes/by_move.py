"""Putting notes beside the moves that they belong to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import TypeVar

from msgspec.structs import replace

from fliplog.features.notes.failed_tries import FailedTries
from fliplog.features.notes.reading import Reader, ShownNote, TurnSummary
from fliplog.protocol.messages import encode
from fliplog.protocol.notes import CUT, FaultReport
from fliplog.records.writing.game import Game
from fliplog.records.writing.tables import NoteCells, move_cells, write_move

MAX_TRY_BYTES = 512 * 1024
"""The most text and details that an export gives for one turn's failed tries, in one cell."""

_NoteLike = TypeVar("_NoteLike", ShownNote, TurnSummary)


def by_frame(notes: Iterable[_NoteLike], last: int) -> dict[int, list[_NoteLike]]:
    """Notes by the turn number of the frame that shows them.

    An answer to view N makes frame N + 1. A turn that no move ended stays with the `last` frame.
    """
    grouped = defaultdict(list)
    for note in notes:
        grouped[min(note.turn_number + 1, last)].append(note)
    return dict(grouped)


def turns_of_frame(frame: int, last: int) -> tuple[int, ...]:
    """The turn numbers whose notes a frame shows: the inverse of `by_frame`."""
    return (frame - 1, frame) if frame == last else (frame - 1,)


def evaluations(summaries: Iterable[TurnSummary]) -> dict[tuple[str, int], float]:
    """The `eval` that each move's note gave, by its agent and the turn number that it answered."""
    return {
        (each.agent_id, each.turn_number): each.evaluation
        for each in summaries
        if each.evaluation is not None and not each.ends_in_fault
    }


def by_turn(notes: Iterable[ShownNote]) -> dict[tuple[str, int], list[ShownNote]]:
    """Notes by their agent, and the turn number of the view that it answered."""
    grouped = defaultdict(list)
    for note in notes:
        grouped[note.agent_id, note.turn_number].append(note)
    return dict(grouped)


def note_of_move(turn: Sequence[ShownNote]) -> ShownNote | None:
    """The move's own note among an agent's in one turn: the last, unless that tells of a fault."""
    return turn[-1] if turn and not turn[-1].fault else None


class MoveRows:
    """Writes the CSV rows of a game's placements in order, each with its mover's notes.

    Like a fault's kind, the count of failed tries is the owner's until the match is over.
    """

    def __init__(self, game: Game, rejected: Iterable[FailedTries], reader: Reader) -> None:
        self._game, self._cells, self._written = game, move_cells(game), 0
        self._owned = reader.owns(game.setup, over=bool(game.end))
        self._rejected = Counter[tuple[str, int | None]]()
        for each in rejected:
            self._rejected[each.agent_id, each.turn_number] += each.tries
        self._notes: list[ShownNote] = []
        self._try_bytes = 0

    def add(self, note: ShownNote) -> str:
        """Take the match's next note, and give the rows that are complete before it."""
        rows = "".join(self.rows(before=note.turn_number))
        if note.turn_number < len(self._game.placements) and note.agent_id == self._mover():
            if self._notes:
                self._notes[-1] = self._within_limit(self._notes[-1])
            self._notes.append(note)
        return rows

    def rows(self, before: float = inf) -> Iterator[str]:
        """Yield the rows not yet written: all, or those `before` a turn number."""
        while self._written < min(before, len(self._game.placements)):
            row = write_move(self._game, next(self._cells), self._note_cells())
            self._written, self._notes, self._try_bytes = self._written + 1, [], 0
            yield row

    def _mover(self) -> str:
        return self._game.name(self._game.placements[self._written].mark)

    def _within_limit(self, note: ShownNote) -> ShownNote:
        self._try_bytes += len((note.text or "").encode()) + len(encode(note.fault))
        if self._try_bytes <= MAX_TRY_BYTES:
            return note
        fault = FaultReport(note.fault.kind, note.fault.fatal) if note.fault else None
        return replace(note, text=CUT.strip(), fault=fault)

    def _note_cells(self) -> NoteCells:
        game, player, own = self._game, self._mover(), note_of_move(self._notes)
        earlier = [_as_try(note) for note in self._notes if note is not own]
        failed = self._rejected[player, self._written]
        failed += sum(note.fault is not None for note in self._notes)
        is_counted = (game.end or player in self._owned) and not game.imported
        return NoteCells(
            text=own.text if own else None,
            numbers=encode(own.numbers).decode() if own and own.numbers else None,
            failed_tries=failed if is_counted else None,
            try_notes=encode(earlier).decode() if earlier else None,
        )


def _as_try(note: ShownNote) -> dict[str, object]:
    return {"text": note.text, "numbers": note.numbers, "fault": note.fault}
