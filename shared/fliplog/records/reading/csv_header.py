"""Reading a CSV header, for files of games and files of entrants alike."""

from collections.abc import Mapping, Sequence

DELIMITERS = ",;\t|"


def heading_key(heading: str) -> str:
    """Reduce a heading to its letters and digits, in lower case."""
    return "".join(filter(str.isalnum, heading.lower()))


def find_columns(row: Sequence[str], headings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Find each field's column. `headings` has the keys that may head each field, best first."""
    keys = [heading_key(cell) for cell in row]
    return {
        field: keys.index(key)
        for field, wanted in headings.items()
        for key in reversed(wanted)
        if key in keys
    }
