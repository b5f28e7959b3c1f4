"""`tournament marks` and `sources`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fliplog.cli.organise.tournament.arguments import NamedTournament
from fliplog.cli.running import on_database
from fliplog.display.terminal import note, printable
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.marking.marks import marks_csv
from fliplog.features.marking.sources import source_files, sources_zip
from fliplog.features.tournaments.ids import explicit_tournament_id
from fliplog.features.tournaments.loading import load_tournament
from fliplog.host.entries.stored import read_entries_if_allowed
from fliplog.runtime.output_files import replacing


def marks(which: NamedTournament) -> None:
    """Print the marks as CSV, after the columns of the entrants' roster."""
    on_database(lambda database: _print_marks(database, which))


def sources(
    which: NamedTournament,
    target: Annotated[Path, typer.Argument(metavar="FOLDER|ZIP", help="A new folder or zip.")],
) -> None:
    """Save every version that was uploaded to an open tournament."""
    on_database(lambda database: _save_sources(database, which, target))


async def _print_marks(database: Database, which: str) -> None:
    tournament_id = await explicit_tournament_id(database.store, which)
    handins = {
        each.agent_id: {"file": printable(each.file), "build": each.build, "digest": each.digest}
        | each.name_columns
        for each in await database.store.read(read_entries_if_allowed, tournament_id)
    }
    async for line in marks_csv(database.ledger, tournament_id, handins):
        sys.stdout.write(line)


async def _save_sources(database: Database, which: str, target: Path) -> None:
    store = database.store
    tournament_id = await explicit_tournament_id(store, which)
    _, state = await load_tournament(database.ledger, tournament_id)
    if not state.entries:
        raise UsageError("Only an open tournament has uploads.")
    try:
        if target.exists():
            raise UsageError(printable(f"{target} exists. Name a new folder or zip."))
        if target.suffix.lower() == ".zip":
            with replacing(target, private=True) as file:
                async for piece in sources_zip(store, tournament_id, state):
                    file.write(piece)
        else:
            target.mkdir(0o700, parents=True)
            async for path, content in source_files(store, tournament_id, state):
                (target / path).parent.mkdir(exist_ok=True)
                (target / path).write_bytes(content)
    except OSError as error:
        raise UsageError(printable(f"Cannot write {target}: {error.strerror}.")) from None
    note(printable(f"Wrote {target}."))
