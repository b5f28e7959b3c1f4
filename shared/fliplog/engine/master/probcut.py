"""Multi-ProbCut (Buro): a shallow search predicts a deep one, to within a known spread.

Where the prediction lies far enough outside the window, the deep search is left out.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fliplog.engine.master.compiling import inlined
from fliplog.engine.master.patterns import DISC

DEVIATIONS_BY_LEVEL = (1.0, 1.5, 2.2, 0.0)
"""At each level, how many standard deviations are far enough. The last level cuts nothing."""
EXACT = len(DEVIATIONS_BY_LEVEL) - 1
TERMS = 7


def shallow_depth(depth: int) -> int:
    """The depth that predicts `depth`: about half, and of the same parity."""
    return 2 * (depth // 4) + depth % 2


def depth_before_end(empties: int) -> int:
    """The depth that predicts an endgame. Solving is cheap, so this search must be cheaper."""
    return 2 * (max(0, empties - 11) // 4) + empties % 2


shallow, before_end = inlined(shallow_depth), inlined(depth_before_end)


def terms(empties: ArrayLike, shallow: ArrayLike, deep: ArrayLike) -> NDArray[np.float64]:
    """The regression terms to which the logarithm of the spread is fitted."""
    left, near, far = np.broadcast_arrays(np.divide(empties, 60), shallow, deep)
    gap = np.log(np.clip(far - near, 1, 14))
    return np.stack([left**0, left, left**2, left**3, np.log1p(near), gap, gap * left], axis=-1)


def margins(spread: NDArray[np.float64]) -> NDArray[np.int16]:
    """Midgame cut margins by level, empty squares and depth. Depth 0 means no search at all."""
    empties, depth = np.mgrid[:65, :65]
    near = np.vectorize(shallow_depth)(depth)
    return _scaled(terms(empties, near, np.where(depth, depth, 4)) @ spread)


def end_margins(spread: NDArray[np.float64]) -> NDArray[np.int16]:
    """Endgame cut margins, by level and empty squares."""
    empties = np.arange(65)
    return _scaled(terms(empties, np.vectorize(depth_before_end)(empties), empties) @ spread)


def _scaled(logarithms: NDArray[np.float64]) -> NDArray[np.int16]:
    discs = np.exp(logarithms).clip(0, 30)
    scaled: NDArray[np.int16] = np.multiply.outer(DEVIATIONS_BY_LEVEL, DISC * discs).astype(
        np.int16
    )
    return scaled
