"""Opening files as people download them: plain, compressed, or in a zip archive."""

import bz2
import gzip
import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from io import BufferedReader
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from fliplog.records.reading.errors import RecordError, Warn
from fliplog.records.reading.lines import Line, read_lines

MAX_UNPACKED_BYTES = 512 << 20
_BUFFER_BYTES = 200_000
"""A text's encoding is detected from its first buffer."""

_TOO_LARGE = (
    f"unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB; unpack it yourself, and give the result."
)
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSED: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_WORKBOOK = "is a workbook or a document; save it as CSV."
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}
_ARCHIVE = re.compile(rb"(?s)PK\x03\x04|\x1f\x8b|BZh|\xfd7zXZ|7z\xbc\xaf|Rar!|.{257}ustar\W*\0")
# zipfile raises RuntimeError for a password, or for a method of packing that it lacks.
_READ_ERRORS = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True)
class InputFile:
    """A file, or a `member` of the zip archive at `path`. It may be opened more than once."""

    path: Path
    member: str | None
    open_stored: Callable[[], Any]

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @contextmanager
    def open(self) -> Iterator[BufferedReader]:
        """Open it, unpacked. What is packed is first read through, to check its size and sum."""
        with _as_record_errors(), ExitStack() as stack:
            file = stack.enter_context(self.open_stored())
            head = file.peek(8)
            unpack = next((f for magic, f in _COMPRESSED.items() if head.startswith(magic)), None)
            if self.member:
                file = _size_checked(file)
            elif unpack:
                file = _size_checked(stack.enter_context(unpack(file)))
            if file.peek().startswith(b"\xd0\xcf\x11\xe0"):
                raise RecordError(_WORKBOOK)
            if _ARCHIVE.match(file.peek()):
                raise RecordError("is an archive that Fliplog does not open here; unpack it.")
            yield file


def files_at(path: Path) -> list[Path]:
    """A folder's files, without hidden ones and subfolders; or else the path itself."""
    if not path.is_dir():
        return [path]
    return sorted(p for p in path.glob("*") if p.is_file() and not p.name.startswith("."))


@contextmanager
def sources_in(path: Path) -> Iterator[Sequence[InputFile]]:
    """The file itself, or the members of a zip archive. Raises RecordError."""
    with ExitStack() as stack:
        with _as_record_errors():
            stored = stack.enter_context(_rereadable(path))
            with stored.open("rb") as file:
                is_zip = stored.is_file() and file.read(4) in _ZIP
            archive = stack.enter_context(zipfile.ZipFile(stored)) if is_zip else None
        yield (
            _members(path, archive)
            if archive
            else [InputFile(path, None, partial(open, stored, "rb", _BUFFER_BYTES))]
        )


def read_small_file(path: Path, warn: Warn, max_characters: int) -> list[Line]:
    """Read all of a small text file. Raises RecordError."""
    found, length = [], 0
    with only_file(path) as file, closing(read_lines(file, warn)) as lines:
        for line in lines:
            if (length := length + len(line.text)) > max_characters:
                raise RecordError(f"has over {max_characters:,} characters.")
            found.append(line)
    return found


@contextmanager
def only_file(path: Path) -> Iterator[BufferedReader]:
    """Open a file unpacked, or the only member of an archive. Raises RecordError."""
    with sources_in(path) as sources:
        if len(sources) > 1:
            raise RecordError("is an archive of several files; unpack it.")
        with sources[0].open() as file:
            yield file


def _members(path: Path, archive: zipfile.ZipFile) -> list[InputFile]:
    if _WORKBOOK_MEMBERS.intersection(archive.namelist()):
        raise RecordError(_WORKBOOK)
    files = [
        entry
        for entry in archive.infolist()
        if not re.search(r"(^|/)(\.[^/]*)?$|^__MACOSX/", entry.filename)
    ]
    if not files:
        raise RecordError("is an empty archive.")
    # zipfile gives no more of a member than its stated size.
    if sum(entry.file_size for entry in files) > MAX_UNPACKED_BYTES:
        raise RecordError(_TOO_LARGE)
    return [InputFile(path, entry.filename, partial(archive.open, entry)) for entry in files]


def _size_checked(unpacked: Any) -> BufferedReader:
    while unpacked.read(1 << 20):
        if unpacked.tell() > MAX_UNPACKED_BYTES:
            raise RecordError(_TOO_LARGE)
    unpacked.seek(0)
    return BufferedReader(unpacked, _BUFFER_BYTES)


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """The path itself, or for a pipe a temporary copy of all that it gives."""
    if not path.is_fifo():
        yield path
        return
    with path.open("rb") as pipe, NamedTemporaryFile() as copy:
        shutil.copyfileobj(pipe, copy)
        copy.flush()
        yield Path(copy.name)


@contextmanager
def _as_record_errors() -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        if isinstance(error, OSError) and error.strerror:
            raise RecordError(f"cannot be read: {error.strerror}.") from None
        raise RecordError(f"cannot be unpacked: {ascii(str(error)[:200])[1:-1]}.") from None
