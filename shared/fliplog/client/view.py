"""The types that a `choose` function sees: its view, its answer and a match's result."""

import time
from collections.abc import Awaitable, Callable, ItemsView, Iterator, KeysView, Mapping
from datetime import datetime
from functools import cached_property
from types import MappingProxyType
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple, replace

from fliplog.client.errors import ClientError
from fliplog.domain.match import state, view
from fliplog.protocol.messages import Turn, encode
from fliplog.rules import SIZES, Board, Mark, Square

Choice = tuple[int, int] | list[int] | str | Mapping[str, Any]

RESIGN: Mapping[str, Any] = MappingProxyType({"type": "resign"})
"""Return this from `choose` to resign."""

_WIRE_NAMES = {field.encode_name: field.name for field in msgspec.structs.fields(view.View)}


class Retry(Turn[view.View], frozen=True):
    """A turn that is asked again: which attempt this is, and why the one before it failed."""

    attempt: int = 1
    rejection: str | None = None


class View(view.View, frozen=True, dict=True, gc=True):
    """What `choose` is given: a view's 14 keys as attributes, with the match's id and clock.

    `attempt` counts the tries at this turn from 1, and `rejection` says why the one before failed.

    It also works as the dict that parsing its JSON would give, as in `view["validMoves"]`. Changes
    to that dict last, and leave the attributes as they were.
    """

    match_id: str
    deadline: datetime | None = None
    bank_ms: int | None = None
    attempt: int = 1
    rejection: str | None = None

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "View":
        """Load a view, or a turn that holds one, from parsed JSON. Raises ClientError otherwise.

        A bare view names no match and no clock, so its `match_id` is empty.
        """
        if not isinstance(data, Mapping):
            raise _not_a_view(f"it is of type {type(data).__name__}, not parsed JSON's dict")
        try:
            if "view" in data:
                loaded = view_of(msgspec.convert(data, Turn[view.View]))
            else:
                loaded = cls(**asdict(msgspec.convert(data, view.View)), match_id="")
        except (msgspec.ValidationError, ValueError) as error:
            raise _not_a_view(str(error)) from None
        size, rows = loaded.size, loaded.board
        if size not in SIZES or {len(rows), *map(len, rows)} != {size}:
            raise _not_a_view("its board must be `size` by `size`, an even number from 4 to 26")
        return loaded

    @property
    def position(self) -> Board:
        """The position as a `Board`, for a search of your own."""
        return Board.from_rows(self.board)

    @property
    def seconds_left(self) -> float:
        """The time until the deadline, by this machine's clock; infinite if there is none."""
        return self.deadline.timestamp() - time.time() if self.deadline else float("inf")

    def to_dict(self) -> dict[str, Any]:
        """Return exactly the view's 14 keys, as they are in JSON."""
        keys = {key: getattr(self, name) for key, name in _WIRE_NAMES.items()}
        return msgspec.json.decode(encode(keys), type=dict[str, Any])

    @cached_property
    def _parsed(self) -> dict[str, Any]:
        return self.to_dict()

    def __getitem__(self, key: str) -> Any:
        return self._parsed[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self._parsed[key] = value

    def __iter__(self) -> Iterator[str]:
        return iter(self._parsed)

    def get(self, key: str, default: Any = None) -> Any:
        return self._parsed.get(key, default)

    def keys(self) -> KeysView[str]:
        return self._parsed.keys()

    def items(self) -> ItemsView[str, Any]:
        return self._parsed.items()

    def copy(self) -> dict[str, Any]:
        return self._parsed.copy()

    def __copy__(self) -> "View":
        duplicate = replace(self)
        vars(duplicate)["_parsed"] = self.copy()
        return duplicate

    def __reduce__(self) -> tuple[Any, ...]:
        """Take the dict's changes along into a deep copy or a pickle."""
        return type(self), astuple(self), vars(self)


Choose = Callable[[View], Choice | Awaitable[Choice]]


class Result(state.Result, frozen=True):
    """How one of your matches ended. `str()` gives a line for people.

    `moves` are both sides' squares in order, from `play_local`; None for a served match.
    """

    match_id: str
    you: str
    your_mark: Mark
    moves: tuple[Square, ...] | None = None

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
    seen = View(
        **asdict(turn.view), match_id=turn.match_id, deadline=deadline, bank_ms=turn.bank_ms
    )
    if isinstance(turn, Retry):
        return replace(seen, attempt=turn.attempt, rejection=turn.rejection)
    return seen


def _not_a_view(why: str) -> ClientError:
    return ClientError(
        f"That is not a view or a turn: {why}. "
        "`fliplog replay MATCH --as AGENT --at N --json` prints a view."
    )


def result_of(turn: Turn[view.View]) -> Result:
    """The result in a final turn."""
    if turn.result is None:
        raise ValueError(f"match {turn.match_id} is not over")
    seat = turn.view
    return Result(
        **asdict(turn.result), match_id=turn.match_id, you=seat.you, your_mark=seat.your_mark
    )
