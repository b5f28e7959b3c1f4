"""A tournament's two files: its entrants, as a spreadsheet saves them, and its openings."""

import csv
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import AGENT_ID
from fliplog.domain.match.create import opening_fault
from fliplog.records.reading import refuse_packed
from fliplog.records.reading.errors import RecordError, shown
from fliplog.records.reading.lines import read_lines
from fliplog.rules import NotationError, parse_transcript, transcript

LARGEST_FILE = 2_000_000
PROTOCOLS = ("jsonl", "gtp", "nboard", "lab")
_MOST_PROBLEMS = 20
# For each field, the headings that may hold it, best first.
_HEADINGS = {
    "name": ("agentid", "agent", "entrant", "name", "id", "bot", "team", "student", "player"),
    "protocol": ("protocol",),
    "command": ("command", "commandline", "cmd", "program"),
    "depth": ("depth",),
}
_WITHOUT_HEADER = {"name": 0, "protocol": 1, "command": 2}

Rows = list[tuple[int, list[str]]]


class Entry(NamedTuple):
    """Without a `command` it is a house bot, or an agent that connects by itself."""

    name: str
    protocol: str = ""
    command: Sequence[str] = ()
    depth: int | None = None


def read_entrants(path: Path) -> list[Entry]:
    """Raises RecordError, which has a line for each line at fault."""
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
    """The first `most` transcripts. Raises RecordError at a line that is no opening."""
    openings: list[str] = []
    for number, line in enumerate(_lines(path), 1):
        text = line.partition("#")[0].strip("\"',; \t\r\n")
        is_heading = not openings and _key(text) in ("opening", "openings", "moves", "transcript")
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
    texts, length = [], 0
    try:
        with path.open("rb") as file:
            refuse_packed(head := file.peek(256)[:256])
            with closing(read_lines(file, head)) as lines:
                for _, text in lines:
                    if (length := length + len(text)) > LARGEST_FILE:
                        raise RecordError(f"has over {LARGEST_FILE:,} characters.")
                    texts.append(text)
    except OSError as error:
        raise RecordError(f"cannot be read: {error.strerror}.") from None
    return texts


def _table(lines: Sequence[str]) -> tuple[dict[str, int], int, Rows]:
    """Each field's column, the number of columns, and the rows below any header."""
    readings = [list(_rows(lines, delimiter)) for delimiter in ",;\t|"]
    headers = [
        (len(columns), -place, columns, rows)
        for rows in readings
        for place, (_, row) in enumerate(rows[:20])
        if "name" in (columns := _columns(row))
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
    """Blank rows and comments are left out."""
    reader, number = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith(("#", "```", "sep=")):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise RecordError(f"line {number} is not CSV: {error}.") from None


def _columns(row: Sequence[str]) -> dict[str, int]:
    keys = [_key(cell) for cell in row]
    return {
        field: keys.index(heading)
        for field, headings in _HEADINGS.items()
        for heading in reversed(headings)
        if heading in keys
    }


def _names_a_protocol(row: Sequence[str]) -> bool:
    return any(cell.lower() in PROTOCOLS for cell in row[1:])


def _key(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.lower()))


def _entry(cells: dict[str, str]) -> Entry:
    name, protocol, depth = cells["name"], cells.get("protocol", "").lower(), cells.get("depth")
    if not name:
        raise ValueError("the name is missing")
    if not AGENT_ID.fullmatch(name):
        raise ValueError(f"{shown(name)} is no agent id; use only ASCII letters, digits and '._-'")
    try:
        command = shlex.split(cells.get("command", "").replace("\xa0", " "))
    except ValueError:
        raise ValueError("a quotation mark in the command is not closed") from None
    if not command:
        return Entry(name)
    if any("\0" in word for word in command):
        raise ValueError("the command holds a NUL")
    if name.lower() in HOUSE_BOTS:
        raise ValueError(f"{name} is a house bot; leave out its command, or pick another name")
    if protocol not in PROTOCOLS:
        raise ValueError(f"the protocol is {shown(protocol)}; choose from {', '.join(PROTOCOLS)}")
    whole = re.fullmatch(r"([1-9]|[1-5][0-9]|60)([.,]0+)?", depth or "")
    if depth and not whole:
        raise ValueError(f"the depth is {shown(depth)}; it runs from 1 to 60")
    return Entry(name, protocol, command, int(whole[1]) if whole else None)
