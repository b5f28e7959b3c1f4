"""The digest of a program that is given as a command."""

import hashlib
import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path


def command_digest(command: Sequence[str], folder: Path) -> str:
    """The SHA-256, in hex, of a command that runs in `folder` and of the files that it names.

    A word names a file as a whole, or after an `=`; the first may name one on the PATH.
    """
    program = command[0] if "/" in command[0] else shutil.which(command[0]) or command[0]
    names = [program, *command[1:], *(word.partition("=")[2] for word in command[1:])]
    contents = [_file_digest(folder / name) for name in names]
    return hashlib.sha256(json.dumps([list(command), contents]).encode()).hexdigest()


def _file_digest(path: Path) -> str | None:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
