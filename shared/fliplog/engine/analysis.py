"""Analysis of a game: what each move was worth, what was best, and where the game turned."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from fliplog.engine.endgame import ENGINE_SIZE, count_empties, solve
from fliplog.engine.evaluation import classic_sum
from fliplog.engine.master.loading import load
from fliplog.engine.search import UNBOUNDED, Minimax, search_best
from fliplog.rules import Board, Mark, Square, other
from fliplog.rules.bitboard import grid
from fliplog.rules.squares import MARKS

Unit = Literal["discs", "points"]
Engine = Literal["master", "classic"]

MAX_POINTS = 9999
"""What a won game is worth in `classic`'s points."""

_EXACT_EMPTIES = {4: 16, ENGINE_SIZE: 20}
_OTHER_EXACT_EMPTIES = 11
_DEPTHS = {6: 5, ENGINE_SIZE: 12, 10: 3, 12: 2, 14: 2, 16: 2}
# A position that costs this much is searched no deeper. Nodes, unlike time, repeat exactly.
_MAX_NODES = 60_000
# An estimate nearer to zero than this says that the game is open.
_UNDECIDED_MARGIN: dict[Unit, float] = {"discs": 3, "points": 150}


PlayedMove = tuple[Board, Mark, Square]
"""A move: the board before it, the mover and the square."""


class Review(Struct, frozen=True, rename="camel"):
    """The review of one move, with the mover's `score` after it and `best_score` after the best.

    `turn_number` is the match's after the move. `points` are `classic`'s, and no count of discs.
    An `opening` move was imposed: it counts as the best, and loses nothing.
    """

    turn_number: int
    mark: Mark
    move: str
    score: float
    best_move: str
    best_score: float
    lost: float
    unit: Unit
    exact: bool
    opening: bool = False


class Analysis(Struct, frozen=True, rename="camel"):
    """A game's reviews, searched to at most `depth`. `turning_point` is a `turn_number`.

    `loser_was_losing` says, of a game lost on time, by resignation or by forfeit, whether the
    board was lost too. It is None for any other game, and for one with no moves.
    """

    engine: Engine
    depth: int
    moves: tuple[Review, ...]
    discs_lost: dict[Mark, float]
    turning_point: int | None
    loser_was_losing: bool | None = None


def analyze(
    size: int, placements: Sequence[PlayedMove], imposed: int = 0, early_loser: Mark | None = None
) -> Analysis:
    """Review a game's moves. The same game gives the same analysis, as no search reads a clock.

    The first `imposed` moves were not chosen. `early_loser` lost before the game was played out.
    On 8×8 it has the process's engine to itself: call it from one thread at a time.
    """
    if size == ENGINE_SIZE and placements:
        load().forget()
    # Backwards, each search finds the positions that follow it already in the engine's table.
    backwards = [_review(n, placements[n - 1], n <= imposed) for n in range(len(placements), 0, -1)]
    lost: dict[Mark, float] = {"B": 0, "W": 0}
    for review in backwards:
        if review.unit == "discs":
            lost[review.mark] = round(lost[review.mark] + review.lost, 1)
    if early_loser and backwards:
        turning_point = _losing_move(backwards, early_loser)
        was_losing = _leaves_losing(backwards[0], early_loser)
    else:
        turning_point, was_losing = _turning_point(backwards), None
    engine: Engine = "master" if size == ENGINE_SIZE else "classic"
    return Analysis(
        engine, _depth(size), tuple(reversed(backwards)), lost, turning_point, was_losing
    )


