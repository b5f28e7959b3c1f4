"""`fliplog audit verify`: checking a database, an export or a proof."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import rich.progress
import typer

from fliplog.application.database import Database
from fliplog.application.ids import find_match_id, find_tournament_id
from fliplog.audit import checkpoint
from fliplog.audit.export import verify_file
from fliplog.audit.report import Fault, Report
from fliplog.audit.verify import Progress
from fliplog.audit.verify import verify as verify_log
from fliplog.cli.options import JsonFlag
from fliplog.cli.running import on_database
from fliplog.display import terminal
from fliplog.display.terminal import print_json, printable
from fliplog.domain.tournament.state import tournament_stream
from fliplog.errors import UsageError

_WHOSE = {
    "you": "the key that you gave",
    "database": "the key that this database names (--public-key takes your word instead)",
    None: "a key that nobody vouches for (say whose you expect with --public-key)",
}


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
    if tournament is not None and (file or match):
        raise typer.BadParameter("--tournament goes with neither MATCH nor --file")
    if file and kept:
        raise UsageError("A checkpoint covers a whole log, so it needs the database, not --file.")
    if public_key is not None and not kept:
        raise UsageError("--public-key names a checkpoint's signer; add --checkpoint FILE.")
    signed = checkpoint.read_checkpoint(kept) if kept else None
    key = None if public_key is None else checkpoint.hex_key(public_key, "--public-key")

    async def audited(database: Database) -> Report:
        store = database.store
        only = None if match is None else await find_match_id(store, match)
        if tournament is not None:
            only = tournament_stream(await find_tournament_id(store, tournament))
        url = database.settings.database()
        return await verify_log(store, database.identity, only, signed, key, progress, url)

    with _progress_bars() as progress:
        prefix = (match or "").strip().lower()
        report = verify_file(file, prefix, progress) if file else on_database(audited, False)
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    if not report.ok:
        raise typer.Exit(1)


@contextmanager
def _progress_bars() -> Iterator[Progress]:
    """Show a bar for each stage of an audit, on a terminal only."""
    out = terminal.console(stderr=True)
    stages: dict[str, rich.progress.TaskID] = {}
    with rich.progress.Progress(console=out, transient=True, disable=not out.is_terminal) as bars:

        def advance(stage: str, more: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=total)
            bars.advance(stages[stage], more)

        yield advance


def _print_report(report: Report) -> None:
    for fault in report.faults:
        print(printable(_fault_line(fault)))
    if untold := report.fault_count - len(report.faults):
        print(f"...and {untold:,} more.")
    if signer := report.checkpoint:
        signed = f"The checkpoint of {signer.at} was signed by {signer.key}"
        print(f"{printable(signed)}, {_WHOSE[signer.expected_by]}.")
    verdict = "No faults" if report.ok else _counted(report.fault_count, "fault", "faults")
    events = _counted(report.events, "event", "events")
    matches = _counted(report.matches, "match", "matches")
    playing = f" ({report.in_play:,} in play)" if report.in_play else ""
    extends = " The log extends the checkpoint." if signer and report.ok else ""
    print(f"{verdict} in {events} and {matches}{playing}.{extends}")


def _fault_line(fault: Fault) -> str:
    where = {
        "stream": fault.stream_id,
        "version": fault.version,
        "partition": fault.partition,
        "position": fault.position,
    }
    place = ", ".join(f"{name} {value}" for name, value in where.items() if value is not None)
    return ": ".join(filter(None, (place, fault.check, fault.cause)))


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
