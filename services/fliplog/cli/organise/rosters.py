"""`agent invite --roster`, and `agent roster`, which lists, prints and erases rosters."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import note, print_table, printable
from fliplog.domain.wording import plural
from fliplog.errors import UsageError
from fliplog.features.accounts import rosters
from fliplog.records.reading.errors import RecordError
from fliplog.records.reading.roster import read_roster


def invite_roster(path: Path, days: int) -> None:
    def warn(place: str | None, warning: str) -> None:
        note(printable(f"{path}: {place or 'it'} {warning}"))

    try:
        students = read_roster(path, warn)
    except RecordError as error:
        raise UsageError(printable(f"{path}: {error}")) from None
    roster_id, codes = on_database(lambda db: rosters.invite(db.ledger, operator(), students, days))
    sys.stdout.writelines(rosters.invitations_csv(students, codes))
    note(
        f"Roster {roster_id}. The codes are valid for {plural(days, 'day')}, "
        f"and cannot be shown again."
    )
    if joined := codes.count(""):
        note(f"Students who have joined already, and so have no new code: {joined:,}.")


def roster(
    roster_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The roster's id.")
    ] = None,
    erase: Annotated[bool, typer.Option("--erase", help="Erase it. Its agents stay.")] = False,
) -> None:
    """List the stored rosters, or print one as CSV with each student's agent."""
    found = on_database(lambda database: database.store.read(rosters.read_rosters))
    if roster_id is None and not erase:
        rows = (
            (id_, len(each), sum(bool(member.agents) for member in each.values()))
            for id_, each in found.items()
        )
        print_table(("ROSTER", "STUDENTS", "JOINED"), rows)
    elif roster_id is None or roster_id not in found:
        raise UsageError("Give the id of a stored roster. See: fliplog agent roster")
    elif erase:
        on_database(lambda database: database.store.write(rosters.erase, roster_id))
        note(f"Erased the roster {roster_id}.")
    else:
        sys.stdout.writelines(rosters.roster_csv(list(found[roster_id].values())))
