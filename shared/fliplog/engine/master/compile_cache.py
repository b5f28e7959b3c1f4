"""The folder in which numba keeps the compiled engine, and the lock on filling it."""

import getpass
import hashlib
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

_HERE = Path(__file__).parent
_DONE = "compiled"


def is_cached() -> bool:
    """Whether the engine is compiled already, so that loading it is quick."""
    folder = cache_folder()
    return folder is not None and (folder / _DONE).exists()


@cache
def cache_folder() -> Path | None:
    """Find a writable cache folder, or None. It is outside the package, which may be read-only.

    numba notices a change only to a function's own file, so the name covers all of them.
    """
    stamps = [(path, path.stat().st_mtime_ns) for path in sorted(_HERE.glob("*.py"))]
    made_for = repr((stamps, sys.version, version("numba"), platform.machine()))
    name = hashlib.sha256(made_for.encode()).hexdigest()[:16]
    for root in _roots():
        with suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            # What is cached gets executed, so another user's folder will not do.
            if root.stat().st_uid == getattr(os, "geteuid", int)():
                (root / name).mkdir(exist_ok=True)
                if os.access(root / name, os.W_OK):
                    return root / name
    return None


def _roots() -> Iterator[Path]:
    with suppress(RuntimeError, KeyError):
        yield platformdirs.user_cache_path("fliplog", False) / "engine"
    with suppress(OSError):
        yield Path(
            tempfile.gettempdir(), f"fliplog-engine-{getattr(os, 'geteuid', getpass.getuser)()}"
        )


@contextmanager
def compile_lock() -> Iterator[None]:
    folder = cache_folder()
    if folder is None or is_cached():
        yield
        return
    with (folder / "lock").open("w") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
        (folder / _DONE).touch()
