"""The house bots: given a position, each chooses a move."""

from random import Random
from time import perf_counter

from fliplog.engine.deepening import deepen
from fliplog.engine.evaluation import classic_sum, square_weights
from fliplog.rules import SIZES, Board, Mark, Square
from fliplog.rules.squares import COLOURS

BOTS = ("random", "greedy", "positional", "classic", "master")
QUICK_BOTS = frozenset({"random", "greedy"})
"""The bots that do not search, and so are cheap enough on any size to run in an event loop."""

POSITIONAL_DEPTH = 2


def choose_move(
    bot: str, board: Board, mark: Mark, think_ms: int = 1000, seed: int | None = None
) -> Square:
    """A legal move for `mark`, within `think_ms` of wall time. The seed decides among equals.

    A new process should call `warm_up` first, or its first move on a size also builds the tables.
    Raises ValueError for an unknown bot, or if `mark` has no legal move.
    """
    deadline = perf_counter() + _search_ms(think_ms) / 1000
    if bot not in BOTS:
        raise ValueError(f"there is no bot {bot[:40]!r}; choose from {', '.join(BOTS)}")
    moves = list(board.legal_moves(mark))
    if not moves:
        raise ValueError(f"{COLOURS[mark]} has no legal move")
    Random(seed).shuffle(moves)

    if bot == "random" or len(moves) == 1:
        return moves[0]
    if bot == "greedy":
        return max(moves, key=lambda square: len(board.flips(mark, square)))
    if bot == "positional":
        evaluate, depth = square_weights(board.size), POSITIONAL_DEPTH
    else:
        evaluate, depth = classic_sum(board.size), None
    return deepen(board, mark, moves, evaluate, max_depth=depth, deadline=deadline).square


def warm_up() -> None:
    """Build every size's tables now, so that no move has to within its `think_ms`."""
    for size in SIZES:
        square_weights(size)
        classic_sum(size)


def _search_ms(think_ms: int) -> float:
    """Holds time back, since a busy machine may keep the process waiting just as it must stop."""
    return max(0.3 * think_ms, 0.8 * think_ms - 10)
