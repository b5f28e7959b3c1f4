"""Loading the engine: it is compiled once for each machine, and then read from a cache."""

from functools import cache
from typing import TYPE_CHECKING

from fliplog.engine.master.compile_cache import cache_folder, compile_lock, is_cached

if TYPE_CHECKING:
    from fliplog.engine.master.player import Master

__all__ = ["cache_folder", "is_cached", "load"]


@cache
def load() -> "Master":
    """This process's engine. Of several processes, one compiles while the others wait."""
    with compile_lock():
        from fliplog.engine.master.player import Master
    from fliplog.engine.master.weights import read_weights

    return Master(read_weights())
