"""The folder in which a host builds. One that a killed host left is removed by the next."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "fliplog-season-"


@contextmanager
def work_folder() -> Iterator[Path]:
    """A private folder, which is locked for as long as this process uses it."""
    for left in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError), _locked(left):
            if left.lstat().st_uid == os.geteuid():
                shutil.rmtree(left)
    # It gets its name only once it is locked, or another host could take it for a leftover.
    new = Path(tempfile.mkdtemp())
    with _locked(new):
        folder = new.rename(new.with_name(_PREFIX + new.name))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
