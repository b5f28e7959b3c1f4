"""What `audit commands` prints."""

import sys
from collections.abc import Sequence
from typing import Any

from msgspec.structs import astuple, fields

from fliplog.application.paging import Listing, read_pages
from fliplog.display.terminal import json_line, note, print_table, printable, shortened
from fliplog.records.writing.spreadsheet import csv_line
from fliplog.store.contract import Store
from fliplog.store.queries import command_history
from fliplog.store.queries.command_history import HistoryFilter, Refusal, SentCommand

PAGE = 1000
_COMMANDS = ("ENTERED", "AGENT", "MATCH", "TURN", "OUTCOME", "SENT")
_REFUSALS = ("REFUSED", "BY", "AGENT", "MATCH", "CODE", "COUNT", "SENT")


async def print_trail(
    store: Store, wanted: HistoryFilter, limit: int | None, refused: bool, form: str
) -> None:
    """A page at a time, so that memory does not grow with the list."""
    if form == "csv":
        _print_csv([each.encode_name for each in fields(Refusal if refused else SentCommand)])
    found = False
    query: Listing[HistoryFilter, Any] = (
        command_history.refused if refused else command_history.commands
    )
    async for page in read_pages(store, query, wanted, PAGE, limit):
        found = True
        if form == "table":
            print_table(_REFUSALS if refused else _COMMANDS, map(_line, page))
        elif form == "json":
            print("\n".join(map(json_line, page)))
        else:
            for each in page:
                _print_csv(astuple(each))
    if not found:
        note("No such refusals." if refused else "No such commands.")


def _line(each: SentCommand | Refusal) -> tuple[object, ...]:
    agent, match, sent = each.agent_id or "-", each.match_id or "-", shortened(each.sent)
    if isinstance(each, Refusal):
        count = f"{each.number} of {each.count}"
        return each.refused_at, each.source, agent, match, each.code, count, sent
    turn = "-" if each.turn_number is None else each.turn_number
    return each.entered_at, agent, match, turn, each.code or each.status, sent


def _print_csv(cells: Sequence[str | int | None]) -> None:
    sys.stdout.write(csv_line([printable(c) if isinstance(c, str) else c for c in cells]))
