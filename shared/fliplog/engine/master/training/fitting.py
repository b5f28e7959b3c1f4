"""Least squares by stochastic gradient descent, one stage of the game at a time."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numba
import numpy as np
from numba import float32, float64, uint16, uint32, void
from numpy.typing import NDArray

from fliplog.engine.master import patterns, probcut
from fliplog.engine.master.bits import count, moves
from fliplog.engine.master.compiling import compiled
from fliplog.engine.master.evaluation import entries
from fliplog.engine.master.patterns import DISC, MOST_MOVES, STAGES, STARTS
from fliplog.engine.master.training.selfplay import POSITION, Games
from fliplog.engine.master.weights import Weights

_SHARED = patterns.shared_weights().astype(np.uint32)
_DIGITS = patterns.row_digits().ravel()
_PATTERNS = int(_SHARED.max()) + 1
_MOBILITY = (65, 2, MOST_MOVES)
_FEATURES = len(STARTS) + 2

OVERLAP = 2
"""A stage also learns from this many plies on either side of its own four."""
PRIOR = 60
"""A weight moves as if it had been seen this much more often, which keeps rare ones modest."""
PASSES = ((1.0, 1e-3), (1.0, 4e-4), (0.5, 1e-4))
"""Each pass's factor on the rates, and the least rate, which is that of the common weights."""


def blank() -> Weights:
    spread = np.zeros(probcut.TERMS)
    spread[0] = np.log(8)
    return Weights(np.zeros((STAGES, _PATTERNS), np.int16), np.zeros(_MOBILITY, np.int16), spread)


@compiled(void(numba.from_dtype(POSITION)[::1], uint32[::1], uint16[::1], uint32[:, ::1]))
def _describe(positions: Games, shared: Any, digits: Any, features: Any) -> None:
    """The numbers of each position's weights. Those for mobility follow those for patterns."""
    for number in range(len(positions)):
        own, opposing, row = positions[number].own, positions[number].opposing, features[number]
        for place, entry in enumerate(entries(digits, own, opposing)):
            row[place] = shared[entry]
        ply = _PATTERNS + 2 * MOST_MOVES * (64 - count(own | opposing))
        row[-2] = ply + min(count(moves(own, opposing)), MOST_MOVES - 1)
        row[-1] = ply + MOST_MOVES + min(count(moves(opposing, own)), MOST_MOVES - 1)


@compiled(void(uint32[:, ::1], float32[::1]))
def _tally(features: Any, seen: Any) -> None:
    for feature in features.flat:
        seen[feature] += 1


@compiled(float64(uint32[:, ::1], float32[::1], float32[::1], float32[::1]))
def _descend(features: Any, targets: Any, weights: Any, rates: Any) -> float:
    """One pass, which gives the mean squared error that it met."""
    squares = 0.0
    for number in range(len(targets)):
        error = targets[number]
        for place in range(_FEATURES):
            error -= weights[features[number, place]]
        squares += error * error
        for place in range(_FEATURES):
            feature = features[number, place]
            weights[feature] += rates[feature] * error
    return squares / max(1, len(targets))


def fit(
    games: Sequence[Games], start: Weights, seed: tuple[int, ...], threads: Executor
) -> Weights:
    """A stage starts half from its neighbour's new weights, which speak for what it seldom sees."""
    learnt, mobility = start.patterns / DISC, start.mobility / DISC

    def fit_stages(stages: Sequence[int]) -> None:
        weights = _vector(start, stages[0])
        for stage in stages:
            plies = slice(4 * stage, 4 * stage + 4 if stage < STAGES - 1 else 65)
            wider = slice(max(0, plies.start - OVERLAP), plies.stop + OVERLAP)
            features, targets = _samples(games, wider, np.random.default_rng((*seed, stage)))
            weights, seen = (weights + _vector(start, stage)) / 2, np.zeros_like(weights)
            _tally(features, seen)
            for factor, least in PASSES:
                _descend(features, targets, weights, np.maximum(least, factor / (seen + PRIOR)))
            learnt[stage] = weights[:_PATTERNS]
            mobility[plies] = weights[_PATTERNS:].reshape(_MOBILITY)[plies]

    list(threads.map(fit_stages, (range(6, -1, -1), range(7, STAGES))))
    return Weights(_whole(learnt), _whole(mobility), start.spread)


def errors(games: Games, weights: Weights) -> dict[int, float]:
    """The root mean squared error in discs, by the number of empty squares."""
    found = {}
    for empties in range(2, 58, 4):
        vector = _vector(weights, empties // 4)
        samples = _samples([games], slice(empties, empties + 1), np.random.default_rng(0))
        found[empties] = _descend(*samples, vector, np.zeros_like(vector)) ** 0.5
    return found


def _samples(
    games: Sequence[Games], plies: slice, chance: np.random.Generator
) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    """Features and targets, shuffled. Records are moved as plain bytes, which is far quicker."""
    raw = np.concatenate([part[:, plies].view(f"V{POSITION.itemsize}").ravel() for part in games])
    reached = np.flatnonzero(raw.view(POSITION)["own"])
    positions = raw.take(chance.permutation(reached)).view(POSITION)
    features = np.empty((len(positions), _FEATURES), np.uint32)
    _describe(positions, _SHARED, _DIGITS, features)
    return features, positions["target"].copy()


def _vector(weights: Weights, stage: int) -> NDArray[np.float32]:
    both = np.concatenate([weights.patterns[stage], weights.mobility.ravel()])
    return both.astype(np.float32) / np.float32(DISC)


def _whole(discs: NDArray[Any]) -> NDArray[np.int16]:
    whole: NDArray[np.int16] = np.rint(DISC * discs).astype(np.int16)
    return whole
