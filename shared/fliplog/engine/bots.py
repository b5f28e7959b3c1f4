"""The house bots: given a position, each chooses a move."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from math import inf
from random import Random
from time import perf_counter

from fliplog.engine.endgame import ENGINE_SIZE, count_empties, solve_in_python
from fliplog.engine.evaluation import classic_sum, square_weights
from fliplog.engine.master.loading import is_cached, load
from fliplog.engine.search import OutOfTimeError, search_best
from fliplog.rules import SIZES, Board, Mark, Square
from fliplog.rules.squares import COLOURS
from fliplog.seeds import derived_seed, shuffled

BOTS = ("random", "greedy", "positional", "classic", "master")
QUICK_BOTS = frozenset({"random", "greedy"})
"""The bots that do not search, and so are cheap enough on any size to run in an event loop."""

POSITIONAL_DEPTH = 2
COMPILING = "Compiling master's engine. This takes about 20 seconds, once for this machine."

# About as far as plain Python gets in its share of a second.
_SOLVE_FROM_EMPTIES = {size: 13 if size == 6 else 11 for size in SIZES}
_SOLVING_TIME_SHARE = 0.6


def choose_move(
    bot: str,
    board: Board,
    mark: Mark,
    think_ms: int = 1000,
    seed: int | None = None,
    repeatable: bool = False,
) -> Square:
    """Choose a legal move for `mark` within `think_ms` of wall time. The seed breaks ties.

    With `repeatable`, the moves of `random`, `greedy` and `positional` follow from the seed and
    the position alone, on any machine: `positional` then ends its short search however late it is.

    A new process should call `prepare` first, or its first move on a size also builds the tables or
    loads the engine. On 4×4 `master` takes the few milliseconds that a perfect move needs. Raises
    ValueError for an unknown bot, or if `mark` has no legal move.
    """
    deadline = perf_counter() + _search_ms(think_ms) / 1000
    if bot not in BOTS:
        raise ValueError(f"there is no bot {bot[:40]!r}; choose from {', '.join(BOTS)}")
    moves = list(board.legal_moves(mark))
    if not moves:
        raise ValueError(f"{COLOURS[mark]} has no legal move")
    chance = Random(seed)
    if repeatable:
        moves = shuffled(moves, derived_seed(seed or 0, board.size, board.black, board.white, mark))
    else:
        chance.shuffle(moves)

    if bot == "random" or len(moves) == 1:
        return moves[0]
    if bot == "greedy":
        return max(moves, key=lambda square: len(board.flips(mark, square)))
    if needs_engine(bot, board.size):
        found = load().choose(*board.sides(mark), _search_ms(think_ms), chance.getrandbits(32))
        assert found.move is not None
        return Square(*divmod(found.move, ENGINE_SIZE))
    if bot == "master" and (square := _perfect_move(board, mark, moves, deadline)):
        return square
    if bot == "positional":
        evaluate, depth = square_weights(board.size), POSITIONAL_DEPTH
        if repeatable:
            deadline = inf
    else:
        evaluate, depth = classic_sum(board.size), None
    return search_best(board, mark, moves, evaluate, max_depth=depth, deadline=deadline).square


def needs_engine(bot: str, size: int) -> bool:
    """Whether the bot's moves on this size come from the compiled engine."""
    return bot == "master" and size == ENGINE_SIZE


def prepare(bot: str, size: int, say: Callable[[str], object]) -> None:
    """Build the tables or load the engine that the bot needs on this size; `say` if it is slow."""
    if not needs_engine(bot, size):
        square_weights(size)
        classic_sum(size)
    elif not load_engine.cache_info().currsize:
        if not is_cached():
            say(COMPILING)
        load_engine()


@cache
def load_engine() -> None:
    """Load the compiled engine and run it once, as a first search is slow to start."""
    load().assess(*Board.start().sides("B"), 4)


def warm_up() -> None:
    """Build every size's tables now, so that no move has to within its `think_ms`."""
    for size in SIZES:
        square_weights(size)
        classic_sum(size)


def _perfect_move(board: Board, mark: Mark, moves: list[Square], deadline: float) -> Square | None:
    """Solve the endgame, or return None early enough to leave time for an ordinary search."""
    if board.size == SIZES[0]:
        # The first four moves mirror each other, and would be the slowest to solve.
        return moves[0] if board == Board.start(board.size) else solve_in_python(board, mark).square
    if count_empties(board) <= _SOLVE_FROM_EMPTIES[board.size]:
        started = perf_counter()
        with suppress(OutOfTimeError):
            return solve_in_python(
                board, mark, started + _SOLVING_TIME_SHARE * (deadline - started)
            ).square
    return None


def _search_ms(think_ms: int) -> float:
    """The part of `think_ms` to search for. The rest covers scheduling delays on a busy machine."""
    return max(0.3 * think_ms, 0.8 * think_ms - 10)
