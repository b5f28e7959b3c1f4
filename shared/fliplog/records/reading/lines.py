"""The one way from a file's bytes to its lines of text."""

import codecs
import re
import unicodedata
from collections.abc import Generator, Iterator
from contextlib import suppress
from io import BufferedReader, TextIOWrapper
from typing import NamedTuple

from fliplog.records.reading.errors import MAX_LINE_LENGTH, RecordError, Warn, quoted

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# With any more candidates, short files of Western names are misread.
_UNDECLARED = ("cp1252", "cp932")
# What other alphabets, and UTF-8 among other bytes, look like in those two.
_GARBLED = re.compile("[\xc0-\xff]{4,}|[\xc2-\xc5][\xa1-\xbf]|[\uff66-\uff9f]{3,}")
_DECLARATION = re.compile(rb'(?<![A-Z])CA\s*\[([\w-]+)\]|\[(?:Charset|Encoding) "([\w-]+)"\]')
_SAMPLE_BYTES = 50_000
_DASHES = str.maketrans("\u2010\u2013\u2212\u30fc\u2044", "----/")


class Line(NamedTuple):
    """A numbered line. `text` keeps its line ending, which may be part of a quoted name."""

    number: int
    text: str


def narrow(text: str) -> str:
    """The text with full-width letters, digits and dashes as ASCII. Not for names."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_DASHES)


def read_lines(
    file: BufferedReader, warn: Warn, encoding: str | None = None
) -> Generator[Line, None, None]:
    """Decode a file, then close it. A byte that does not fit becomes a lone surrogate."""
    encoding = encoding or _encoding(file, warn, _declared(file.peek()))
    with TextIOWrapper(file, encoding, "surrogateescape", newline="") as decoded:
        try:
            for number, text in enumerate(_texts(decoded), 1):
                if len(text) > MAX_LINE_LENGTH:
                    raise RecordError(
                        f"line {number} is longer than {MAX_LINE_LENGTH:,} characters."
                    )
                # Files that were joined have several byte order marks, and DOS ends one with ^Z.
                yield Line(number, text.lstrip("\ufeff").rstrip("\x1a"))
        except UnicodeError as error:
            raise RecordError(f"is not all {encoding}: {error}.") from None


def _encoding(file: BufferedReader, warn: Warn, declared: str | None) -> str:
    """The encoding, by chardet: a form of Unicode, or else the one that the file declares."""
    import chardet  # Only now: it takes 4 MB, which a WTHOR archive has no use for.

    sample, others = _sample(file), (declared,) if declared else _UNDECLARED
    try:
        guesses = chardet.detect_all(
            sample,
            include_encodings=_UNICODE + others,
            no_match_encoding=others[0],
            empty_input_encoding=declared or "utf-8",
            compat_names=False,
            ignore_threshold=True,
        )
    except ValueError:
        raise RecordError(f"declares the encoding {declared}; give it with --encoding.") from None
    # "Ibáñez" is as good in Shift JIS, so a tie must go to Windows-1252.
    best = max(guesses, key=lambda g: g["confidence"] * (1.01 if g["encoding"] == "cp1252" else 1))
    encoding = best["encoding"] or "utf-8"
    if encoding in _UNDECLARED and not declared:
        name = "Shift_JIS" if encoding == "cp932" else "Windows-1252"
        if garbled := _GARBLED.search(sample.decode(encoding, "replace")):
            raise RecordError(
                f"is not Unicode, and in {name} it has {quoted(garbled[0])}. "
                "Save it as UTF-8, or give `fliplog import` its --encoding."
            )
        warn(None, f"is not Unicode, and is read as {name} ({encoding}), which is a guess.")
    return encoding


def _declared(head: bytes) -> str | None:
    """The encoding that SGF's `CA` or a PGN tag names, unless that is Unicode or plain ASCII."""
    if found := _DECLARATION.search(head):
        with suppress(LookupError):
            name = codecs.lookup((found[1] or found[2]).decode()).name
            # What Windows programs call by these names has more characters than the standards.
            name = {"shift_jis": "cp932", "iso8859-1": "cp1252"}.get(name, name)
            return None if name.startswith(("utf", "ascii")) else name
    return None


def _sample(file: BufferedReader) -> bytes:
    """The first lines that are more than ASCII, however late; of a pipe, what has come so far."""
    if not file.seekable():
        return file.peek()
    sample, lines = "", TextIOWrapper(file, "latin-1", newline="")
    for text in _texts(lines):
        if not text.isascii() or "\0" in text:
            sample += text
        if len(sample) > _SAMPLE_BYTES or len(text) > MAX_LINE_LENGTH:
            break
    lines.detach().seek(0)
    return sample.encode("latin-1")


def _texts(file: TextIOWrapper) -> Iterator[str]:
    return iter(lambda: file.readline(MAX_LINE_LENGTH + 1), "")
