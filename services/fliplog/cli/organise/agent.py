"""`fliplog agent`: registering and listing agents, and their tokens and keys."""

from typing import Annotated

import typer

from fliplog.cli.options import JsonFlag
from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import note, print_json, print_table
from fliplog.domain import instants
from fliplog.domain.commands import (
    RegisterAgent,
    ResetSigningKey,
    RevokeAgent,
    RotateKey,
    ShowToken,
)
from fliplog.features.accounts.agents import open_inbox
from fliplog.features.database import Database
from fliplog.features.matches import queries

Name = Annotated[str, typer.Argument(metavar="NAME", help="The agent's id.")]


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


def token(name: Name) -> None:
    """Print an agent's current token. The log records that it was shown."""
    print(on_database(lambda database: _token_after(database, ShowToken(name))))


def rotate(name: Name) -> None:
    """Give an agent a new token, and print it. The old one stops working."""
    print(on_database(lambda database: _token_after(database, RotateKey(name))))


def revoke(name: Name) -> None:
    """Disable an agent permanently. Its matches stay in the log, and its id is never reused."""
    on_database(lambda database: database.ledger.submit(operator(), RevokeAgent(name)))
    note(f"Revoked {name}.")


def reset_key(
    name: Name,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="The reason, which is public.")],
) -> None:
    """Clear an agent's lost signing key. Proofs of its matches show the reset."""
    on_database(lambda database: database.ledger.submit(operator(), ResetSigningKey(name, reason)))
    note(f"Reset the signing key of {name}. It plays unsigned until it sets another.")


def inbox(name: Name) -> None:
    """Make a Kafka topic for one agent's turns and receipts, and print its name.

    It is safe to repeat this.
    """
    print(on_database(lambda database: open_inbox(database, name, operator())))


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
