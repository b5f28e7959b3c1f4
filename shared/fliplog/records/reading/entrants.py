"""A tournament's two files: its entrants, as a spreadsheet saves them, and its openings."""

import csv
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import AGENT_ID
from fliplog.domain.match.create import opening_fault
from fliplog.records.reading.errors import RecordError, ignore, quoted
from fliplog.records.reading.files import read_text_lines
from fliplog.records.reading.tables import DELIMITERS, find_columns, heading_key
from fliplog.rules import NotationError, parse_transcript, transcript

ProtocolName = Literal["jsonl", "gtp", "nboard", "lab"]

LARGEST_FILE = 2_000_000
PROTOCOLS: dict[str, ProtocolName] = {name: name for name in get_args(ProtocolName)}
_MOST_PROBLEMS = 20
_HEADINGS = {
    "name": ("agentid", "agent", "entrant", "name", "id", "bot", "team", "student", "player"),
    "protocol": ("protocol",),
    "command": ("command", "commandline", "cmd", "program"),
    "depth": ("depth",),
}
_OPENING_HEADINGS = ("opening", "openings", "moves", "transcript")
_WITHOUT_HEADER = {"name": 0, "protocol": 1, "command": 2}

Rows = list[tuple[int, list[str]]]


class EntrantRow(NamedTuple):
    """A row of the entrants' file. With no `command` it is a house bot or connects by itself."""

    name: str
    protocol: ProtocolName | None = None
    command: Sequence[str] = ()
    depth: int | None = None


def read_entrants(path: Path) -> list[EntrantRow]:
    """Read a CSV file of entrants. Raises RecordError, with a line for each line at fault."""
    columns, width, rows = _table(_lines(path))
    entries, problems, lines_of = [], [], dict[str, int]()
    for number, row in rows:
        try:
            if any(row[width:]):
                raise ValueError(f"it has more than {width} cells; put the command in quotes")
            entry = _entry({name: "".join(row[at : at + 1]) for name, at in columns.items()})
            if (first := lines_of.setdefault(entry.name.lower(), number)) != number:
                raise ValueError(f"{entry.name} is on line {first} too")
            entries.append(entry)
        except ValueError as error:
            problems.append(f"line {number}: {error}.")
    if problems or not entries:
        raise RecordError("\n".join(problems[:_MOST_PROBLEMS]) or "has no entrants.")
    return entries


def read_openings(path: Path, size: int, most: int) -> list[str]:
    """Read the first `most` transcripts. Raises RecordError at a line that is no opening."""
    openings: list[str] = []
    for number, line in enumerate(_lines(path), 1):
        text = line.partition("#")[0].strip("\"',; \t\r\n")
        is_heading = not openings and heading_key(text) in _OPENING_HEADINGS
        if text and not is_heading and len(openings) < most:
            try:
                openings.append(transcript(parse_transcript(text)))
            except NotationError as error:
                raise RecordError(f"line {number}: {error}.") from None
            if fault := opening_fault(size, openings[-1]):
                raise RecordError(f"line {number}: {fault}")
    if not openings:
        raise RecordError("has no openings. Write one a line, as in f5d6c3.")
    return openings


def _lines(path: Path) -> list[str]:
    return [text for _, text in read_text_lines(path, ignore, LARGEST_FILE)]


def _table(lines: Sequence[str]) -> tuple[dict[str, int], int, Rows]:
    """Each field's column, the number of columns, and the rows below any header."""
    readings = [list(_rows(lines, delimiter)) for delimiter in DELIMITERS]
    headers = [
        (len(columns), -place, columns, rows)
        for rows in readings
        for place, (_, row) in enumerate(rows[:20])
        if "name" in (columns := find_columns(row, _HEADINGS))
    ]
    if not headers:
        rows = max(readings, key=lambda rows: sum(_names_a_protocol(row) for _, row in rows))
        return _WITHOUT_HEADER, len(_WITHOUT_HEADER), rows
    _, above, columns, rows = max(headers, key=lambda found: found[:2])
    header, below = rows[-above][1], rows[1 - above :]
    if "protocol" not in columns and any(_names_a_protocol(row) for _, row in below):
        raise RecordError("has protocols, but no column is headed `protocol`.")
    return columns, len(header), [(number, row) for number, row in below if row != header]


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with its line number, leaving out blank rows and comments."""
    reader, number = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith(("#", "```", "sep=")):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise RecordError(f"line {number} is not CSV: {error}.") from None


def _names_a_protocol(row: Sequence[str]) -> bool:
    return any(cell.lower() in PROTOCOLS for cell in row[1:])


def _entry(cells: dict[str, str]) -> EntrantRow:
    name, protocol, depth = cells["name"], cells.get("protocol", "").lower(), cells.get("depth")
    if not name:
        raise ValueError("the name is missing")
    if not AGENT_ID.fullmatch(name):
        raise ValueError(f"{quoted(name)} is no agent id; use only ASCII letters, digits and '._-'")
    try:
        command = shlex.split(cells.get("command", "").replace("\xa0", " "))
    except ValueError:
        raise ValueError("a quotation mark in the command is not closed") from None
    if not command:
        return EntrantRow(name)
    if any("\0" in word for word in command):
        raise ValueError("the command holds a NUL")
    if name.lower() in HOUSE_BOTS:
        raise ValueError(f"{name} is a house bot; leave out its command, or pick another name")
    if protocol not in PROTOCOLS:
        raise ValueError(f"the protocol is {quoted(protocol)}; choose from {', '.join(PROTOCOLS)}")
    whole = re.fullmatch(r"([1-9]|[1-5][0-9]|60)([.,]0+)?", depth or "")
    if depth and not whole:
        raise ValueError(f"the depth is {quoted(depth)}; it runs from 1 to 60")
    return EntrantRow(name, PROTOCOLS[protocol], command, int(whole[1]) if whole else None)
