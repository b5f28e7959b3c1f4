"""`export`: matches as files that other programs read."""

import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from fliplog.cli import filters
from fliplog.cli.terminal import printable
from fliplog.runtime.errors import UsageError

if TYPE_CHECKING:
    from fliplog.cli.database import Database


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
    agent: filters.Agent = None,
    result: filters.Result = None,
    reason: filters.Reason = None,
    since: filters.Since = None,
    until: filters.Until = None,
    origin: filters.Origin = None,
    search: filters.Search = None,
    limit: filters.Limit = None,
) -> None:
    """Write matches as events, game records, CSV or a picture."""
    from fliplog.cli.database import on_database
    from fliplog.cli.match_listing import current_filter
    from fliplog.ledger import export as exporting
    from fliplog.ledger.finding import Terms
    from fliplog.store import directory

    form = exporting.format_named(format_name)
    terms = Terms(agent, result, reason, since, until, origin, search)
    if bool(matches) == bool(everything or terms or (limit and not matches)):
        raise UsageError("Either name matches, or choose them with --all or filters.")

    async def run(database: "Database") -> None:
        ids = [await database.store.read(directory.resolve, prefix) for prefix in matches or ()]
        chosen = ids or await current_filter(database, terms)
        await _deliver(exporting.export(database.store, form, chosen, at, limit), output)

    on_database(run)


async def _deliver(pieces: AsyncIterator[str], output: Path | None) -> None:
    # A request that is refused must not cost the user the file that was there.
    first = await anext(pieces)
    try:
        with output.open("wb") if output else open(sys.stdout.fileno(), "wb", closefd=False) as out:
            _write(out, first)
            async for piece in pieces:
                _write(out, piece)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"Cannot write {output or 'the export'}: {error.strerror}.") from None


def _write(out: BinaryIO, text: str) -> None:
    """Files and pipes get the exact bytes; a terminal gets nothing that it would obey."""
    if out.isatty():
        text = "\n".join(map(printable, text.split("\n")))
    out.write(text.encode())
