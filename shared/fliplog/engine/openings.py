"""Openings for tournaments. `python -m fliplog.engine.openings` prints the shipped list anew."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count as counter
from itertools import islice
from pathlib import Path
from random import Random

from fliplog.engine.endgame import ENGINE_SIZE
from fliplog.engine.master.loading import load
from fliplog.rules import Board, Mark, Square, transcript
from fliplog.seeds import derived_seed, shuffled

SHIPPED = Path(__file__).with_name("openings.txt")
COUNT, PLIES, DEPTH, MAX_LEAD = 1000, 8, 14, 2
_MAX_TRIES = 5000


def choose_openings(size: int, count: int, seed: int) -> list[str]:
    """Choose up to `count` different openings: balanced ones on 8×8, and otherwise random."""
    if size == ENGINE_SIZE:
        return shuffled(SHIPPED.read_text().split(), seed)[:count]
    draws = counter()

    def choose(moves: Sequence[Square]) -> Square:
        return moves[derived_seed(seed, next(draws)) % len(moves)]

    found = _distinct_openings(
        size, 2 if size == 4 else 4 if count <= 30 else 6, choose, _MAX_TRIES
    )
    return [line for line, _, _ in islice(found, min(count, COUNT))]


def _distinct_openings(
    size: int, plies: int, choose: Callable[[Sequence[Square]], Square], tries: int
) -> Iterator[tuple[str, Board, Mark]]:
    """Random lines to positions that differ even when turned or mirrored, with who is to move."""
    seen = set()
    for _ in range(tries):
        board, line = Board.start(size), list[Square]()
        mark: Mark | None = "B"
        while mark and len(line) < plies:
            line.append(choose(board.legal_moves(mark)))
            board = board.play(mark, line[-1])
            mark = board.next_to_move(mark)
        if mark and (image := _canonical_form(board)) not in seen:
            seen.add(image)
            yield transcript(line), board, mark


def _canonical_form(board: Board) -> tuple[str, ...]:
    rows = ["".join(cell or "." for cell in row) for row in board.rows()]
    turned = rows, ["".join(column) for column in zip(*rows, strict=True)]
    ways = (1, -1)
    return min(tuple(r[::a] for r in each[::b]) for each in turned for a in ways for b in ways)


def _balanced_openings() -> Iterator[str]:
    engine = load()
    for line, board, mark in _distinct_openings(ENGINE_SIZE, PLIES, Random(1).choice, 1_000_000):
        sides = board.sides(mark)
        if all(abs(engine.assess(*sides, depth).score) <= MAX_LEAD for depth in (4, DEPTH)):
            yield line


if __name__ == "__main__":
    print(*islice(_balanced_openings(), COUNT), sep="\n")
