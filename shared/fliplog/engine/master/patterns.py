"""The evaluation's patterns: lines and corners, each read as a number in base three."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

SHAPES = (
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",
    "b2 a1 b1 c1 d1 e1 f1 g1 h1 g2",
    "a1 c1 d1 e1 f1 h1 c2 d2 e2 f2",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7",
    "c1 d2 e3 f4 g5 h6",
    "d1 e2 f3 g4 h5",
)
LANES = 48
"""The 46 instances of the shapes, turned and mirrored, rounded up to fill whole vectors."""
WIDTH = 32
"""Each entry of a pattern stands for this many traits of the position, which the trainer finds."""
STAGES = 26
TERMS = 3
"""A stage weighs each trait's sum, that sum where it is above zero, and the latter squared."""
DISC = 64
"""Evaluations count in this fraction of a disc."""
MAX_MOVES = 40

Squares = tuple[int, ...]


def _symmetries(shape: str) -> list[Squares]:
    """A shape under each of the board's eight symmetries."""
    cells = [(int(name[1]) - 1, ord(name[0]) - ord("a")) for name in shape.split()]
    return [
        tuple(8 * (r ^ rows) + (c ^ cols) for r, c in turned)
        for turned in (cells, [(c, r) for r, c in cells])
        for rows in (0, 7)
        for cols in (0, 7)
    ]


def _instances(shape: str) -> list[Squares]:
    return list({frozenset(image): image for image in reversed(_symmetries(shape))}.values())


_SIZES = [3 ** len(shape.split()) for shape in SHAPES]
_STARTS = np.cumsum([0, *_SIZES]).tolist()
_INSTANCES = [
    (start, each) for start, s in zip(_STARTS, SHAPES, strict=False) for each in _instances(s)
]

OWN_MOVES: int = _STARTS[-1]
OPPOSING_MOVES, EMPTIES = OWN_MOVES + MAX_MOVES, OWN_MOVES + 2 * MAX_MOVES
ENTRIES = EMPTIES + 65
"""After the shapes' entries comes one for each number of moves, and of empty squares."""
STARTS = tuple(start for start, _ in _INSTANCES)
"""For each instance, where its shape's entries begin."""


@cache
def row_digits() -> NDArray[np.uint16]:
    """For each row and each byte of discs in it: what they add to every instance's number."""
    of_square = np.zeros((64, LANES), np.int64)
    for lane, (_, squares) in enumerate(_INSTANCES):
        of_square[list(squares), lane] = 3 ** np.arange(len(squares))
    discs = np.arange(256)[:, None] >> np.arange(8) & 1
    return np.stack([discs @ of_square[8 * r : 8 * r + 8] for r in range(8)]).astype(np.uint16)


@cache
def shared_rows() -> NDArray[np.int32]:
    """For each entry, its row of traits. An entry and its mirror image share one."""
    least = []
    for start, size, shape in zip(_STARTS, _SIZES, SHAPES, strict=False):
        own, *others = _symmetries(shape)
        numbers = lowest = np.arange(size)
        for mirrored in (image for image in others if set(image) == set(own)):
            digits = (numbers // 3**n % 3 * 3 ** own.index(at) for n, at in enumerate(mirrored))
            lowest = np.minimum(lowest, sum(digits))
        least.append(start + lowest)
    least.append(np.arange(OWN_MOVES, ENTRIES))
    is_first = np.concatenate(least) == np.arange(ENTRIES)
    shared: NDArray[np.int32] = (np.cumsum(is_first) - 1)[np.concatenate(least)].astype(np.int32)
    return shared
