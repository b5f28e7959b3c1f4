"""Games of the engine against itself, with their endings solved, and a target for each position."""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import float64, int64, void
from numpy.typing import NDArray

from fliplog.engine.master import probcut
from fliplog.engine.master.bits import count, first, flips, moves, rest, signed
from fliplog.engine.master.compiling import compiled, inlined
from fliplog.engine.master.endgame import mtdf
from fliplog.engine.master.evaluation import evaluate
from fliplog.engine.master.midgame import UNBOUNDED, alpha_beta
from fliplog.engine.master.patterns import DISC
from fliplog.engine.master.state import SEARCH, Search, new_search
from fliplog.engine.master.weights import Weights
from fliplog.rules import Board

POSITION = np.dtype([("own", np.int64), ("opposing", np.int64), ("target", np.float32)])
"""Games are rows of these, by the number of empty squares. `own` is 0 where a game never came."""
Games = NDArray[Any]

_BLACK, _WHITE = signed(Board.start().black), signed(Board.start().white)


class Phase(NamedTuple):
    """Rounds of self-play, the games of each, and how many rounds are `remembered` to learn from.

    `pace` is where the rate of learning stands at its end; it begins at 1.
    """

    rounds: int
    games: int
    depth: int
    solved_from: int
    hindsight: float
    remembered: int
    pace: float


@inlined
def _random_move_chance(score: int) -> float:
    """The chance of a random move. The leader makes more, which keeps games close."""
    return min(0.4, 0.04 + 0.012 * max(0, score / DISC - 6))


@inlined
def _any_of(legal: int, chance: float) -> int:
    for _ in range(int(chance * count(legal))):
        legal = rest(legal)
    return first(legal)


@inlined
def _apply_td_lambda(
    game: Games, chosen: int, signs: int, solved_from: int, hindsight: float
) -> None:
    """Move each score toward the next position's target: TD(λ), with `hindsight` for λ.

    Across a random move only the next position's own correction is carried.
    """
    correction = 0.0
    for empties in range(solved_from + 1, 61):
        if game[empties].own and game[empties - 1].own:
            sign = 1 if (signs >> empties & 1) == (signs >> empties - 1 & 1) else -1
            if chosen >> empties & 1:
                correction = hindsight * (sign * game[empties - 1].target - game[empties].target)
            else:
                correction *= hindsight * sign
            game[empties].target += correction


@compiled(void(SEARCH, numba.from_dtype(POSITION)[:], float64[:], int64, int64, float64))
def _play(
    search: Search, game: Games, dice: Any, depth: int, solved_from: int, hindsight: float
) -> None:
    """Play one game. Some moves are random, since a search meets worse positions than play does."""
    own, opposing, sign, score = _BLACK, _WHITE, 1, 0
    random_until = 60 - 4 - int(dice[0] ** 2 * 20)
    chosen, signs = 0, 0
    search.age += 1
    for empties in range(60, 0, -1):
        if not moves(own, opposing):
            own, opposing, sign, score = opposing, own, -sign, -score
        legal = moves(own, opposing)
        if not legal:
            break
        if empties <= solved_from:
            search.probcut_level = probcut.EXACT
            guess = score if empties < solved_from else evaluate(search, own, opposing)
            score = DISC * mtdf(search, own, opposing, guess // DISC)
        else:
            search.probcut_level = 0
            reach = depth if empties <= random_until + 2 else min(depth, 3)
            score = alpha_beta(search, own, opposing, -UNBOUNDED, UNBOUNDED, reach, 0)
        position, square = game[empties], search.best[0]
        position.own, position.opposing, position.target = own, opposing, score / DISC
        if empties > random_until or dice[empties] < _random_move_chance(score):
            square = _any_of(legal, dice[61 + empties])
        if square == search.best[0]:
            chosen |= 1 << empties
        signs |= (sign < 0) << empties
        flipped = flips(own, opposing, square)
        own, opposing, sign, score = opposing ^ flipped, own ^ flipped ^ 1 << square, -sign, -score
    _apply_td_lambda(game, chosen, signs, solved_from, hindsight)


def play(weights: Weights, games: int, phase: Phase, seed: tuple[int, ...]) -> Games:
    """Play `games` games of self-play. The same arguments give the same games."""
    search, chance = new_search(weights, table_bits=13), np.random.default_rng(seed)
    played = np.zeros((games, 61), POSITION)
    for game in played:
        _play(search, game, chance.random(122), phase.depth, phase.solved_from, phase.hindsight)
    return played
