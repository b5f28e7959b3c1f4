"""Bytes as lines of text, whatever saved them."""

import codecs
import re
from collections.abc import Generator
from io import BufferedReader, TextIOWrapper
from typing import NamedTuple

from fliplog.records.reading.errors import LONGEST_LINE, RecordError

_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    """`text` keeps its line ending, which may be part of a quoted name."""

    number: int
    text: str


def read_lines(file: BufferedReader, head: bytes) -> Generator[Line, None, None]:
    """Closes the file. `head` is its first bytes. Lines not in UTF-8 are taken as Windows-1252."""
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
