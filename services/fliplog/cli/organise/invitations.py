"""`agent invite`, `invitations` and `uninvite`: codes with which players register themselves."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins

from fliplog.cli.options import JsonFlag, was_given
from fliplog.cli.organise import rosters
from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import note, print_json, print_table
from fliplog.domain.commands import (
    WithdrawInvitation,
)
from fliplog.domain.invitation import DEFAULT_DAYS, MAX_DAYS, MAX_USES
from fliplog.features.accounts import invitations
from fliplog.features.accounts.invitations import SHORT_ID_LENGTH
from fliplog.features.accounts.rosters import TERM_DAYS
from fliplog.features.database import Database
from fliplog.protocol.signatures import invitation_id


def invite(
    context: typer.Context,
    uses: Annotated[
        int,
        typer.Option(
            metavar="N", min=1, max=MAX_USES, help="How many agents may join with the code."
        ),
    ] = 1,
    days: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=1,
            max=MAX_DAYS,
            help=f"Days of validity. With --roster, the default is {TERM_DAYS}.",
        ),
    ] = DEFAULT_DAYS,
    roster: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A course's roster as CSV. Prints it with a code for each student."
        ),
    ] = None,
) -> None:
    """Print a code with which players register themselves. It cannot be shown again."""
    if roster:
        if uses != 1:
            raise typer.BadParameter("a roster's codes have one use each", param_hint="--uses")
        rosters.invite_roster(roster, days if was_given(context, "days") else TERM_DAYS)
        return
    code = on_database(lambda db: invitations.invite(db.ledger, operator(), uses, days))
    print(code)
    note("Players join with it on the site's /join page, or by POST /v1/agents.")
    note(f"To withdraw it: fliplog agent uninvite {invitation_id(code)[:SHORT_ID_LENGTH]}")


def list_invitations(as_json: JsonFlag = False) -> None:
    """List the invitations by which an agent can still join, oldest first."""
    found = on_database(lambda database: invitations.list_open(database.ledger))
    found.sort(key=lambda each: each.issued_at)
    if as_json:
        print_json(to_builtins(found))
        return
    rows = (
        (
            each.invitation_id[:SHORT_ID_LENGTH],
            each.issued_by,
            each.issued_at,
            f"{each.uses_left} of {each.uses}",
            each.expires_at,
        )
        for each in found
    )
    print_table(("INVITATION", "BY", "ISSUED", "USES LEFT", "EXPIRES"), rows)


def uninvite(
    invitation: Annotated[
        str,
        typer.Argument(metavar="ID", help="The invitation's id, the beginning of it, or the code."),
    ],
) -> None:
    """Withdraw an invitation. The agents that have joined by it stay."""

    async def withdraw(database: Database) -> str:
        found = await invitations.find_id(database.store, invitation)
        await database.ledger.submit(operator(), WithdrawInvitation(found))
        return found

    note(f"Withdrew the invitation {on_database(withdraw)[:SHORT_ID_LENGTH]}.")
