"""Reading a tournament's entrants, as a spreadsheet saves them, and its list of openings."""

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import AGENT_ID
from fliplog.domain.match.create import opening_fault
from fliplog.domain.wording import plural
from fliplog.records.reading import csv_rows
from fliplog.records.reading.csv_rows import CsvRow, column, column_name, find_columns, heading_key
from fliplog.records.reading.errors import GameError, RecordError, Warn, ignore, quoted
from fliplog.records.reading.fields.moves import placements, read_plies
from fliplog.records.reading.files import read_small_file
from fliplog.records.reading.lines import Line, is_undecoded
from fliplog.rules import transcript

ProtocolName = Literal["jsonl", "gtp", "nboard", "lab"]

MAX_FILE_CHARACTERS = 2_000_000
PROTOCOLS: dict[str, ProtocolName] = {name: name for name in get_args(ProtocolName)}
_MAX_PROBLEMS = 20
_MAX_TITLE_ROWS = 20
_NAME_HEADINGS = "agentid agent entrant name id bot team student player"
_HEADINGS_OR_NAMES = ("agent", "bot", "team", "student", "player")
# A row without a header may begin "david", so these need another known heading beside them.
_WEAK_NAME_HEADINGS = (
    "(agent|entrant|bot|team|user|nick)name|login|user|handle|account"
    " .+id (student|player|full)name student(number|no)"
)
_HEADINGS = {
    "name": f"{_NAME_HEADINGS} {_WEAK_NAME_HEADINGS}",
    "protocol": "protocol",
    "command": "command commandline cmd program",
    "depth": "depth",
}
_OPENING_HEADINGS = ("opening", "openings", "moves", "transcript")
_WITHOUT_HEADER = {"name": 0, "protocol": 1, "command": 2}
_COMMAND_HEADING = re.compile(r".*(path|commands?|executable|binary|script)|exec?|run")
_COMMAND = re.compile(
    r"(\.{0,2}|~|[A-Za-z]:)[/\\]\w|(python[0-9.]*|java|node|ruby|bash|sh) \S"
    r"|[\w./\\-]+\.(py|exe|jar|sh|js|out)( |$)"
)
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!)|Err:5\d\d")
# What a shell takes literally: text in quotes, and an escaped space or punctuation mark.
_LITERAL = re.compile(r"""'[^']*+'|"(?:\\.|[^"\\])*+"|\\[^\w.]""")
_MISTAKES = {
    r"\\": "backslashes, which would be dropped; write paths with /",
    r"(^|[\s=])[\u2018-\u201f\xab]": "curly quotation marks; write straight ones",
    r"&&|\|\||\s\|\s|^cd\s": "shell syntax (&&, | or cd), but no shell runs it; use sh -c '...'",
}


class EntrantRow(NamedTuple):
    """A row of the entrants' file. With no `command` it is a house bot or connects by itself."""

    name: str
    protocol: ProtocolName | None = None
    command: Sequence[str] = ()
    depth: int | None = None


def read_entrants(path: Path, warn: Warn = ignore) -> list[EntrantRow]:
    """Read a CSV file of entrants. Raises RecordError, with a line for each line at fault."""
    header, rows = _table(read_small_file(path, warn, MAX_FILE_CHARACTERS))
    columns = _columns(header, rows, warn) if header else _WITHOUT_HEADER
    width = len(header or columns)
    entries, problems, lines_of = [], [], dict[str, int]()
    for number, row, _ in rows:
        try:
            if any(row[width:]):
                raise ValueError(
                    f"it has more than {plural(width, 'cell')}; put the command in quotes"
                )
            entry = _entry({name: "".join(row[at : at + 1]) for name, at in columns.items()})
            if (first := lines_of.setdefault(entry.name.lower(), number)) != number:
                raise ValueError(f"{entry.name} is on line {first} too")
            entries.append(entry)
        except ValueError as error:
            problems.append(f"line {number}: {error}.")
    if problems or not entries:
        raise RecordError("\n".join(problems[:_MAX_PROBLEMS]) or "has no entrants.")
    return entries


