"""An operator's rulings: `tournament cancel`, `disqualify`, `finalize` and `erase`."""

from functools import partial
from typing import Annotated

import typer

from fliplog.cli.organise.tournament.arguments import Entrant, NamedTournament, OptionalTournament
from fliplog.cli.organise.tournament.hints import mention_if_waiting
from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import note
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.tournaments import rulings
from fliplog.features.tournaments.ids import (
    current_tournament_id,
    explicit_tournament_id,
)
from fliplog.host.entries.stored import entrant_id
from fliplog.host.erasing import erase_programs
from fliplog.ledger.execute import RejectedError


def cancel(which: OptionalTournament = None) -> None:
    """End a tournament. Its results so far stand, and its games in play are aborted."""

    async def cancelled(database: Database) -> None:
        tournament_id = await current_tournament_id(database.store, which, "running")
        try:
            await rulings.cancel(database.ledger, operator(), tournament_id)
        except RejectedError as error:
            raise UsageError(f"{tournament_id}: {error}") from None
        note(f"Cancelled {tournament_id}.")

    on_database(cancelled)


def disqualify(
    which: NamedTournament,
    agent: Entrant,
    reason: Annotated[str, typer.Option(help="The reason, which the log and the standings show.")],
) -> None:
    """Remove an entrant permanently. Its games count for no one, and it plays no more."""

    async def ruled(database: Database) -> None:
        tournament_id = await explicit_tournament_id(database.store, which)
        entrant = await entrant_id(database.store, tournament_id, agent)
        try:
            await rulings.disqualify(database.ledger, operator(), tournament_id, entrant, reason)
        except RejectedError as error:
            raise UsageError(f"{tournament_id}: {error}") from None
        note(f"Disqualified {agent} from {tournament_id}.")

    on_database(ruled)


def finalize(
    which: NamedTournament,
    reason: Annotated[
        str, typer.Option(help="The reason, which the log and the standings show.")
    ] = rulings.NO_REASON,
) -> None:
    """Make a finished tournament's standings final, so that nothing can change them.

    An open tournament stops taking entries, and this waits until those received
    are played out.
    """
    from fliplog.cli.organise.tournament.season import when_played_out

    async def ruled(database: Database) -> None:
        tournament_id = await explicit_tournament_id(database.store, which)
        try:
            await when_played_out(
                database,
                partial(rulings.finalize, database.ledger, operator(), tournament_id, reason),
            )
        except RejectedError as error:
            await mention_if_waiting(database, tournament_id)
            raise UsageError(f"{tournament_id}: {error}") from None
        note(f"The standings of {tournament_id} are final.")

    on_database(ruled)


def erase(which: NamedTournament) -> None:
    """Erase a final tournament's sources, students' names and programs' notes. Results stay."""

    async def erased(database: Database) -> None:
        tournament_id = await explicit_tournament_id(database.store, which)
        count, entries = await erase_programs(database.ledger, tournament_id)
        count += entries.uploads
        note(f"Erased what was stored of the programs of {tournament_id}: {count:,}.")
        for roster_id in entries.rosters:
            note(f"Erased the roster {roster_id}.")
        for roster_id in entries.kept:
            note(f"Kept the roster {roster_id}, which another tournament may need.")

    on_database(erased)
