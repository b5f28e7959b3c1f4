"""Iterative deepening: search ever deeper until the result is proven or the time is spent."""

from collections.abc import Sequence
from math import inf, sqrt
from time import perf_counter

from msgspec import Struct

from fliplog.engine.evaluation import Evaluation
from fliplog.engine.minimax import UNBOUNDED, WON, Minimax, OutOfTimeError
from fliplog.rules import Board, Mark, Square
from fliplog.rules.bitboard import grid

# Playing an ending out needs no evaluation and has few moves to try, so going this much further
# to reach the end costs about as much as one more ordinary iteration.
_LEAP_TO_THE_END = 6
# With so few squares left, a proven result is worth searching on for the best margin.
_EXACT_MARGIN_EMPTIES = 12
_LEAST_GROWTH = 2.5


class Choice(Struct, frozen=True):
    """A move, and the depth of the last search that was finished: 0 if none was."""

    square: Square
    depth: int = 0
    final_lead: int | None = None
    """The mover's lead in discs after perfect play, if the ending was solved."""


def deepen(
    board: Board,
    mark: Mark,
    candidates: Sequence[Square],
    evaluate: Evaluation,
    *,
    max_depth: int | None = None,
    deadline: float = inf,
) -> Choice:
    """The best of the legal `candidates`; among equals, their order decides.

    `deadline` is a reading of `time.perf_counter`. Without one the choice is deterministic.
    """
    tables = grid(board.size)
    minimax = Minimax(tables, evaluate, deadline)
    own, opposing = board.sides(mark)
    empties = board.size**2 - (own | opposing).bit_count()
    last_depth = min(empties, max_depth or empties)
    growth = max(_LEAST_GROWTH, sqrt(len(candidates)))
    ranked, depth, finished = list(candidates), 1, 0

    while True:
        started, best = perf_counter(), -UNBOUNDED
        try:
            for square in tuple(ranked):
                move = tables.bits([square])
                score = minimax.score_move(own, opposing, move, depth, best, UNBOUNDED)
                if score > best:
                    best = score
                    ranked.remove(square)
                    ranked.insert(0, square)
        except OutOfTimeError:
            # The last iteration's choice was tried first, so whatever displaced it is better.
            return Choice(ranked[0], finished)
        if depth == empties:
            return Choice(ranked[0], depth, _lead_in_discs(best))

        now, finished, proven = perf_counter(), depth, abs(best) > WON
        if (
            depth == last_depth
            or (proven and empties > _EXACT_MARGIN_EMPTIES)
            or now + (now - started) * growth > deadline
        ):
            return Choice(ranked[0], depth)
        leap = proven or (depth > 1 and empties <= depth + _LEAP_TO_THE_END)
        depth = last_depth if leap else depth + 1


def _lead_in_discs(final_score: int) -> int:
    return final_score - WON if final_score > 0 else final_score + WON if final_score < 0 else 0
