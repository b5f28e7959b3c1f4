"""`import`: games played elsewhere."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fliplog.cli.options import JsonFlag
from fliplog.display.terminal import console, note, print_json, printable

if TYPE_CHECKING:
    from fliplog.application.database import Database
    from fliplog.application.import_games import Tally


def import_games(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, or folders of them.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and count only.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Import WTHOR, GGF, PGN, SGF, CSV, transcripts or exported events. Adds only new games."""
    from fliplog.cli.running import on_database

    tally = on_database(lambda database: _load(database, _expanded(files), dry_run))
    for each in tally.problems:
        note(printable(": ".join(filter(None, (each.file, each.place, each.problem)))))
    if untold := tally.rejected - len(tally.problems):
        note(f"...and {untold} more.")
    if as_json:
        print_json(tally)
    else:
        print(f"{_counts(tally)}{'; a dry run, so nothing was written' if dry_run else ''}.")
    if tally.rejected:
        raise typer.Exit(1)


async def _load(database: "Database", files: list[Path], dry_run: bool) -> "Tally":
    import asyncio

    from rich.text import Text

    from fliplog.application.import_games import Importer
    from fliplog.cli.running import operator
    from fliplog.projections.follow import catch_up

    importer = Importer(database.ledger, operator(), dry_run)
    projecting = asyncio.ensure_future(asyncio.sleep(0))
    with console(stderr=True).status("") as status:
        for path in files:
            async for _ in importer.load(path):
                status.update(Text(f"{printable(path.name)}: {_counts(importer.tally)}"))
                # Never getting far ahead of the projector keeps live matches' turns prompt.
                await projecting
                if not dry_run:
                    projecting = asyncio.ensure_future(catch_up(database.store))
        await projecting
    return importer.tally


def _expanded(paths: list[Path]) -> list[Path]:
    def inside(folder: Path) -> list[Path]:
        return sorted(p for p in folder.glob("*") if p.is_file() and not p.name.startswith("."))

    return [file for path in paths for file in (inside(path) if path.is_dir() else [path])]


def _counts(tally: "Tally") -> str:
    return f"{tally.imported} imported, {tally.duplicates} duplicates, {tally.rejected} rejected"
