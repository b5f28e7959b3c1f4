"""Reading a hand-in's files: within limits, and never through a symbolic link."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fliplog.host.handins.handin import HandInError
from fliplog.host.programs.errors import excerpt

MAX_BYTES = 10 << 20
MAX_FILES = 500
"""Folders and links count too."""
MAX_DEPTH = 16

_JUNK_NAME = re.compile(
    r"\..*|__MACOSX|__pycache__|venv|Thumbs\.db|desktop\.ini|Icon\r"
    r"|.*~|#.*#|~\$.*|.*\.(?:sw[op]|bak|orig|pyc|dSYM)|.*:Zone\.Identifier",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Member:
    """A path on disk or in a zip, not yet read.

    `read` gives at most that many of a file's bytes. A folder, a link or a special file has none.
    """

    path: Path
    read: Callable[[int], bytes] | None = None
    is_folder: bool = False


@dataclass(frozen=True)
class Upload:
    """A file or folder at the top of a class. The paths of its `members` begin with its `name`."""

    name: str
    is_folder: bool
    members: Callable[[], Iterable[Member]]


@dataclass
class Files:
    """A hand-in's contents by relative path, and the paths that were `left_out`."""

    contents: dict[Path, bytes] = field(default_factory=dict)
    left_out: list[Path] = field(default_factory=list)


def is_junk(name: str) -> bool:
    """Whether a file is hidden, or was left by an editor, an archiver or Python."""
    return bool(_JUNK_NAME.fullmatch(name))


def upload_at(path: Path) -> Upload:
    """A file or folder on disk."""
    return Upload(path.name, path.is_dir(), partial(_walk, path))


def members_of(upload: Upload, place: Path) -> Iterator[Member]:
    """An upload's members, with `place` instead of its name. Raises HandInError for a link."""
    for member in upload.members():
        inner = member.path.parts[1:]
        if not (inner or member.read or member.is_folder):
            raise HandInError("It is a symbolic link or a special file, and links are not followed")
        yield Member(place.joinpath(*inner), member.read, member.is_folder)


def read_files(members: Iterable[Member]) -> Files:
    """Read one hand-in's members. Raises HandInError if they are unreadable or past a limit."""
    files, room, seen = Files(), MAX_BYTES, 0
    for member in members:
        seen += bool(member.path.parts)
        if seen > MAX_FILES:
            raise HandInError(f"It has more than {MAX_FILES} files")
        if len(member.path.parts) > MAX_DEPTH:
            raise HandInError(f"Its folders are more than {MAX_DEPTH} deep")
        if member.read:
            files.contents[member.path] = data = member.read(room + 1)
            room -= len(data)
        elif not member.is_folder:
            files.left_out.append(member.path)
        if room < 0:
            raise HandInError(f"It is larger than {MAX_BYTES >> 20} MiB")
    return files


def _walk(top: Path) -> Iterator[Member]:
    waiting = [top]
    while waiting:
        path = waiting.pop()
        relative = path.relative_to(top.parent)
        try:
            if path.is_symlink() or not (path.is_dir() or path.is_file()):
                yield Member(relative)
            elif path.is_dir():
                yield Member(relative, is_folder=True)
                inside = (child for child in path.iterdir() if not is_junk(child.name))
                waiting += sorted(inside, reverse=True)
            else:
                yield Member(relative, partial(_read, path))
        except OSError as error:
            raise _unreadable(path, error) from None


def _read(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: OSError) -> HandInError:
    return HandInError(f"{excerpt(path.name)} cannot be read: {error.strerror}")
