"""`fliplog export`: matches as files that other programs read."""

import errno
import os
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, aclosing
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from fliplog.cli import options
from fliplog.cli.running import on_database
from fliplog.display.terminal import printable
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.matches import export as exporting
from fliplog.features.matches.ids import find_match_id
from fliplog.features.matches.search import SearchTerms, current_filter
from fliplog.features.notes.reading import OPERATOR
from fliplog.projections.follow import catch_up
from fliplog.runtime.output_files import check_output, replacing
from fliplog.runtime.settings import load_settings

_READS_AHEAD = 2


def export(
    matches: Annotated[
        list[str] | None, typer.Argument(metavar="[MATCH]...", help="Ids, or their beginnings.")
    ] = None,
    format_name: Annotated[
        str,
        typer.Option("--format", help="events, transcript, ggf, pgn, sgf, csv, moves-csv or svg."),
    ] = "events",
    everything: Annotated[bool, typer.Option("--all", help="Every match.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="Write to this file.")
    ] = None,
    at: Annotated[int | None, typer.Option(min=0, help="For svg: after this many moves.")] = None,
    agent: options.Agent = None,
    result: options.Result = None,
    reason: options.Reason = None,
    since: options.Since = None,
    until: options.Until = None,
    origin: options.Origin = None,
    search: options.Search = None,
    tournament: options.Tournament = None,
    limit: options.Limit = None,
) -> None:
    """Write matches as events, game records, CSV or a picture."""
    form = exporting.format_named(format_name)
    terms = SearchTerms(agent, result, reason, since, until, origin, search, tournament)
    if bool(matches) == bool(everything or terms or (limit and not matches)):
        raise UsageError("Either name matches, or choose them with --all or filters.")
    if output:
        check_output(output, load_settings())

    async def run(database: Database) -> None:
        ids = [await find_match_id(database.store, prefix) for prefix in matches or ()]
        if ids and form.write:
            await catch_up(database.store)  # For the names of their tournaments.
        chosen = ids or await current_filter(database.ledger, terms)
        pieces = exporting.export(
            database.store, form, chosen, at, limit, reader=OPERATOR, reads_ahead=_READS_AHEAD
        )
        async with aclosing(pieces):
            await _write_export(pieces, output, has_notes=form is exporting.FORMATS["moves-csv"])

    on_database(run)


async def _write_export(pieces: AsyncIterator[str], output: Path | None, has_notes: bool) -> None:
    try:
        with _open(output, private=has_notes) as out:
            async for piece in pieces:
                _write(out, piece)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"Cannot write {output or 'the export'}: {error.strerror}.") from None


def _open(output: Path | None, private: bool) -> AbstractContextManager[BinaryIO]:
    """Where the export goes. A file is replaced only by a whole export."""
    if output is None:
        return open(sys.stdout.fileno(), "wb", closefd=False)
    is_descriptor = str(output).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    if is_descriptor or (output.exists() and not output.is_file()):
        return output.open("ab")
    if output.exists() and not os.access(output, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return replacing(Path(os.path.realpath(output)), private)


def _write(out: BinaryIO, text: str) -> None:
    """Write the exact bytes, except to a terminal, which gets no control characters."""
    if out.isatty():
        text = "\n".join(map(printable, text.split("\n")))
    out.write(text.encode())
