"""CSV as spreadsheets save it: its rows, and which column has which heading."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fliplog.records.reading.errors import MAX_GAME_LENGTH, RecordError, quoted
from fliplog.records.reading.lines import Line

_DELIMITERS = ",;\t|"
MAX_HEADER_LENGTH = 10_000
_MAX_HEADING_LENGTH = 100
_MAX_LISTED_HEADINGS = 12
_MARKDOWN_RULE = re.compile(r"\s*(:?-{3,}:?|:-+:?|-+:)\s*")

Headings = Mapping[str, str]
"""For each field, patterns for the `heading_key` of its column: best first, split by spaces."""


class CsvRow(NamedTuple):
    """A row and the number of its first line. One that is not CSV has a `problem` and no cells."""

    number: int
    cells: list[str]
    problem: str = ""


def heading_key(heading: str) -> str:
    """Reduce a heading to its letters and digits, in lower case."""
    plain = unicodedata.normalize("NFKC", heading.strip()[:_MAX_HEADING_LENGTH]).casefold()
    return "".join(filter(str.isalnum, plain))


def find_columns(header: Sequence[str], headings: Headings) -> dict[str, list[int]]:
    """Find the columns that may hold each field, best first. A field with none is left out."""
    keys = [(at, key) for at, cell in enumerate(header) if (key := heading_key(cell))]
    found: dict[str, list[int]] = {}
    for field, patterns in headings.items():
        for pattern in map(re.compile, patterns.split()):
            for at, key in keys:
                if pattern.fullmatch(key):
                    found.setdefault(field, []).append(at)
    return found


def column(rows: Iterable[CsvRow], at: int) -> list[str]:
    """A column's cells, without the empty ones."""
    return [cell for row in rows if (cell := "".join(row.cells[at : at + 1]).strip())]


def column_name(header: Sequence[str], at: int) -> str:
    """A column as a message names it: by its heading, or else by its number."""
    heading = header[at].strip()
    return f"column {quoted(heading) if heading else at + 1}"


def list_headings(header: Sequence[str]) -> str:
    return ", ".join(
        [quoted(cell.strip()) for cell in header if cell.strip()][:_MAX_LISTED_HEADINGS]
    )


def delimiter_of(text: str) -> str:
    """The delimiter that a line has most of; a comma if it has none."""
    return max(_DELIMITERS, key=text.count)


def split_line(text: str) -> list[str]:
    """The cells at the start of one line, for telling what kind of line it is."""
    start = text[:MAX_HEADER_LENGTH].rstrip("\r\n")
    return next(csv.reader([start], delimiter=delimiter_of(start), skipinitialspace=True))


def read_rows(lines: Iterable[Line], delimiter: str, padded: bool = True) -> Iterator[CsvRow]:
    """Yield the rows, but for blank ones and Markdown's rules. If `padded`, spaces may lead a cell.

    Raises RecordError at a quotation mark that swallows the rows below it.
    """
    taken: list[Line] = []
    length, ran_out = 0, False

    def not_closed() -> RecordError:
        return RecordError(f"the quotation mark on line {taken[0].number} is not closed.")

    def texts() -> Iterator[str]:
        nonlocal length, ran_out
        for line in lines:
            taken.append(line)
            length += len(line.text)
            if length > MAX_GAME_LENGTH and len(taken) > 1:
                raise not_closed()
            yield line.text
        ran_out = True

    reader = csv.reader(texts(), delimiter=delimiter, skipinitialspace=padded, strict=True)
    while True:
        taken.clear()
        length = 0
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if ran_out or len(taken) > 1:
                raise not_closed() from None
            yield CsvRow(taken[0].number, [], f"the row is not CSV: {error}.".replace("\t", "tab"))
            continue
        if cells is None:
            return
        if len(taken) > 1 and _swallows_rows(cells, delimiter):
            raise RecordError(
                f"the quotation mark on line {taken[0].number} is closed only on line "
                f"{taken[-1].number}, and the text between them looks like rows. "
                "Remove the marks, or the line breaks."
            )
        if not all(_MARKDOWN_RULE.fullmatch(cell) for cell in cells if cell.strip()):
            yield CsvRow(taken[0].number, cells)


def _swallows_rows(cells: Sequence[str], delimiter: str) -> bool:
    """Whether a cell of several lines has a whole row's delimiters, as between stray quotes."""
    multiline = (cell for cell in cells if "\n" in cell or "\r" in cell)
    return any(cell.count(delimiter) >= len(cells) - 1 for cell in multiline)
