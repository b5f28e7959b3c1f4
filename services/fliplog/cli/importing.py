"""The conditions under which a command's modules are imported."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

_BLAS_THREADS = "OPENBLAS_NUM_THREADS"


@contextmanager
def quick_imports() -> Iterator[None]:
    """Import without collecting garbage, and without numpy's threads.

    Importing makes many objects and hardly any garbage, so the collector never walks them, not
    even at the exit. numpy would start a spinning thread for each core, and ratings are too small
    to gain by them. The programs that a command starts get the user's own environment.
    """
    is_users_choice = _BLAS_THREADS in os.environ
    os.environ.setdefault(_BLAS_THREADS, "1")
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(50_000)  # A command may import more.
        gc.enable()
        if not is_users_choice:
            del os.environ[_BLAS_THREADS]
