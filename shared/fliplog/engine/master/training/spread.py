"""Measuring how far shallow searches stray from deep ones, which Multi-ProbCut must know."""

import numpy as np
from numpy.typing import NDArray

from fliplog.engine.master import probcut
from fliplog.engine.master.endgame import mtdf
from fliplog.engine.master.evaluation import evaluate
from fliplog.engine.master.midgame import UNBOUNDED, alpha_beta
from fliplog.engine.master.patterns import DISC
from fliplog.engine.master.state import clear_table, new_search
from fliplog.engine.master.training.selfplay import Games
from fliplog.engine.master.weights import Weights

UNKNOWN = np.log(8) * np.eye(probcut.TERMS)[0]
"""Eight discs everywhere, until something is measured."""
_SOLVABLE = range(11, 19)


def measure(weights: Weights, games: Games, max_depth: int) -> NDArray[np.float64]:
    """The coefficients of `probcut.terms`, from searches that cut nothing."""
    search, rows, spreads = new_search(weights, table_bits=14), [], []
    for empties in (*_SOLVABLE, *range(20, 56, 4)):
        top = min(max_depth, empties - 10) if empties not in _SOLVABLE else 5
        scores = []
        for own, opposing, _ in games[:, empties][games["own"][:, empties] != 0].tolist():
            clear_table(search)
            found = [evaluate(search, own, opposing)]
            for depth in range(1, top + 1):
                found.append(alpha_beta(search, own, opposing, -UNBOUNDED, UNBOUNDED, depth, 0))
            if empties in _SOLVABLE:
                found.append(DISC * mtdf(search, own, opposing, found[-1] // DISC))
            scores.append(found)
        by_depth = np.array(scores).T / DISC
        for deep, far in zip((*range(top + 1), empties), by_depth, strict=False):
            for near in range(deep % 2, min(deep, top + 1), 2):
                rows.append(probcut.terms(empties, near, deep))
                spreads.append(max(0.1, np.sqrt(np.mean((far - by_depth[near]) ** 2))))
    fitted: NDArray[np.float64] = np.linalg.lstsq(np.array(rows), np.log(spreads), rcond=None)[0]
    return fitted
