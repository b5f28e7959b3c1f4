"""Move generation on bitboards. Square (row, col) is bit `row * size + col` of a Python int."""

from collections.abc import Iterable
from functools import cache

from fliplog.rules.squares import SIZES, Square

_DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


class Grid:
    """Precomputed masks and rays for one board size. Get one from `grid(size)`."""

    def __init__(self, size: int) -> None:
        if size not in SIZES:
            raise ValueError(f"the size must be even, from 4 to 26, not {size}")
        self.size = size
        self.full = (1 << size * size) - 1
        self.squares = tuple(Square(row, col) for row in range(size) for col in range(size))
        self._singles = tuple(1 << index for index in range(size * size))
        # A line never runs through a disc in an outer column unless it is vertical, so masking
        # those columns out is all it takes to stop a shift from wrapping round the edge.
        inner = self.bits(square for square in self.squares if 0 < square.col < size - 1)
        self._axes = ((size, self.full), (1, inner), (size - 1, inner), (size + 1, inner))
        self._rays = tuple(self._rays_from(square) for square in self.squares)

    def moves(self, own: int, opposing: int) -> int:
        """Every square on which the owner of `own` may place a disc."""
        reached = 0
        for step, mask in self._axes:
            crossable = opposing & mask
            run = (own << step) & crossable
            while run:
                run <<= step
                reached |= run
                run &= crossable
            run = (own >> step) & crossable
            while run:
                run >>= step
                reached |= run
                run &= crossable
        return reached & self.full & ~(own | opposing)

    def can_move(self, own: int, opposing: int) -> bool:
        """Whether there is a legal move. It first tries the usual case, a flip of one disc."""
        empty = self.full ^ (own | opposing)
        for step, mask in self._axes:
            crossable = opposing & mask
            if (((own << step) & crossable) << step | ((own >> step) & crossable) >> step) & empty:
                return True
        return self.moves(own, opposing) != 0

    def flips(self, own: int, opposing: int, index: int) -> int:
        """The discs that a disc on the empty square `index` would flip."""
        flipped = 0
        for run, rest in self._rays[index]:
            if run & opposing:
                for bit in rest:
                    if bit & opposing:
                        run |= bit
                    else:
                        if bit & own:
                            flipped |= run
                        break
        return flipped

    def final_lead(self, own: int, opposing: int) -> int:
        """The lead of `own` in a finished game, with the empty squares going to the winner."""
        ours, theirs, area = own.bit_count(), opposing.bit_count(), self.size**2
        return area - 2 * theirs if ours > theirs else 2 * ours - area if ours < theirs else 0

    def bits(self, squares: Iterable[tuple[int, int]]) -> int:
        size, bits = self.size, 0
        for row, col in squares:
            bits |= 1 << (row * size + col)
        return bits

    def listed(self, bits: int) -> tuple[Square, ...]:
        """The squares of `bits`, in row-major order."""
        found, squares, singles = [], self.squares, self._singles
        while bits:
            index = bits.bit_length() - 1
            found.append(squares[index])
            bits ^= singles[index]
        found.reverse()
        return tuple(found)

    def _rays_from(self, square: Square) -> tuple[tuple[int, tuple[int, ...]], ...]:
        """For each direction with room to flip: the neighbour's bit and the bits beyond it."""
        rays = []
        for down, right in _DIRECTIONS:
            row, col, ray = square.row + down, square.col + right, []
            while 0 <= row < self.size and 0 <= col < self.size:
                ray.append(1 << (row * self.size + col))
                row, col = row + down, col + right
            if len(ray) > 1:
                rays.append((ray[0], tuple(ray[1:])))
        return tuple(rays)


@cache
def grid(size: int) -> Grid:
    return Grid(size)
