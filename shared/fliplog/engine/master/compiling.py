"""How the engine's functions are compiled. They avoid `:=`, which numba mistypes."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numba.extending

from fliplog.engine.master.compile_cache import cache_folder

_F = TypeVar("_F", bound=Callable[..., Any])

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.extending.intrinsic
"""For functions written as LLVM code."""

_folder = cache_folder()
# Nothing here allocates, so reference counting is off: an array costs no more than a pointer.
_OPTIONS: dict[str, Any] = {"_nrt": False, "nogil": True, "error_model": "numpy"}


def compiled(signature: Any) -> Callable[[_F], _F]:
    """Compile now, for one signature, or read from the cache. Such a function may call itself.

    It must then wrap any constant argument in `int64`, or numba makes a copy that it cannot cache.
    """

    def decorate(function: _F) -> _F:
        users_own, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_folder or "")
        try:
            return cast(_F, numba.njit(signature, cache=bool(_folder), **_OPTIONS)(function))
        finally:
            numba.config.CACHE_DIR = users_own

    return decorate


def inlined(function: _F) -> _F:
    """For small functions that only compiled code calls."""
    options = {
        **_OPTIONS,
        "forceinline": True,
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
    }
    return cast(_F, numba.njit(**options)(function))
