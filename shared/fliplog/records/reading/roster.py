"""Reading a course's roster, as a gradebook exports it or a spreadsheet saves it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fliplog.records.reading import csv_rows
from fliplog.records.reading.csv_rows import find_columns, heading_key
from fliplog.records.reading.errors import RecordError, Warn, ignore
from fliplog.records.reading.files import read_small_file
from fliplog.records.reading.lines import is_undecoded

INVITATION = "invitation"
MAX_STUDENTS, MAX_FILE_CHARACTERS = 5000, 5_000_000
_MAX_TITLE_ROWS = 20
_NO_STUDENTS = (("total",), ("average",), ("```",))
_HEADINGS = {
    "login": "sisloginid username login(id)? netid e?mail(address)?",
    "id": "sisuserid student(id|number|no) idnumber orgdefinedid id",
    "name": "student (student|full|first|last|given|family|sur)?name",
}


class Student(NamedTuple):
    """A row of a roster, under its headings."""

    headings: Sequence[str]
    cells: Sequence[str]

    def values(self, field: str) -> list[str]:
        """Its logins, ids or names that are not empty, best first."""
        columns = find_columns(self.headings, {field: _HEADINGS[field]}).get(field, ())
        return [cell for at in columns if (cell := self.cells[at].strip())]

    @property
    def key(self) -> tuple[str, ...]:
        """What tells a student from others in any export, though grades and sections change."""
        known = self.values("login")[:1] or self.values("id")[:1] + self.values("name")
        # A spreadsheet may have dropped an id's leading zeros.
        return tuple(cell.strip().casefold().lstrip("0") for cell in known or self.cells)


def read_roster(path: Path, warn: Warn = ignore) -> list[Student]:
    """Read the students, without any column of invitations. Raises RecordError."""
    lines = read_small_file(path, warn, MAX_FILE_CHARACTERS)
    if bad := next((line for line in lines if is_undecoded(line.text)), None):
        raise RecordError(f"line {bad.number} is not UTF-8. Save the file as CSV UTF-8.")
    top = [line for line in lines[:_MAX_TITLE_ROWS] if not line.text.startswith("sep=")]
    if not (first := max(top, key=lambda line: _likeness_to_header(line.text), default=None)):
        raise RecordError("has no students.")
    below = (line for line in lines if line.number >= first.number)
    rows = list(csv_rows.read_rows(below, csv_rows.delimiter_of(first.text)))
    if broken := next((row for row in rows if row.problem), None):
        raise RecordError(f"line {broken.number}: {broken.problem}")
    header = rows[0].cells if rows else []
    if not find_columns(header, _HEADINGS):
        raise RecordError("needs a row of headings, with one such as Name, Student ID or Email.")
    kept = [at for at, heading in enumerate(header) if heading_key(heading) != INVITATION]
    students, lines_of = [], dict[tuple[str, ...], int]()
    for number, cells, _ in rows[1:]:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise RecordError(f"line {number} has more cells than there are headings.")
        cells += [""] * len(header) if cells != header else []
        student = Student([header[at] for at in kept], [cells[at] for at in kept])
        if cells == header or heading_key(cells[0]) == "pointspossible":
            continue
        if not any(map(student.values, _HEADINGS)) or student.key in _NO_STUDENTS:
            warn(f"line {number}", "names no student, so it is left out.")
        elif (earlier := lines_of.setdefault(student.key, number)) != number:
            raise RecordError(f"line {number} has the same student as line {earlier}.")
        else:
            students.append(student)
    if not 1 <= len(students) <= MAX_STUDENTS:
        raise RecordError(f"has {len(students):,} students. Give 1 to {MAX_STUDENTS:,}.")
    return students


def _likeness_to_header(text: str) -> int:
    return sum(map(len, find_columns(csv_rows.split_line(text), _HEADINGS).values()))
