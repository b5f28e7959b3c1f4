"""`fliplog audit commands`: the commands behind the history."""

import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from msgspec.structs import astuple, fields

from fliplog.cli.options import CsvFlag, JsonFlag, Style, style_of
from fliplog.cli.running import on_database
from fliplog.display import terminal
from fliplog.display.terminal import note, print_table, printable
from fliplog.domain import instants
from fliplog.features.command_history import queries as command_history
from fliplog.features.command_history.filter import unknown_names
from fliplog.features.command_history.queries import HistoryFilter, Refusal, SentCommand, Status
from fliplog.features.database import Database
from fliplog.features.matches.ids import find_match_id
from fliplog.features.paging import Listing, read_pages
from fliplog.projections.follow import catch_up
from fliplog.records.writing.tables import csv_line
from fliplog.store.contract import Store

PAGE = 1000
_COMMANDS = ("ENTERED", "AGENT", "MATCH", "TURN", "OUTCOME", "SENT")
_REFUSALS = ("REFUSED", "BY", "AGENT", "MATCH", "CODE", "COUNT", "SENT")


def _instant(text: str) -> int:
    try:
        return instants.from_text(text)
    except ValueError:
        raise typer.BadParameter("write it as 2026-03-01 or 2026-03-01T14:30:00Z") from None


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
    operators: Annotated[
        bool, typer.Option("--operators", help="Only operators and the command line.")
    ] = False,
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
        wanted = HistoryFilter(match_id, agent, code, status, since, until, operators=operators)
        for warning in await unknown_names(database.ledger, wanted):
            note(warning)
        if operators:
            await catch_up(store)
        await print_history(store, wanted, limit, refused, style)

    on_database(listed, may_create=False)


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
        if each.claimed_agent_id:
            agent = f"{each.claimed_agent_id} (unproven)"
        count = f"{each.number} of {each.count}"
        return each.refused_at, each.source, agent, match, each.code, count, sent
    turn = "-" if each.turn_number is None else each.turn_number
    return each.entered_at, agent, match, turn, each.code or each.status, sent


def _print_csv(cells: Sequence[str | int | None]) -> None:
    sys.stdout.write(csv_line([printable(c) if isinstance(c, str) else c for c in cells]))
