"""An immutable board and its legal moves."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial

from msgspec import Struct

from fliplog.rules.bitboard import grid
from fliplog.rules.squares import COLOURS, Mark, Square, other

Row = tuple[Mark | None, ...]


class IllegalMoveError(ValueError):
    """Raised for a move that the rules forbid. Unreadable text raises NotationError instead."""


class Board(Struct, frozen=True, gc=False):
    """An immutable position. Bit `row * size + col` of `black` or `white` is that side's disc."""

    size: int
    black: int
    white: int

    @classmethod
    def start(cls, size: int = 8) -> "Board":
        """The starting position. Raises ValueError unless `size` is even, from 4 to 26."""
        bits, low, high = grid(size).bits, size // 2 - 1, size // 2
        return cls(size, bits([(low, high), (high, low)]), bits([(low, low), (high, high)]))

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[str | None]]) -> "Board":
        """Build a board from rows of cells or strings. Any cell but `"B"` or `"W"` is empty."""
        tables = grid(len(rows))
        if any(len(row) != len(rows) for row in rows):
            raise ValueError("a board has as many columns as rows")
        black, white = (
            tables.bits(at for at in tables.squares if rows[at.row][at.col] == mark)
            for mark in "BW"
        )
        return cls(len(rows), black, white)

    def rows(self) -> list[Row]:
        """The board as a view shows it: `rows()[row][col]` is `"B"`, `"W"` or None."""
        size, black, white = self.size, self.black, self.white
        if size == 8:
            return list(map(_row_of_8, black.to_bytes(8, "little"), white.to_bytes(8, "little")))
        mask = (1 << size) - 1
        return [
            _row(size, black >> at & mask, white >> at & mask) for at in range(0, size * size, size)
        ]

    def contains(self, square: tuple[int, int]) -> bool:
        """Whether the square is on the board."""
        return 0 <= square[0] < self.size and 0 <= square[1] < self.size

    def at(self, square: tuple[int, int]) -> Mark | None:
        """The disc on a square; None where it is empty or off the board."""
        (row, col), size = square, self.size
        bit = 1 << (row * size + col) if 0 <= row < size and 0 <= col < size else 0
        return "B" if self.black & bit else "W" if self.white & bit else None

    def count(self, mark: Mark) -> int:
        """The number of discs that `mark` has."""
        return (self.black if mark == "B" else self.white).bit_count()

    def sides(self, mark: Mark) -> tuple[int, int]:
        """The bitboards of `mark` and of its opponent."""
        return (self.black, self.white) if mark == "B" else (self.white, self.black)

    def legal_moves(self, mark: Mark) -> tuple[Square, ...]:
        """Where `mark` may place a disc, in row-major order."""
        tables = grid(self.size)
        return tables.listed(tables.moves(*self.sides(mark)))

    def can_move(self, mark: Mark) -> bool:
        """Whether `mark` has a legal move."""
        return grid(self.size).can_move(*self.sides(mark))

    def next_to_move(self, mover: Mark) -> Mark | None:
        """Who moves after `mover`: the opponent, `mover` again after a skip, or None at the end."""
        if self.can_move(other(mover)):
            return other(mover)
        return mover if self.can_move(mover) else None

    def flips(self, mark: Mark, square: tuple[int, int]) -> tuple[Square, ...]:
        """The discs that the move would flip, in row-major order; none if it is illegal."""
        (row, col), size = square, self.size
        own, opposing = (self.black, self.white) if mark == "B" else (self.white, self.black)
        index = row * size + col
        if not (0 <= row < size and 0 <= col < size) or (own | opposing) >> index & 1:
            return ()
        tables = grid(size)
        return tables.listed(tables.flips(own, opposing, index))

    def play(self, mark: Mark, square: tuple[int, int]) -> "Board":
        """The board after a move. Raises IllegalMoveError if the rules forbid it."""
        flipped = self.flips(mark, square)
        if not flipped:
            raise IllegalMoveError(f"{COLOURS[mark]} cannot play {Square(*square)}")
        return self.with_discs(mark, (square, *flipped))

    def with_discs(self, mark: Mark, squares: Iterable[tuple[int, int]]) -> "Board":
        """The board with `mark` on each of the squares, whatever the rules say.

        Raises ValueError for a square that is off the board.
        """
        size = self.size
        bits = 0
        for row, col in squares:
            if not (0 <= row < size and 0 <= col < size):
                raise ValueError("a disc lies off the board")
            bits |= 1 << (row * size + col)
        if mark == "B":
            return Board(size, self.black | bits, self.white & ~bits)
        return Board(size, self.black & ~bits, self.white | bits)


@lru_cache(maxsize=16_384)
def _row(size: int, black: int, white: int) -> Row:
    return tuple(
        "B" if black >> col & 1 else "W" if white >> col & 1 else None for col in range(size)
    )


_row_of_8 = cache(partial(_row, 8))
