"""`tournament show` and `list`."""

from typing import Annotated

import typer

from fliplog.cli.options import CsvFlag, JsonFlag, style_of
from fliplog.cli.organise.tournament.arguments import OptionalTournament
from fliplog.cli.organise.tournament.hints import mention_if_waiting
from fliplog.cli.organise.tournament.tables import print_tournament
from fliplog.cli.running import on_database
from fliplog.display.terminal import note, print_json, print_table
from fliplog.features.database import Database
from fliplog.features.tournaments import queries
from fliplog.features.tournaments.ids import (
    current_tournament_id,
    named_tournament_id,
)
from fliplog.features.tournaments.reading import read_report
from fliplog.features.tournaments.standings.report import FORMATS
from fliplog.host.entries.stored import read_entries_if_allowed


def show(
    which: OptionalTournament = None,
    name: Annotated[str | None, typer.Option(help="Show the latest run with this name.")] = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Show a tournament's standings and cross-table."""
    if which and name is not None:
        raise typer.BadParameter("give an ID or --name, not both")

    async def shown(database: Database) -> None:
        if name is None:
            tournament_id = await current_tournament_id(database.store, which)
        else:
            tournament_id = await named_tournament_id(database.store, name)
        entries = await database.store.read(read_entries_if_allowed, tournament_id)
        print_tournament(await read_report(database.ledger, tournament_id), style, entries)
        await mention_if_waiting(database, tournament_id)

    style = style_of(as_json, as_csv)
    on_database(shown)


def list_tournaments(as_json: JsonFlag = False) -> None:
    """List tournaments, newest first."""
    found = on_database(lambda db: db.read_current(queries.list_tournaments, None))
    if as_json:
        print_json(found)
    elif found:
        rows = (
            (t.tournament_id, t.created_at, FORMATS[t.format], t.entrants, t.status, t.name)
            for t in found
        )
        print_table(("TOURNAMENT", "CREATED", "FORMAT", "ENTRANTS", "STATUS", "NAME"), rows)
    else:
        note("There is no tournament yet. Try: fliplog tournament run greedy positional")
