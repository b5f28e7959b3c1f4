"""`audit`: proving the history."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fliplog.cli.audit_commands import commands
from fliplog.cli.terminal import JsonFlag, note, print_json
from fliplog.runtime.errors import UsageError

if TYPE_CHECKING:
    from fliplog.audit.checkpoint import Checkpoint
    from fliplog.audit.report import Report
    from fliplog.cli.database import Database

app = typer.Typer(help="Prove the history.", no_args_is_help=True)
app.command()(commands)


@app.command()
def verify(
    match: Annotated[
        str | None, typer.Argument(metavar="[MATCH]", help="Only this match; a beginning will do.")
    ] = None,
    tournament: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this tournament, and its matches.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="EXPORT", help="Exported events, and no database.")
    ] = None,
    kept: Annotated[
        Path | None,
        typer.Option("--checkpoint", metavar="FILE", help="Prove that the log extends this."),
    ] = None,
    public_key: Annotated[
        str | None, typer.Option(metavar="KEY", help="The key that must have signed it, in hex.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the hash chains, referee every match again, and compare receipts, boards and views."""
    from fliplog.audit.checkpoint import read_checkpoint
    from fliplog.audit.export import verify_file
    from fliplog.audit.keys import hex_key
    from fliplog.audit.verify import verify as verify_log
    from fliplog.cli.audit_reports import print_report, progress_bars
    from fliplog.cli.database import on_database
    from fliplog.domain.tournament import tournament_stream
    from fliplog.store import competitions, directory

    if tournament is not None and (file or match):
        raise typer.BadParameter("--tournament goes with neither MATCH nor --file")
    if file and kept:
        raise UsageError("A checkpoint covers a whole log, so it needs the database, not --file.")
    if public_key is not None and not kept:
        raise UsageError("--public-key names a checkpoint's signer; add --checkpoint FILE.")
    signed = read_checkpoint(kept) if kept else None
    key = None if public_key is None else hex_key(public_key, "--public-key")

    async def audited(database: "Database") -> "Report":
        store = database.store
        only = None if match is None else await store.read(directory.resolve, match)
        if tournament is not None:
            only = tournament_stream(await store.read(competitions.resolve, tournament))
        url = database.settings.database()
        return await verify_log(store, database.identity, only, signed, key, progress, url)

    with progress_bars() as progress:
        prefix = (match or "").strip().lower()
        report = verify_file(file, prefix, progress) if file else on_database(audited)
    (print_json if as_json else print_report)(report)
    if not report.ok:
        raise typer.Exit(1)


@app.command()
def checkpoint(
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Make the key at hand the log's key from now on.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="It is JSON either way.")] = False,
) -> None:
    """Print the log's heads, signed. Keep them where the database's owner cannot reach."""
    from fliplog.audit.checkpoint import take
    from fliplog.audit.keys import public_half, signing_key
    from fliplog.cli.database import on_database
    from fliplog.store import evidence

    async def taken(database: "Database") -> "Checkpoint":
        before = await database.store.read(evidence.public_key)
        key = await signing_key(database.store, database.settings, replacing=new_key)
        if new_key and public_half(key) == before:
            note(
                "Warning: the key has not changed. "
                "First set a new FLIPLOG_CHECKPOINT_KEY, or remove checkpoint.key."
            )
        return await take(database.store, database.identity, key)

    print_json(on_database(taken))
