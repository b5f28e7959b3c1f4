"""Fitting traits and stages to the games' targets, by stochastic gradient descent."""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from numba import float32, float64, uint16, uint32, void
from numpy.typing import NDArray

from fliplog.engine.master import patterns
from fliplog.engine.master.bits import count, moves
from fliplog.engine.master.compiling import compiled
from fliplog.engine.master.evaluation import count_entries, entries, row, stage_of, weigh
from fliplog.engine.master.patterns import DISC, STAGES, STARTS, TERMS, WIDTH
from fliplog.engine.master.training.selfplay import POSITION, Games
from fliplog.engine.master.vectors import prefetch, where_positive, write
from fliplog.engine.master.weights import Weights

_SHARED = patterns.shared_rows().astype(np.uint32)
_DIGITS = patterns.row_digits().ravel()
_ROWS = int(_SHARED.max()) + 1
_CHOSEN = len(STARTS) + 3

EMPTIES_RANGE = (6, 58)
"""The numbers of empty squares that are learnt from: no search evaluates with fewer."""
DISCS_PER_UNIT = 8
"""The learner counts in this many discs, which keeps its numbers near 1."""
TRAIT_SCALE = 64
"""A trait is stored as a whole number of these parts, in one byte."""
TRAIT_RATE, STAGE_RATE = 0.15, 0.001
COMMON_ROW_SHARE = 30e-6
"""A row that more than this share of positions has moves ever more slowly."""
_POSITIONS_PER_STEP = 5000


@compiled(void(numba.from_dtype(POSITION)[::1], uint32[::1], uint16[::1], uint32[:, ::1]))
def _describe(positions: Games, shared: Any, digits: Any, described: Any) -> None:
    """Each position's rows of traits, and then its stage."""
    for number in range(len(positions)):
        own, opposing = positions[number].own, positions[number].opposing
        empties = 64 - count(own | opposing)
        more = count_entries(count(moves(own, opposing)), count(moves(opposing, own)), empties)
        for place, entry in enumerate(entries(digits, own, opposing) + more):
            described[number, place] = shared[entry]
        described[number, _CHOSEN] = stage_of(empties)


@compiled(float64(uint32[:, ::1], *[float32[::1]] * 4, float32))
def _descend(
    described: Any, targets: Any, traits: Any, stages: Any, rates: Any, pace: float
) -> float:
    """Make one pass of gradient descent, and return its mean squared error."""
    squares = 0.0
    for number in range(len(targets)):
        chosen, coming = described[number], described[min(number + 1, len(targets) - 1)]
        for place in range(_CHOSEN):
            prefetch(traits, WIDTH * coming[place])
            prefetch(traits, WIDTH * coming[place] + WIDTH // 2)
        sums = row(traits, chosen[0])
        for place in range(1, _CHOSEN):
            sums += row(traits, chosen[place])
        guess = weigh(stages, chosen[_CHOSEN], sums)
        error = targets[number] / DISCS_PER_UNIT - guess
        squares += (DISCS_PER_UNIT * error) ** 2

        # Outliers are capped, and a game that is as good as decided counts for less.
        pull = pace * max(-1.5, min(1.5, error)) / (1 + (guess / 4) ** 2)
        above, at = where_positive(sums, sums), TERMS * chosen[_CHOSEN]
        plain, rectified, squared = row(stages, at), row(stages, at + 1), row(stages, at + 2)
        step = (plain + where_positive(sums, rectified + squared * above * 2)) * pull
        write(stages, at, plain + sums * (STAGE_RATE * pull))
        write(stages, at + 1, rectified + above * (STAGE_RATE * pull))
        write(stages, at + 2, squared + above * above * (STAGE_RATE * pull))
        for place in range(_CHOSEN):
            write(traits, chosen[place], row(traits, chosen[place]) + step * rates[chosen[place]])
    return squares / max(1, len(targets))


class Learner:
    """The weights as floats. They begin by knowing nothing: every position is worth 0."""

    def __init__(self, seed: int) -> None:
        self._chance = np.random.default_rng(seed)
        # A row that starts on a cache line takes two, not three.
        spare = np.zeros(_ROWS * WIDTH + 16, np.float32)
        self._traits = spare[-spare.ctypes.data % 64 // 4 :][: _ROWS * WIDTH]
        first = self._chance.normal(size=(TERMS, WIDTH)) * [[0.5], [1], [0.3]] / WIDTH**0.5
        self._stages = np.tile(first.ravel(), STAGES).astype(np.float32)

    def learn(self, games: Sequence[Games], positions: int, paces: tuple[float, float]) -> None:
        """Learn from `positions` random positions, at a rate that moves between the `paces`."""
        if not games:
            return
        census = self._draw(games[-1], min(positions, 200_000))[0][:, :_CHOSEN]
        shares = np.bincount(census.ravel(), minlength=_ROWS) / len(census)
        rates = (TRAIT_RATE / np.sqrt(1 + shares / COMMON_ROW_SHARE)).astype(np.float32)
        for pace in np.linspace(*paces, max(1, positions // _POSITIONS_PER_STEP)):
            drawn = self._draw(games[int(self._chance.integers(len(games)))], _POSITIONS_PER_STEP)
            _descend(*drawn, self._traits, self._stages, rates, pace)
        self._traits.clip(-127 / TRAIT_SCALE, 127 / TRAIT_SCALE, out=self._traits)

    def weights(self, spread: NDArray[np.float64]) -> Weights:
        """Quantise the weights to the form that the search uses."""
        traits = np.rint(TRAIT_SCALE * self._traits).astype(np.int8).reshape(-1, WIDTH)
        scales = (
            DISCS_PER_UNIT
            * DISC
            / np.array([[TRAIT_SCALE], [TRAIT_SCALE], [TRAIT_SCALE**2]], np.float32)
        )
        stages = self._stages.reshape(STAGES, TERMS, WIDTH) * scales
        return Weights(traits, stages.astype(np.float32), spread)

    def _draw(self, games: Games, count: int) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
        """Sample positions and targets. Records are moved as plain bytes, which is far quicker."""
        places = self._chance.integers(
            (0, EMPTIES_RANGE[0]), (len(games), EMPTIES_RANGE[1]), (count, 2)
        )
        raw = games.view(f"V{POSITION.itemsize}").ravel().take(places @ (games.shape[1], 1))
        positions = raw[raw.view(POSITION)["own"] != 0].view(POSITION)
        described = np.empty((len(positions), _CHOSEN + 1), np.uint32)
        _describe(positions, _SHARED, _DIGITS, described)
        return described, positions["target"].copy()
