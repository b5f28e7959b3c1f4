"""Printing results as JSON or tables, with any control characters in users' text escaped."""

import json
import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import msgspec
import typer
from rich.cells import cell_len

if TYPE_CHECKING:
    from rich.console import Console

MAX_SHOWN_LENGTH = 200


def shortened(text: str) -> str:
    return text if len(text) <= MAX_SHOWN_LENGTH else text[:MAX_SHOWN_LENGTH] + "..."


def printable(text: str) -> str:
    """The text with each control character spelled out, so that it cannot drive a terminal."""
    if text.isprintable():
        return text
    spaced = (" " if unicodedata.category(c) == "Zs" else c for c in text)
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in spaced)


def console(stderr: bool = False) -> "Console":
    """A console that colours only a terminal, and takes no text for markup."""
    from rich.console import Console  # Here, since it is slow to load and tables do without it.

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def note(text: str) -> None:
    """Print progress or advice to stderr, which leaves stdout to the result."""
    print(text, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json_line(value))


def json_line(value: object) -> str:
    """One line of JSON, in ASCII where the text has anything that a terminal might obey."""
    text = msgspec.json.encode(value).decode()
    return text if text.isprintable() else json.dumps(json.loads(text), separators=(",", ":"))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    heading, *lines = aligned(headings, rows)
    has_styles = sys.stdout.isatty() and os.getenv("TERM") not in ("dumb", "unknown")
    typer.secho(heading, bold=True, color=has_styles)
    for text in lines:
        print(text)


def aligned(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """A table's lines. No cell is cut short, so that an id can always be copied."""
    lines = [[printable(str(cell)) for cell in row] for row in (headings, *rows)]
    widths = [max(cell_len(line[n]) for line in lines) for n in range(len(headings))]
    return [
        "  ".join(c + " " * (w - cell_len(c)) for c, w in zip(line, widths, strict=True)).rstrip()
        for line in lines
    ]
