"""CSV in which no cell is a formula."""

import re
from collections.abc import Iterable

# The apostrophe is guarded too, so that a reader can always take one off.
_GUARDED = re.compile(r"['\t\r\n]|\s*[-=+@\uff1d\uff0b\uff0d\uff20]")
# Some spreadsheets split on semicolons or tabs, which would begin a new, unguarded cell.
_QUOTED = re.compile(r'[",;\t\r\n]')


def csv_line(cells: Iterable[object]) -> str:
    """One row and its newline. None is empty; text that could be run gets a leading `'`."""
    return ",".join(map(_cell, cells)) + "\n"


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    text = "" if value is None else str(value)
    if not isinstance(value, int | float) and _GUARDED.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _QUOTED.search(text) else text
