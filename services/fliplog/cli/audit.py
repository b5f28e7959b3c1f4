"""`fliplog audit`: proving the history, and listing the commands behind it."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import rich.progress
import typer
from msgspec.structs import astuple, fields

from fliplog.application.database import Database
from fliplog.application.ids import find_match_id, find_tournament_id
from fliplog.application.paging import Listing, read_pages
from fliplog.audit import checkpoint
from fliplog.audit.export import verify_file
from fliplog.audit.report import Fault, Report
from fliplog.audit.verify import Progress
from fliplog.audit.verify import verify as verify_log
from fliplog.cli.options import CsvFlag, JsonFlag, Style, style_of
from fliplog.cli.running import on_database
from fliplog.display import terminal
from fliplog.display.terminal import note, print_json, print_table, printable
from fliplog.domain import instants
from fliplog.domain.tournament.state import tournament_stream
from fliplog.errors import UsageError
from fliplog.records.writing.tables import csv_line
from fliplog.store.contract import Store
from fliplog.store.queries import audit, command_history
from fliplog.store.queries.command_history import HistoryFilter, Refusal, SentCommand, Status

app = typer.Typer()

PAGE = 1000
_COMMANDS = ("ENTERED", "AGENT", "MATCH", "TURN", "OUTCOME", "SENT")
_REFUSALS = ("REFUSED", "BY", "AGENT", "MATCH", "CODE", "COUNT", "SENT")
_WHOSE = {
    "you": "the key that you gave",
    "database": "the key that this database names (--public-key takes your word instead)",
    None: "a key that nobody vouches for (say whose you expect with --public-key)",
}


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
        report = verify_file(file, prefix, progress) if file else on_database(audited)
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    if not report.ok:
        raise typer.Exit(1)


@app.command("checkpoint")
def take_checkpoint(
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Make the key at hand the log's key from now on.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="It is JSON either way.")] = False,
) -> None:
    """Print the log's heads, signed. Keep them where the database's owner cannot reach."""

    async def taken(database: Database) -> checkpoint.Checkpoint:
        before = await database.store.read(audit.public_key)
        key = await checkpoint.signing_key(database.store, database.settings, replacing=new_key)
        if new_key and checkpoint.public_half(key) == before:
            note(
                "Warning: the key has not changed. "
                "First set a new FLIPLOG_CHECKPOINT_KEY, or remove checkpoint.key."
            )
        return await checkpoint.take(database.store, database.identity, key)

    print_json(on_database(taken))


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
    as_csv: CsvFlag = False,
) -> None:
    """List accepted and rejected commands, oldest first. With --json: one on each line."""
    style = style_of(as_json, as_csv)
    if refused and status:
        raise typer.BadParameter("what --refused shows has no receipt, and so no --status")

    async def listed(database: Database) -> None:
        store = database.store
        match_id = None if match is None else await find_match_id(store, match)
        wanted = HistoryFilter(match_id, agent, code, status, since, until)
        await print_history(store, wanted, limit, refused, style)

    on_database(listed)


async def print_history(
    store: Store, wanted: HistoryFilter, limit: int | None, refused: bool, style: Style
) -> None:
    """Print commands or refusals a page at a time, so that memory does not grow with the list."""
    if style == "csv":
        _print_csv([each.encode_name for each in fields(Refusal if refused else SentCommand)])
    found = False
    query: Listing[HistoryFilter, Any] = (
        command_history.refused if refused else command_history.commands
    )
    async for page in read_pages(store, query, wanted, PAGE, limit):
        found = True
        if style == "table":
            print_table(_REFUSALS if refused else _COMMANDS, map(_row, page))
        elif style == "json":
            print("\n".join(map(terminal.json_line, page)))
        else:
            for each in page:
                _print_csv(astuple(each))
    if not found:
        note("No such refusals." if refused else "No such commands.")


def _row(each: SentCommand | Refusal) -> tuple[object, ...]:
    agent, match, sent = each.agent_id or "-", each.match_id or "-", terminal.shortened(each.sent)
    if isinstance(each, Refusal):
        count = f"{each.number} of {each.count}"
        return each.refused_at, each.source, agent, match, each.code, count, sent
    turn = "-" if each.turn_number is None else each.turn_number
    return each.entered_at, agent, match, turn, each.code or each.status, sent


def _print_csv(cells: Sequence[str | int | None]) -> None:
    sys.stdout.write(csv_line([printable(c) if isinstance(c, str) else c for c in cells]))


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
