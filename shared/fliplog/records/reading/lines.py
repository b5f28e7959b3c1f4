"""Decoding a file's bytes to numbered lines of text."""

import codecs
import re
import unicodedata
from collections.abc import Generator
from contextlib import suppress
from io import BufferedReader, TextIOWrapper
from typing import NamedTuple

from fliplog.records.reading.errors import MAX_LINE_LENGTH, RecordError, Warn

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The encodings that may be guessed, each with the text for which a guess is not good enough.
_UNSAFE_IF_GUESSED = {
    # What Windows-1250 or 1254 would read as other letters, and words of other alphabets.
    "cp1252": re.compile(r"[^\x00-\x7fÁÂÄÇÉËÍÎÓÔÖÚÜáâäçéëíîóôöúüßŠš\xa0\u2013\u2019]|[À-ÿ]{3}"),
    # Half-width kana, and kanji in a Latin word, which is how other encodings look in Shift JIS.
    # A letter with a digit is no word, but may be a move.
    "cp932": re.compile(
        r"[\uff61-\uff9f]|(?<=[A-Za-z])[\u4e00-\uffff]|[\u4e00-\uffff](?=[A-Za-z](?![0-9]))"
    ),
}
_UNDECODED = re.compile("[\ud800-\udfff]")
_DECLARATION = re.compile(rb'(?<![A-Z])CA\s*\[([\w-]+)\]|\[(?:Charset|Encoding) "([\w-]+)"\]')
_DECLARATION_WITHIN_BYTES = 8192
_DASHES = str.maketrans("\u2010\u2013\u2212\u30fc\u2044", "----/")


class Line(NamedTuple):
    """A numbered line. `text` keeps its line ending, which may be part of a quoted name."""

    number: int
    text: str


def to_half_width(text: str) -> str:
    """The text with full-width letters, digits and dashes as ASCII. Not for names."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_DASHES)


def is_undecoded(text: str) -> bool:
    """Whether the text has bytes that `read_lines` could not decode with certainty."""
    return not text.isascii() and bool(_UNDECODED.search(text))


def read_lines(
    file: BufferedReader, warn: Warn, encoding: str | None = None
) -> Generator[Line, None, None]:
    """Decode a file, then close it. Its buffer's first bytes decide an encoding that is not given.

    What does not fit the encoding, or is unsafe in a guessed one, becomes a lone surrogate. So it
    does no harm in a comment, and a reader refuses it in a field that is stored.
    """
    unsafe = None
    if not encoding:
        declared = _declared(file.peek())
        encoding = _detected(file.peek(), declared)
        if not declared and (unsafe := _UNSAFE_IF_GUESSED.get(encoding)):
            name = "Shift_JIS" if encoding == "cp932" else "Windows-1252"
            warn(None, f"is not Unicode, and is read as {name} ({encoding}), which is a guess.")
    with TextIOWrapper(file, encoding, "surrogateescape", newline="") as decoded:
        texts = iter(lambda: decoded.readline(MAX_LINE_LENGTH + 1), "")
        try:
            for number, raw in enumerate(texts, 1):
                if len(raw) > MAX_LINE_LENGTH:
                    raise RecordError(
                        f"line {number} is longer than {MAX_LINE_LENGTH:,} characters."
                    )
                text = unsafe.sub("\udcff", raw) if unsafe else raw
                # Files that were joined have several byte order marks, and DOS ends one with ^Z.
                yield Line(number, text.lstrip("\ufeff").rstrip("\x1a"))
        except UnicodeError as error:
            raise RecordError(f"is not all {encoding}: {error}.") from None


def _detected(head: bytes, declared: str | None) -> str:
    import chardet  # Only now: it takes 4 MB, which a WTHOR archive has no use for.

    candidates = (*_UNICODE, *([declared] if declared else _UNSAFE_IF_GUESSED))
    try:
        found = chardet.detect(
            head, include_encodings=candidates, no_match_encoding="ascii", compat_names=False
        )["encoding"]
    except ValueError:
        raise RecordError(f"declares the encoding {declared}; give it with --encoding.") from None
    return found if found and found != "ascii" else declared or "utf-8"


def _declared(head: bytes) -> str | None:
    """The encoding that SGF's `CA` or a PGN tag names, unless that is Unicode or plain ASCII."""
    if found := _DECLARATION.search(head, endpos=_DECLARATION_WITHIN_BYTES):
        with suppress(LookupError):
            name = codecs.lookup((found[1] or found[2]).decode()).name
            # What Windows programs call by these names has more characters than the standards.
            name = {"shift_jis": "cp932", "iso8859-1": "cp1252"}.get(name, name)
            return None if name.startswith(("utf", "ascii")) else name
    return None
