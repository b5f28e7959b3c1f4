"""`audit`: proving the history."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fliplog.cli.options import JsonFlag
from fliplog.display.terminal import note, print_json
from fliplog.domain import instants
from fliplog.errors import UsageError

if TYPE_CHECKING:
    from fliplog.application.database import Database
    from fliplog.audit.checkpoint import Checkpoint
    from fliplog.audit.report import Report

app = typer.Typer(help="Prove the history.", no_args_is_help=True)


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
    from fliplog.application.ids import find_match_id, find_tournament_id
    from fliplog.audit.checkpoint import read_checkpoint
    from fliplog.audit.export import verify_file
    from fliplog.audit.keys import hex_key
    from fliplog.audit.verify import verify as verify_log
    from fliplog.cli.audit.report import print_report, progress_bars
    from fliplog.cli.running import on_database
    from fliplog.domain.tournament.state import tournament_stream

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
        only = None if match is None else await find_match_id(store, match)
        if tournament is not None:
            only = tournament_stream(await find_tournament_id(store, tournament))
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
    from fliplog.cli.running import on_database
    from fliplog.store.queries import audit

    async def taken(database: "Database") -> "Checkpoint":
        before = await database.store.read(audit.public_key)
        key = await signing_key(database.store, database.settings, replacing=new_key)
        if new_key and public_half(key) == before:
            note(
                "Warning: the key has not changed. "
                "First set a new FLIPLOG_CHECKPOINT_KEY, or remove checkpoint.key."
            )
        return await take(database.store, database.identity, key)

    print_json(on_database(taken))


if TYPE_CHECKING:
    from fliplog.application.database import Database


class Status(StrEnum):
    accepted = "accepted"
    rejected = "rejected"


def _instant(text: str) -> int:
    try:
        return instants.from_text(text)
    except ValueError:
        raise typer.BadParameter("write it as 2026-03-01 or 2026-03-01T14:30:00Z") from None


@app.command()
def commands(
    match: Annotated[str | None, typer.Option(help="A match's id, or its beginning.")] = None,
    agent: Annotated[str | None, typer.Option(help="The sender: an agent, or @cli:USER.")] = None,
    code: Annotated[str | None, typer.Option(help="Such as no_flips.")] = None,
    status: Annotated[Status | None, typer.Option(help="Only these.")] = None,
    since: Annotated[
        int | None, typer.Option(parser=_instant, metavar="TIME", help="From this time, in UTC.")
    ] = None,
    until: Annotated[
        int | None, typer.Option(parser=_instant, metavar="TIME", help="Before this time.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    refused: Annotated[bool, typer.Option("--refused", help="What got no receipt.")] = False,
    as_json: JsonFlag = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
) -> None:
    """List accepted and rejected commands, oldest first. With --json: one on each line."""
    from fliplog.application.ids import find_match_id
    from fliplog.cli.audit.command_history import print_trail
    from fliplog.cli.running import on_database
    from fliplog.store.queries.command_history import HistoryFilter

    if as_json and as_csv:
        raise typer.BadParameter("choose one of --json and --csv")
    if refused and status:
        raise typer.BadParameter("what --refused shows has no receipt, and so no --status")

    async def listed(database: "Database") -> None:
        store = database.store
        match_id = None if match is None else await find_match_id(store, match)
        wanted = HistoryFilter(
            match_id, agent, code, status.value if status else None, since, until
        )
        form = "json" if as_json else "csv" if as_csv else "table"
        await print_trail(store, wanted, limit, refused, form)

    on_database(listed)
