"""Seeded randomness that, unlike `random`'s, is the same on every machine and Python version."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

_T = TypeVar("_T")

MAX_SEED = 2**53 - 1
"""The largest integer that every JSON reader keeps exactly."""


def derived_seed(*parts: int | str) -> int:
    """Derive a 32-bit seed that is always the same for these parts."""
    digest = hashlib.sha256("\n".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:4], "big")


def shuffled(items: Iterable[_T], seed: int) -> list[_T]:
    """The items in an order that follows from the seed and their text."""
    return sorted(items, key=lambda item: derived_seed(seed, str(item)))
