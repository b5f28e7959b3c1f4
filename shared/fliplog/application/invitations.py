"""Use cases on invitations: issuing one, and joining by its code."""

import secrets

from fliplog.application.agents import tokens_issued
from fliplog.domain.agent import Agent, refuse_bad_id
from fliplog.domain.commands import IssueInvitation, UseInvitation
from fliplog.domain.invitation import UNKNOWN, Invitation, invitation_stream
from fliplog.errors import UsageError
from fliplog.ledger.execute import Ledger, RejectedError
from fliplog.protocol import signatures

ACTOR = "@join"


class NotJoinedError(UsageError):
    """Why an invitation registered no one, with the `code` of a rejection. It has no receipt."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


async def invite(
    ledger: Ledger, actor: str, uses: int, days: int, token: str = "", command_id: str | None = None
) -> str:
    """Issue an invitation, and return its code, which nothing stores. Raises RejectedError.

    With the actor's `token` and a `command_id`, a repeat gives the same code.
    """
    code = signatures.invitation_code(token or secrets.token_hex(32), command_id or "")
    issue = IssueInvitation(signatures.invitation_id(code), uses, days)
    await ledger.submit(actor, issue, None, command_id)
    return code


async def join(ledger: Ledger, code: str, agent_id: str) -> Agent:
    """Register a player by an invitation, and return it with its first token's salt.

    It takes no idempotency key: a commandId is public and a code may be shared, so whoever could
    repeat the request would get the token. Raises NotJoinedError.
    """
    invitation_id = signatures.invitation_id(code.strip())
    invitation = (await ledger.streams.latest(invitation_stream(invitation_id))).state
    if not isinstance(invitation, Invitation):
        raise NotJoinedError("bad_invitation", UNKNOWN)
    if refusal := refuse_bad_id(agent_id):
        raise NotJoinedError(refusal.code, refusal.message)
    try:
        await ledger.submit(ACTOR, UseInvitation(invitation_id, agent_id))
    except RejectedError as error:
        raise NotJoinedError(error.receipt.code or "", str(error)) from None
    return (await tokens_issued(ledger.store, agent_id))[0].agent
