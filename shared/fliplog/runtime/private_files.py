"""Files that only their owner can read, whatever the umask and their folder's mode."""

import os
import stat
import threading
from contextlib import suppress

from fliplog.errors import UsageError

_SQLITE_SIDE_FILES = ("-wal", "-shm", "-journal", ".lock")
_creating = threading.Lock()


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open`, whose new files are private."""
    return os.open(path, flags, 0o600)


def make_private(path: str | os.PathLike[str]) -> None:
    """Take the group's and others' rights off a file, if it exists.

    Raises UsageError for another user's file that we can write to and everyone can read.
    """
    try:
        mode = stat.S_IMODE(os.stat(path).st_mode)
    except OSError:
        return  # Whoever opens it reports that.
    if os.name != "posix" or not mode & 0o077 or not os.path.isfile(path):
        return
    try:
        os.chmod(path, mode & 0o700)
    except OSError as error:
        if mode & stat.S_IROTH and os.access(path, os.W_OK):
            raise UsageError(
                f"Every user can read {path}, and its mode cannot be changed: {error.strerror}. "
                "Have its owner run chmod o= on it."
            ) from None


def private_sqlite_file(path: str) -> str:
    """Create a SQLite file as private, or make it and its side files so. Returns the path.

    SQLite gives each new side file the mode of the main one.
    """
    real = os.path.realpath(path)
    # Closing any descriptor of a file drops the process's locks on it. So only a new file is
    # opened, and no other thread gets past here to lock it meanwhile.
    with _creating, suppress(OSError):
        os.close(open_private(real, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
    for suffix in ("", *_SQLITE_SIDE_FILES):
        make_private(real + suffix)
    return path