def read_openings(path: Path, size: int, max_count: int, warn: Warn = ignore) -> list[str]:
    """Read the first `max_count` transcripts. Raises RecordError at a line that is no opening."""
    openings: list[str] = []
    for number, line in read_small_file(path, warn, MAX_FILE_CHARACTERS):
        if _SPREADSHEET_ERROR.match(line):
            raise RecordError(f"line {number}: {quoted(line.strip())} is a spreadsheet's error.")
        text = line.partition("#")[0].strip("\"',; \t\r\n")
        is_heading = not openings and heading_key(text) in _OPENING_HEADINGS
        if text and not is_heading and len(openings) < max_count:
            try:
                openings.append(transcript(placements(read_plies(text), size, None)))
            except GameError as error:
                raise RecordError(f"line {number}: {error}") from None
            if fault := opening_fault(size, openings[-1]):
                raise RecordError(f"line {number}: {fault}")
    if not openings:
        raise RecordError("has no openings. Write one a line, as in f5d6c3.")
    return openings


def _table(lines: Sequence[Line]) -> tuple[list[str], list[CsvRow]]:
    """The header, which is empty if there is none, and the rows of entrants."""
    # Titles and comments may have any punctuation, so a header or an entrant sets the delimiter.
    telling = max(lines, key=_likeness_to_table, default=Line(0, ""))
    rows = list(_rows(lines, csv_rows.delimiter_of(telling.text)))
    known = [_known_headings(row.cells) for row in rows[:_MAX_TITLE_ROWS]]
    if any(known):
        at = known.index(max(known))
        header, *below = rows[at:]
        if _is_header(header, rows[:at]):
            return header.cells, [row for row in below if row.cells != header.cells]
    return [], rows


def _likeness_to_table(line: Line) -> tuple[int, bool]:
    """How many headings a line has, and whether it names a protocol."""
    cells = [cell.strip() for cell in csv_rows.split_line(line.text)]
    if not cells or _is_comment(cells[0]):
        return -1, False
    return _known_headings(cells), _names_a_protocol(cells)


def _is_comment(first_cell: str) -> bool:
    return first_cell.startswith(("#", "```", "sep=")) and not _SPREADSHEET_ERROR.match(first_cell)


def _is_header(row: CsvRow, above: Sequence[CsvRow]) -> bool:
    """Whether a row with a heading in it is the header, and not an entrant such as `bot`.

    Raises RecordError if it may be either, or if an entrant would be taken for a title.
    """
    name, width = row.cells[0], sum(map(bool, row.cells))
    may_be_entrant = _known_headings(row.cells) == 1 and name.lower() in _HEADINGS_OR_NAMES
    for number, cells, _ in above:
        is_alike = _names_a_protocol(cells) or sum(map(bool, cells)) >= width
        if is_alike and AGENT_ID.fullmatch(cells[0]):
            if may_be_entrant:
                return False
            raise RecordError(
                f"line {number}: {cells[0]} looks like an entrant, but stands above the header on "
                f"line {row.number}. Move it, or put # before it."
            )
    if may_be_entrant and width == 1:
        raise RecordError(
            f"line {row.number}: {name} may be a heading or an entrant. Head the column `name`."
        )
    return True


def _rows(lines: Sequence[Line], delimiter: str) -> Iterator[CsvRow]:
    """Yield the rows that are not comments, with no spaces around their cells."""
    for number, cells, problem in csv_rows.read_rows(lines, delimiter):
        if problem:
            raise RecordError(f"line {number}: {problem}")
        if not _is_comment(cells[0].strip()):
            yield CsvRow(number, [cell.strip() for cell in cells])


def _known_headings(row: Sequence[str]) -> int:
    """The number of fields that a row names if it is a header, or else 0."""
    found = find_columns(row, _HEADINGS)
    if "protocol" not in found and _names_a_protocol(row[:2]) and row[0].lower() != "name":
        return 0
    if find_columns(row, {"name": _NAME_HEADINGS}) or found.keys() >= {"protocol", "command"}:
        return len(found)
    headings = {at for columns in found.values() for at in columns}
    return len(found) if len(headings) > 1 and not _names_a_protocol(row) else 0


