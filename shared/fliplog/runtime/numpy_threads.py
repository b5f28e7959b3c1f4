"""Keeping numpy's linear algebra on one thread.

Its idle threads spin. They make a fit of ratings several times as costly, and take cores from play.
"""

import os

VARIABLE = "OPENBLAS_DEFAULT_NUM_THREADS"
"""The usual variables, such as `OPENBLAS_NUM_THREADS`, override this one."""


def use_one_thread() -> None:
    """Call this before numpy is imported."""
    os.environ.setdefault(VARIABLE, "1")
