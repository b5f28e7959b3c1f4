"""Making garbage collection rarer.

A batch allocates tens of thousands of short-lived objects and hardly a cycle. At its default
thresholds the collector would walk the caches and every module again and again.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_THRESHOLDS = (50_000, 20, 20)


@contextmanager
def without_collecting() -> Iterator[None]:
    """Keep the collector from what the block imports: many objects, and hardly any garbage."""
    gc.disable()
    try:
        yield
    finally:
        _spare_all_so_far()
        gc.enable()


@cache
def tune_gc() -> None:
    """Call this once most imports are done. Only the first call counts."""
    _spare_all_so_far()


def _spare_all_so_far() -> None:
    """What is frozen is never collected, so this must not be done again and again."""
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)
