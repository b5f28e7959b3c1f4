"""Reading what `choose` returns: an action, and perhaps a note. A move is never guessed."""

import operator
from collections.abc import Mapping, Set
from typing import Any

from fliplog.domain.commands import Move, Resign
from fliplog.protocol.notes import Note, read_note
from fliplog.rules import parse_square


class UnreadableError(ValueError):
    """Raised for an answer that is neither a square nor a resignation. `said` is that answer."""

    def __init__(self, said: str) -> None:
        super().__init__(
            f"choose returned {said[:80]}. Return one of view.valid_moves, a (row, col) pair, "
            'a square such as "d3", an action or RESIGN.'
        )
        self.said = said


def note_of(choice: object) -> Note | None:
    return read_note(choice.get("note")) if isinstance(choice, Mapping) else None


def action_of(choice: Any) -> Move | Resign:
    """The action in an answer. Raises UnreadableError unless there is exactly one."""
    try:
        return _action(choice)
    except (KeyError, TypeError, ValueError):
        if isinstance(choice, Mapping):
            choice = {key: value for key, value in choice.items() if key != "note"}
        raise UnreadableError(repr(choice)) from None


def _action(choice: Any) -> Move | Resign:
    if isinstance(choice, str):
        return Move(*parse_square(choice))
    if isinstance(choice, bytes | bytearray | Set):
        raise TypeError("two bytes, or two numbers in no order, are not a row and a column")
    if not isinstance(choice, Mapping):
        return _move(*choice)
    if choice.get("type") == "resign":
        return Resign()
    if choice.get("type", "move") != "move":
        raise ValueError("an action is a move or a resignation")
    if "row" in choice or "col" in choice:
        return _move(choice["row"], choice["col"])
    named = {_action(choice[key]) for key in ("move", "square") if key in choice}
    if len(named) != 1:
        raise ValueError("an answer names one move")
    return named.pop()


def _move(row: Any, col: Any) -> Move:
    """Make a move of two integers. NumPy's are accepted; `True` and `2.0` are not."""
    if isinstance(row, bool) or isinstance(col, bool):
        raise TypeError("a square is two integers")
    return Move(operator.index(row), operator.index(col))
