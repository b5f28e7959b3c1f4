"""`fliplog agent`: registering and inviting agents, their tokens, and their figures."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins

from fliplog.cli.options import JsonFlag, was_given
from fliplog.cli.organise import rosters
from fliplog.cli.organise.stats import stats
from fliplog.cli.play.keygen import keygen
from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import note, print_json, print_table
from fliplog.domain import instants
from fliplog.domain.commands import (
    RegisterAgent,
    ResetSigningKey,
    RevokeAgent,
    RotateKey,
    ShowToken,
    WithdrawInvitation,
)
from fliplog.domain.invitation import DEFAULT_DAYS, MAX_DAYS, MAX_USES
from fliplog.features.accounts import invitations
from fliplog.features.accounts.agents import open_inbox
from fliplog.features.accounts.invitations import SHORT_ID_LENGTH
from fliplog.features.accounts.rosters import TERM_DAYS
from fliplog.features.database import Database
from fliplog.features.matches import queries
from fliplog.protocol.signatures import invitation_id

app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME", help="The agent's id.")]


@app.command()
def add(
    name: Name,
    operator: Annotated[
        bool,
        typer.Option(
            "--operator", help="Make it an operator, who may run tournaments and rule on matches."
        ),
    ] = False,
) -> None:
    """Register an agent, and print its token.

    A name has up to 64 ASCII letters, digits, dots, underscores and hyphens, and
    begins with a letter or a digit. Names are unique ignoring case, and are never
    reused. Those that begin with "house." are reserved.
    """
    register = RegisterAgent(name, "operator" if operator else "player")
    print(on_database(lambda database: _token_after(database, register)))


@app.command()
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


@app.command("invitations")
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


@app.command()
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


@app.command()
def token(name: Name) -> None:
    """Print an agent's current token. The log records that it was shown."""
    print(on_database(lambda database: _token_after(database, ShowToken(name))))


@app.command()
def rotate(name: Name) -> None:
    """Give an agent a new token, and print it. The old one stops working."""
    print(on_database(lambda database: _token_after(database, RotateKey(name))))


@app.command()
def revoke(name: Name) -> None:
    """Disable an agent permanently. Its matches stay in the log, and its id is never reused."""
    on_database(lambda database: database.ledger.submit(operator(), RevokeAgent(name)))
    note(f"Revoked {name}.")


@app.command()
def reset_key(
    name: Name,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="The reason, which is public.")],
) -> None:
    """Clear an agent's lost signing key. Proofs of its matches show the reset."""
    on_database(lambda database: database.ledger.submit(operator(), ResetSigningKey(name, reason)))
    note(f"Reset the signing key of {name}. It plays unsigned until it sets another.")


@app.command()
def inbox(name: Name) -> None:
    """Make a Kafka topic for one agent's turns and receipts, and print its name.

    It is safe to repeat this.
    """
    print(on_database(lambda database: open_inbox(database, name, operator())))


app.command()(rosters.roster)
app.command()(keygen)
app.command()(stats)


@app.command("list")
def list_agents(as_json: JsonFlag = False) -> None:
    """List the agents, including the house bots."""
    agents = on_database(lambda database: database.read_current(queries.list_agents))
    rows = [(a.agent_id, a.role, a.revoked, instants.to_text(a.registered_at)) for a in agents]
    if as_json:
        keys = ("agentId", "role", "revoked", "registeredAt")
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
    else:
        shown = ((name, role, "revoked" if gone else "active", at) for name, role, gone, at in rows)
        print_table(("AGENT", "ROLE", "KEY", "REGISTERED"), shown)


async def _token_after(database: Database, change: RegisterAgent | RotateKey | ShowToken) -> str:
    _ = database.secret  # With the wrong one there is no token to print: change nothing.
    if isinstance(change, ShowToken):
        await database.token(change.agent_id)  # It says why an agent has none.
    await database.ledger.submit(operator(), change)
    return await database.token(change.agent_id)
