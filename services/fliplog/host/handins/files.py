"""Reading a hand-in's files: within limits, and never through a symbolic link."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from fliplog.host.programs.errors import printable

MOST_BYTES = 10 << 20
MOST_FILES = 500
"""Folders and links count too."""
MOST_DEPTH = 16

_LEFTOVER = re.compile(
    r"\..*|__MACOSX|__pycache__|venv|Thumbs\.db|desktop\.ini|Icon\r"
    r"|.*~|#.*#|~\$.*|.*\.(?:sw[op]|bak|orig|pyc|dSYM)|.*:Zone\.Identifier",
    re.IGNORECASE | re.DOTALL,
)


class HandInError(Exception):
    """Why a hand-in cannot be built. `str()` is a sentence without its full stop."""


@dataclass
class Files:
    """A hand-in's contents by relative path, and the links and special files `left_out`."""

    contents: dict[Path, bytes] = field(default_factory=dict)
    left_out: list[Path] = field(default_factory=list)

    def digest(self) -> str:
        """SHA-256 of a lone file, whatever its name; of several, with their paths."""
        if len(self.contents) == 1:
            return hashlib.sha256(*self.contents.values()).hexdigest()
        whole = hashlib.sha256()
        for path, data in sorted(self.contents.items()):
            whole.update(os.fsencode(path) + b"\0" + hashlib.sha256(data).digest())
        return whole.hexdigest()


def is_leftover(name: str) -> bool:
    """Whether a file is hidden, or was left by an editor, an archiver or Python."""
    return bool(_LEFTOVER.fullmatch(name))


def read_files(path: Path) -> Files:
    """Read a file or a folder. Raises HandInError if it is unreadable or past a limit."""
    if path.is_symlink():
        raise HandInError("It is a symbolic link, and links are not followed")
    files, room, seen = Files(), MOST_BYTES, 0
    root, waiting = path if path.is_dir() else path.parent, [path]
    try:
        while waiting:
            each = waiting.pop()
            relative = each.relative_to(root)
            if len(relative.parts) > MOST_DEPTH:
                raise HandInError(f"Its folders are more than {MOST_DEPTH} deep")
            if each.is_symlink() or not (each.is_dir() or each.is_file()):
                files.left_out.append(relative)
            elif each.is_dir():
                inside = [child for child in each.iterdir() if not is_leftover(child.name)]
                waiting += sorted(inside, reverse=True)
                seen += len(inside)
            else:
                with each.open("rb") as file:
                    files.contents[relative] = file.read(room + 1)
                room -= len(files.contents[relative])
            if seen > MOST_FILES:
                raise HandInError(f"It has more than {MOST_FILES} files")
            if room < 0:
                raise HandInError(f"It is larger than {MOST_BYTES >> 20} MiB")
    except OSError as error:
        raise HandInError(f"{printable(each.name)} cannot be read: {error.strerror}") from None
    return files
