"""What `choose` is given, what it may answer, and what a match comes to."""

import operator
import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime
from types import MappingProxyType
from typing import Any

import msgspec
from msgspec.structs import asdict

from fliplog.domain.commands import Move, Resign
from fliplog.domain.match import state, view
from fliplog.protocol.messages import Turn, encode
from fliplog.rules import Board, Mark, parse_square

Choice = tuple[int, int] | list[int] | str | Mapping[str, Any]

RESIGN: Mapping[str, Any] = MappingProxyType({"type": "resign"})
"""Return this from `choose` to resign."""

_WIRE_NAMES = {field.encode_name: field.name for field in msgspec.structs.fields(view.View)}


class View(view.View, frozen=True):
    """What `choose` is given: a view's 14 keys as attributes, with the match's id and clock.

    `view["validMoves"]` gives a key as it is in JSON.
    """

    match_id: str
    deadline: datetime | None = None
    bank_ms: int | None = None

    @property
    def position(self) -> Board:
        """The position as a `Board`, for a search of your own."""
        return Board.from_rows(self.board)

    @property
    def seconds_left(self) -> float:
        """The time until the deadline, by this machine's clock; infinite if there is none."""
        return self.deadline.timestamp() - time.time() if self.deadline else float("inf")

    def __getitem__(self, key: str) -> Any:
        return msgspec.json.decode(encode(getattr(self, _WIRE_NAMES[key])))

    def to_dict(self) -> dict[str, Any]:
        """Return exactly the view's 14 keys, as they are in JSON."""
        return {key: self[key] for key in _WIRE_NAMES}


Choose = Callable[[View], Choice | Awaitable[Choice]]


class Result(state.Result, frozen=True):
    """How one of your matches ended. `str()` gives a line for people."""

    match_id: str
    you: str
    your_mark: Mark

    @property
    def won(self) -> bool:
        return self.winner_mark == self.your_mark

    def __str__(self) -> str:
        counts, black = self.piece_counts, self.your_mark == "B"
        ours, theirs = (counts["B"], counts["W"]) if black else (counts["W"], counts["B"])
        undecided = "drew" if self.reason == "completed" else "stopped at"
        verdict = "won" if self.won else "lost" if self.winner_mark else undecided
        colour = "Black" if black else "White"
        return f"{self.match_id}: {self.you} {verdict} {ours}-{theirs} as {colour} ({self.reason})"


def view_of(turn: Turn[view.View]) -> View:
    deadline = datetime.fromisoformat(turn.deadline) if turn.deadline else None
    return View(
        **asdict(turn.view), match_id=turn.match_id, deadline=deadline, bank_ms=turn.bank_ms
    )


def result_of(turn: Turn[view.View]) -> Result:
    """The result in a final turn."""
    if turn.result is None:
        raise ValueError(f"match {turn.match_id} is not over")
    seat = turn.view
    return Result(
        **asdict(turn.result), match_id=turn.match_id, you=seat.you, your_mark=seat.your_mark
    )


def action_of(choice: Any) -> Move | Resign:
    """Convert what `choose` returned. Raises ValueError unless it is a square or a resignation."""
    try:
        if isinstance(choice, Mapping):
            if choice.get("type") == "resign":
                return Resign()
            if choice.get("type", "move") == "move":
                return _move(choice["row"], choice["col"])
        elif isinstance(choice, str):
            return Move(*parse_square(choice))
        else:
            return _move(*choice)
    except (KeyError, TypeError, ValueError):
        pass
    raise ValueError(
        f"choose returned {repr(choice)[:80]}. Return one of view.valid_moves, a (row, col) pair, "
        'a square such as "d3", an action or RESIGN.'
    )


def _move(row: Any, col: Any) -> Move:
    """Make a move of two integers. NumPy's are accepted; `True` and `2.0` are not."""
    if isinstance(row, bool) or isinstance(col, bool):
        raise TypeError("a square is two integers")
    return Move(operator.index(row), operator.index(col))
