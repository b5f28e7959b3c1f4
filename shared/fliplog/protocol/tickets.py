"""Tickets: a gateway's signed note of when it received a command, which no client can forge.

The receipt carries the ticket back, which tells apart two requests with one commandId.
"""

import secrets

from fliplog.protocol.signatures import sign, verify

LONGEST = 128


def issue(secret: str, received_at: int, signature: str) -> str:
    stub = f"{received_at}.{secrets.token_hex(6)}"
    return f"{stub}.{sign(secret, 'ticket', (stub + signature).encode())}"


def time_of(secret: str, ticket: str, signature: str) -> int | None:
    """When the command with this signature was received; None unless we issued the ticket."""
    stub, _, seal = ticket.rpartition(".")
    if verify(secret, "ticket", (stub + signature).encode(), seal):
        return int(stub.partition(".")[0])
    return None
