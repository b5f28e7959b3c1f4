"""`fliplog import`: games played elsewhere."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from fliplog.cli.options import JsonFlag
from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import console, note, print_json, printable
from fliplog.domain.wording import plural
from fliplog.features.database import Database
from fliplog.features.imports.importing import Importer, ImportProblem, ImportReport
from fliplog.records.reading.fields.dates import DateOrder


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise typer.BadParameter("write a name such as utf-8, cp1252 or shift_jis") from None
    return name


def import_games(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, archives, or folders of them.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and count only.")] = False,
    encoding: Annotated[
        str | None,
        typer.Option(parser=_encoding, metavar="NAME", help="Such as cp1251; guessed otherwise."),
    ] = None,
    date_order: Annotated[
        DateOrder | None,
        typer.Option(help="For a date such as 04/03/2025, where the file's others do not tell."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Import WTHOR, GGF, PGN, SGF, CSV, transcripts or exported events. Adds only new games."""

    async def run(database: Database) -> ImportReport:
        importer = Importer(database.ledger, operator(), dry_run, encoding, date_order)
        return await _load(importer, files)

    tally = on_database(run)
    for each in tally.warnings:
        note(f"Warning: {_message(each)}")
    for each in tally.problems:
        note(_message(each))
    if unlisted := tally.rejected - len(tally.problems):
        note(f"...and {unlisted} more.")
    if as_json:
        print_json(tally)
    else:
        print(f"{_counts(tally)}{'; a dry run, so nothing was written' if dry_run else ''}.")
    if tally.rejected:
        raise typer.Exit(1)


async def _load(importer: Importer, files: list[Path]) -> ImportReport:
    with console(stderr=True).status("") as status:

        def show(path: Path) -> None:
            status.update(Text(f"{printable(path.name)}: {_counts(importer.tally)}"))

        await importer.load_all(files, show)
    return importer.tally


def _message(each: ImportProblem) -> str:
    return printable(": ".join(filter(None, (each.file, each.place, each.problem))))


def _counts(tally: ImportReport) -> str:
    return (
        f"{tally.imported} imported, {plural(tally.duplicates, 'duplicate')}, "
        f"{tally.rejected} rejected"
    )
