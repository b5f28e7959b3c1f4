"""What the trainer learns, and the file that holds it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SHIPPED = Path(__file__).with_name("weights.npz")
GRAIN = 2
"""Pattern weights are stored in this many of the evaluation's units, which packs better."""


class Weights(NamedTuple):
    patterns: NDArray[np.int16]
    """By stage and shared weight."""
    mobility: NDArray[np.int16]
    """By number of empty squares, side (the mover first), and number of moves."""
    spread: NDArray[np.float64]
    """Coefficients for how far a shallow search strays from a deep one: see `probcut`."""


def read_weights(path: Path = SHIPPED) -> Weights:
    with np.load(path) as stored:
        folded = stored["low"].astype(np.int16) | stored["high"].astype(np.int16) << 8
        steps = folded >> 1 ^ -(folded & 1)
        patterns = np.cumsum(steps, axis=0, dtype=np.int16) * np.int16(GRAIN)
        return Weights(patterns, stored["mobility"], stored["spread"])


def write_weights(weights: Weights, path: Path) -> None:
    """Each stage as its difference from the last, sign in the lowest bit: mostly small bytes."""
    steps = np.diff(np.rint(weights.patterns / GRAIN), axis=0, prepend=0).astype(np.int32)
    folded = steps << 1 ^ steps >> 31
    low, high = (folded & 255).astype(np.uint8), (folded >> 8).astype(np.uint8)
    np.savez_compressed(path, low=low, high=high, mobility=weights.mobility, spread=weights.spread)
