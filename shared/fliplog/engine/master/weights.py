"""The evaluation's weights, and the file that holds them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SHIPPED = Path(__file__).with_name("weights.npz")


class Weights(NamedTuple):
    """The arrays that training produces."""

    traits: NDArray[np.int8]
    """By shared row and trait."""
    stages: NDArray[np.float32]
    """By stage, term and trait."""
    spread: NDArray[np.float64]
    """Coefficients for how far a shallow search strays from a deep one: see `probcut`."""


def read_weights(path: Path = SHIPPED) -> Weights:
    with np.load(path) as stored:
        return Weights(*(stored[name] for name in Weights._fields))


def write_weights(weights: Weights, path: Path) -> None:
    np.savez_compressed(path, **weights._asdict())
