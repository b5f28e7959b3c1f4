"""What `audit commands` prints."""

import sys
from collections.abc import AsyncIterator, Sequence

from msgspec.structs import astuple, fields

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
    async for page in _pages(store, wanted, limit, refused):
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


async def _pages(
    store: Store, wanted: HistoryFilter, limit: int | None, refused: bool
) -> AsyncIterator[Sequence[SentCommand | Refusal]]:
    after: command_history.PageCursor | None = None
    seen = 0
    while room := PAGE if limit is None else min(PAGE, limit - seen):
        page: Sequence[SentCommand | Refusal] = (
            await store.read(command_history.refused, wanted, room, after)
            if refused
            else await store.read(command_history.commands, wanted, room, after)
        )
        if page:
            yield page
        if len(page) < room:
            return
        after, seen = page[-1].place, seen + len(page)


def _line(each: SentCommand | Refusal) -> tuple[object, ...]:
    agent, match, sent = each.agent_id or "-", each.match_id or "-", shortened(each.sent)
    if isinstance(each, Refusal):
        count = f"{each.number} of {each.count}"
        return each.refused_at, each.source, agent, match, each.code, count, sent
    turn = "-" if each.turn_number is None else each.turn_number
    return each.entered_at, agent, match, turn, each.code or each.status, sent


def _print_csv(cells: Sequence[str | int | None]) -> None:
    sys.stdout.write(csv_line([printable(c) if isinstance(c, str) else c for c in cells]))