def _columns(header: Sequence[str], rows: Sequence[CsvRow], warn: Warn) -> dict[str, int]:
    """Choose each field's column. Raises RecordError if the sheet cannot mean what it says."""
    found, listed = find_columns(header, _HEADINGS), csv_rows.list_headings(header)
    if "name" not in found:
        raise RecordError(f"has no column headed `name`; its headings are {listed}.")
    columns = {field: candidates[0] for field, candidates in found.items()}
    for at in found["name"]:
        names = column(rows, at)
        if len(names) == len(rows) and all(map(AGENT_ID.fullmatch, names)):
            columns["name"] = at
            break
    keys = [heading_key(heading) for heading in header]
    for at in columns.values():
        if keys.count(keys[at]) > 1:
            raise RecordError(f"has more than one {column_name(header, at)}; keep one.")
    if "protocol" not in columns and any(_names_a_protocol(row.cells) for row in rows):
        raise RecordError("has protocols, but no column is headed `protocol`.")
    if "command" not in columns:
        for at, key in enumerate(keys):
            cells = [] if at in columns.values() else column(rows, at)
            if cells and (_COMMAND_HEADING.fullmatch(key) or any(map(_COMMAND.match, cells))):
                name = column_name(header, at)
                raise RecordError(f"has commands in {name}, but no column is headed `command`.")
        if "protocol" in columns and column(rows, columns["protocol"]):
            raise RecordError(f"has protocols, but no column is headed `command`: only {listed}.")
    if columns["name"] != found["name"][0]:
        chosen, passed = column_name(header, columns["name"]), column_name(header, found["name"][0])
        warn(None, f"entrants are named by {chosen}, since not all of {passed} are agent ids.")
    return columns


def _names_a_protocol(row: Sequence[str]) -> bool:
    return any(cell.lower() in PROTOCOLS for cell in row[1:])


def _split_command(text: str) -> list[str]:
    """Split a command into words. Raises ValueError if they would not be what was meant."""
    text = text.replace("\xa0", " ")
    if "\0" in text:
        raise ValueError("the command holds a NUL")
    if is_undecoded(text):
        raise ValueError("the command is not Unicode; save the file as UTF-8")
    bare = _LITERAL.sub("_", text)
    if "'" in bare or '"' in bare:
        raise ValueError("a quotation mark in the command is not closed")
    for pattern, mistake in _MISTAKES.items():
        if re.search(pattern, bare):
            raise ValueError(f"the command has {mistake}")
    return shlex.split(text)


def _entry(cells: dict[str, str]) -> EntrantRow:
    for field, cell in cells.items():
        if _SPREADSHEET_ERROR.fullmatch(cell):
            raise ValueError(f"the {field} is {cell}, a spreadsheet's error")
    name, protocol, depth = cells["name"], cells.get("protocol", "").lower(), cells.get("depth")
    if not name:
        raise ValueError("the name is missing")
    if not AGENT_ID.fullmatch(name):
        raise ValueError(f"{quoted(name)} is no agent id; use only ASCII letters, digits and '._-'")
    command = _split_command(cells.get("command", ""))
    if not command:
        if _COMMAND.match(protocol):
            raise ValueError("the command is in the protocol's place; write name,protocol,command")
        return EntrantRow(name)
    if name.lower() in HOUSE_BOTS:
        raise ValueError(f"{name} is a house bot; leave out its command, or pick another name")
    if protocol not in PROTOCOLS:
        raise ValueError(f"the protocol is {quoted(protocol)}; choose from {', '.join(PROTOCOLS)}")
    whole = re.fullmatch(r"([1-9]|[1-5][0-9]|60)([.,]0+)?([eE]\+0+)?", depth or "")
    if depth and not whole:
        raise ValueError(f"the depth is {quoted(depth)}; it runs from 1 to 60")
    return EntrantRow(name, PROTOCOLS[protocol], command, int(whole[1]) if whole else None)