def _review(turn_number: int, placement: PlayedMove, opening: bool) -> Review:
    board, mark, square = placement
    exact = count_empties(board) <= _EXACT_EMPTIES.get(board.size, _OTHER_EXACT_EMPTIES)
    in_discs = exact or board.size == ENGINE_SIZE
    judge = _solved if exact else _estimated if in_discs else _in_points
    score, best, best_score = judge(board, mark, square)
    # The four first moves mirror each other, whatever a search makes of them.
    if opening or score >= best_score or board == Board.start(board.size):
        best, best_score = square, score
    lost = round(best_score - score, 1)
    unit: Unit = "discs" if in_discs else "points"
    return Review(
        turn_number, mark, str(square), score, str(best), best_score, lost, unit, exact, opening
    )


def _solved(board: Board, mark: Mark, played: Square) -> tuple[float, Square, float]:
    """Return the played move's exact score, the best move, and the best move's score."""
    best, best_score = solve(board, mark)
    score = best_score if best == played else -solve(board.play(mark, played), other(mark)).score
    return score, best or played, best_score


def _estimated(board: Board, mark: Mark, played: Square) -> tuple[float, Square, float]:
    engine = load()
    for depth in range(4, _depth(board.size) + 1, 2):
        found = engine.assess(*board.sides(mark), depth)
        if found.nodes > _MAX_NODES:
            break

    # Both moves get the same search, or a difference in depth would show as discs lost.
    def worth(square: Square) -> float:
        reply = engine.assess(*board.play(mark, square).sides(other(mark)), depth)
        return 0 - round(float(reply.score), 1)

    score = worth(played)
    best = Square(*divmod(found.move or 0, ENGINE_SIZE))
    return score, best, score if best == played else worth(best)


def _in_points(board: Board, mark: Mark, played: Square) -> tuple[float, Square, float]:
    tables, evaluate, depth = grid(board.size), classic_sum(board.size), _depth(board.size)
    minimax = Minimax(tables, evaluate)

    def worth(square: Square) -> float:
        move = tables.bits([square])
        score = minimax.score_move(*board.sides(mark), move, depth, -UNBOUNDED, UNBOUNDED)
        return max(-MAX_POINTS, min(MAX_POINTS, score))

    best = search_best(board, mark, board.legal_moves(mark), evaluate, max_depth=depth).square
    return worth(played), best, worth(best)


def _turning_point(backwards: Sequence[Review]) -> int | None:
    """Find the loser's last move that turned the game, or else its costliest one.

    A slip does not count if the loser was winning again later. In a game that ends level, it is
    the last move of either side that turned it.
    """
    loser = next((m for m in MARKS if backwards and _leaves_losing(backwards[0], m)), None)
    if loser is None:
        return next((each.turn_number for each in backwards if _is_turning_point(each)), None)
    since_ahead = takewhile(lambda review: not _leaves_losing(review, other(loser)), backwards)
    own = [each for each in since_ahead if each.mark == loser]
    if turned := next(filter(_is_turning_point, own), None):
        return turned.turn_number
    slips = [each for each in own if each.lost and not each.exact]
    return max(slips, key=lambda slip: slip.lost).turn_number if slips else None


def _losing_move(backwards: Sequence[Review], loser: Mark) -> int | None:
    """Find the loser's own move that turned the game, after which it stayed lost."""
    lost_since = takewhile(lambda review: _leaves_losing(review, loser), backwards)
    turned = (
        each.turn_number for each in lost_since if each.mark == loser and _is_turning_point(each)
    )
    return next(turned, None)


def _leaves_losing(review: Review, mark: Mark) -> bool:
    return _expected_result(review, review.score if review.mark == mark else -review.score) < 0


def _is_turning_point(review: Review) -> bool:
    """Whether the move gave up a win, or an open or drawn game."""
    return _expected_result(review, review.score) < _expected_result(review, review.best_score)


def _expected_result(review: Review, score: float) -> int:
    """What a score of this review promises: 1 a win, -1 a loss, and 0 an open or drawn game."""
    margin = 0 if review.exact else _UNDECIDED_MARGIN[review.unit]
    return 1 if score > margin else -1 if score < -margin else 0


def _depth(size: int) -> int:
    return _DEPTHS.get(size, 1)
