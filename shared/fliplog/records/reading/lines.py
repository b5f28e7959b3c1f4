"""Opening a file, and decoding its lines in whichever encoding it has."""

import codecs
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import NamedTuple

from fliplog.records.reading.errors import LONGEST_LINE, RecordError

_HEAD_BYTES = 256
_PACKED = (b"PK\x03\x04", b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf", b"\xd0\xcf\x11\xe0")
_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    """A numbered line. `text` keeps its line ending, which may be part of a quoted name."""

    number: int
    text: str


@contextmanager
def open_file(path: Path) -> Iterator[tuple[BufferedReader, bytes]]:
    """Open a file and peek at its head. Raises RecordError if it is unreadable or an archive."""
    try:
        with path.open("rb") as file:
            head = file.peek(_HEAD_BYTES)[:_HEAD_BYTES]
            if head.startswith(_PACKED):
                raise RecordError("is an archive or a workbook; unpack it, or save it as CSV.")
            yield file, head
    except OSError as error:
        raise RecordError(f"cannot be read: {error.strerror}.") from None


def read_lines(file: BufferedReader, head: bytes) -> Generator[Line, None, None]:
    """Decode a file that begins with `head`, then close it. Bad UTF-8 is read as Windows-1252."""
    wide = _wide_encoding(head)
    errors = "replace" if wide else "surrogateescape"
    with TextIOWrapper(file, wide or "utf-8", errors, newline="") as decoded:
        for number, text in enumerate(iter(lambda: decoded.readline(LONGEST_LINE + 1), ""), 1):
            if len(text) > LONGEST_LINE:
                raise RecordError(f"line {number} is longer than {LONGEST_LINE:,} characters.")
            line = text.lstrip("\ufeff")
            if not line.isascii() and _NOT_UTF8.search(line):
                line = line.encode(errors="surrogateescape").decode("cp1252", "replace")
            # DOS programs end a file with Ctrl-Z.
            yield Line(number, line.rstrip("\x1a"))


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKED.items():
        if head.startswith(mark):
            return encoding
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding
    return None
