"""`audit commands`: who sent what, and what became of it."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from fliplog.cli.terminal import JsonFlag
from fliplog.domain import instants

if TYPE_CHECKING:
    from fliplog.cli.database import Database


class Status(StrEnum):
    accepted = "accepted"
    rejected = "rejected"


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
    as_json: JsonFlag = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
) -> None:
    """List accepted and rejected commands, oldest first. With --json: one on each line."""
    from fliplog.cli.command_lists import print_trail
    from fliplog.cli.database import on_database
    from fliplog.store import directory
    from fliplog.store.trail import TrailFilter

    if as_json and as_csv:
        raise typer.BadParameter("choose one of --json and --csv")
    if refused and status:
        raise typer.BadParameter("what --refused shows has no receipt, and so no --status")

    async def listed(database: "Database") -> None:
        store = database.store
        match_id = None if match is None else await store.read(directory.resolve, match)
        wanted = TrailFilter(match_id, agent, code, status.value if status else None, since, until)
        form = "json" if as_json else "csv" if as_csv else "table"
        await print_trail(store, wanted, limit, refused, form)

    on_database(listed)
