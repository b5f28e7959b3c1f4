"""Writing a command's output file atomically, and never over a file that the arena needs."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from urllib.parse import unquote

from fliplog.errors import UsageError
from fliplog.runtime.private_files import make_private
from fliplog.runtime.settings import Settings
from fliplog.runtime.variables import ENV_FILE

_BESIDE_DATABASE = ("", "-wal", "-shm", "-journal", ".lock")
_IN_HOME = ("secret", "checkpoint.key")
_NAMED_IN_URL = re.compile(r"[?&](?:passfile|servicefile|ssl(?:rootcert|cert|key|crl))=([^&]+)")
_NEVER_REPLACED = {b"SQLite format 3\0": "a database", b"-----BEGIN ": "a key or a certificate"}


def arena_files(settings: Settings) -> list[Path]:
    """The files that hold the arena's data, keys and settings, whether or not they exist yet."""
    paths: list[str | Path | None] = [ENV_FILE, *(settings.home / name for name in _IN_HOME)]
    paths += [settings.witness_file(), settings.signing_key, settings.kafka_key_file]
    paths += [settings.kafka_cert_file, settings.kafka_ca_file]
    if database := settings.sqlite_file():
        paths += [os.path.realpath(database) + suffix for suffix in _BESIDE_DATABASE]
        paths.append(f"{database}.lock")
    else:
        paths += map(unquote, _NAMED_IN_URL.findall(settings.database()))
        paths.append(os.getenv("PGPASSFILE", "~/.pgpass"))
        paths.append(os.getenv("PGSERVICEFILE", "~/.pg_service.conf"))
    return [Path(os.path.realpath(os.path.expanduser(path))) for path in paths if path]


def check_output(path: Path, settings: Settings) -> None:
    """Refuse a path that leads to, or into, a file of the arena; or to any database or key."""
    target = Path(os.path.realpath(path))
    for own in arena_files(settings):
        if target.is_relative_to(own) or _is_same_file(target, own):
            raise UsageError(f"Cannot write {path}: the arena needs {own}. Give another name.")
    # Only now may it be opened: closing the arena's database would release SQLite's locks.
    with suppress(OSError):
        if target.is_file():
            with target.open("rb") as file:
                head = file.read(16)
            for magic, kind in _NEVER_REPLACED.items():
                if head.startswith(magic):
                    raise UsageError(f"Cannot write {path}: it is {kind}. Give another name.")


def _is_same_file(one: Path, another: Path) -> bool:
    try:
        return one.samefile(another)
    except OSError:
        return False


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Open a file that replaces `path`, with its mode, when the block ends. No link is followed.

    If `private`, only its owner may read it.
    """
    with TemporaryDirectory(dir=path.parent, prefix=".fliplog-") as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        if private:
            make_private(draft)
        draft.replace(path)
