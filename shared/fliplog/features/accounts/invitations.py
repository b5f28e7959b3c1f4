"""Invitations: issuing, listing and withdrawing them, and joining by a code.

An invitation ends with the token that issued it, as a session does. Otherwise whoever had stolen
an operator's token would keep a way in after its rotation.

Invitations are read from the log and have no projection, so that a withdrawal shows at once.
"""

import secrets
from collections.abc import AsyncIterator, Sequence

from sqlalchemy import Connection, select

from fliplog.domain.agent import Agent, agent_stream, is_system, reject_bad_id
from fliplog.domain.commands import IssueInvitation, UseInvitation, WithdrawInvitation
from fliplog.domain.events import AgentRevoked, Event, InvitationIssued, KeyRotated
from fliplog.domain.invitation import UNKNOWN, Invitation, invitation_stream
from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.features.accounts.agents import recently_issued
from fliplog.ledger.execute import Ledger, RejectedError, trusted
from fliplog.protocol import signatures
from fliplog.protocol.envelope import Envelope
from fliplog.runtime.clock import now
from fliplog.store.contract import Store
from fliplog.store.queries import log
from fliplog.store.queries.typed_events import events_of_types
from fliplog.store.tables import events

ACTOR = "@join"
SHORT_ID_LENGTH = 12
_IDS_PER_READ = 200
_ISSUER_GONE = "That invitation ended with the token of the operator who made it. Ask for another."


class NotJoinedError(UsageError):
    """Why an invitation registered no one, with the `code` of a rejection. It has no receipt."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class OpenInvitation(JsonStruct, frozen=True):
    """An invitation by which an agent can still join. Its id is the hash of its code."""

    invitation_id: str
    issued_by: str
    issued_at: str
    uses: int
    uses_left: int
    expires_at: str


def new_code() -> str:
    return f"fli.{secrets.token_hex(16)}"


async def invite(
    ledger: Ledger, actor: str, uses: int, days: int, code: str = "", command_id: str | None = None
) -> str:
    """Issue an invitation, and return its code, which nothing stores. Raises RejectedError.

    The code is random, unless the caller gives one so that it can repeat the command.
    """
    code = code or new_code()
    issue = IssueInvitation(signatures.invitation_id(code), uses, days)
    await ledger.submit(actor, issue, None, command_id)
    return code


async def list_open(
    ledger: Ledger, limit: int | None = None, after: str = ""
) -> list[OpenInvitation]:
    """The open invitations past an id, in the order of their ids."""
    found: list[OpenInvitation] = []
    async for page in _open_pages(ledger, after):
        found += page
        if limit is not None and len(found) >= limit:
            break
    return found[:limit]


async def find_id(store: Store, typed: str) -> str:
    """The id of the one invitation that has this code, or whose id begins so. Raises UsageError."""
    typed = typed.strip().lower()
    prefix, streams = signatures.invitation_id(typed) if typed.startswith("fli.") else typed, []
    if prefix.isascii() and prefix.isalnum():
        streams = await store.read(log.stream_ids, invitation_stream(prefix), "InvitationIssued", 2)
    if len(streams) != 1:
        found = "Several invitations' ids begin so" if streams else "There is no such invitation"
        raise UsageError(f"{found}. See: fliplog agent invitations")
    return _id_of(streams[0])


async def withdraw_all(ledger: Ledger, actor: str) -> int:
    """Withdraw every open invitation, and return how many there were. Safe to repeat."""
    count = 0
    async for page in _open_pages(ledger, ""):
        actions = (WithdrawInvitation(each.invitation_id) for each in page)
        await ledger.execute([trusted(actor, action, now()) for action in actions])
        count += len(page)
    return count


async def join(ledger: Ledger, code: str, agent_id: str, command_id: str | None = None) -> Agent:
    """Register a player by an invitation, and return it with its first token's salt.

    A repeat with the same `command_id` soon afterwards gets the same. That id is public, and a
    code may be shared, so no caller may take it from a request as it is. Raises NotJoinedError.
    """
    command_id = command_id or secrets.token_hex(12)
    if joined := await recently_issued(ledger, agent_id, command_id, now()):
        return joined
    invitation_id = signatures.invitation_id(code.strip())
    issued = await _issued_events(ledger.store, [invitation_id])
    if not issued:
        raise NotJoinedError("bad_invitation", UNKNOWN)
    if not await _with_valid_issuer(ledger.store, issued):
        raise NotJoinedError("bad_invitation", _ISSUER_GONE)
    if rejected := reject_bad_id(agent_id):
        raise NotJoinedError(rejected.code, rejected.message)
    try:
        await ledger.submit(ACTOR, UseInvitation(invitation_id, agent_id), None, command_id)
    except RejectedError as error:
        # A repeat may have come while the first request was being decided.
        if joined := await recently_issued(ledger, agent_id, command_id, now()):
            return joined
        raise NotJoinedError(error.receipt.code or "", str(error)) from None
    if joined := await recently_issued(ledger, agent_id, command_id, now()):
        return joined
    advice = f"{agent_id} has joined already. If its token is lost, an operator can make another."
    raise NotJoinedError("agent_exists", advice)


async def _open_pages(ledger: Ledger, after: str) -> AsyncIterator[list[OpenInvitation]]:
    store = ledger.store
    while ids := await store.read(_ids_after, after, _IDS_PER_READ):
        issued = await _with_valid_issuer(store, await _issued_events(store, ids))
        streams = await ledger.streams.fresh([event.stream_id for event in issued])
        yield [
            OpenInvitation(
                _id_of(event.stream_id),
                event.actor,
                event.at,
                event.data.uses,
                state.uses_left,
                state.expires_at,
            )
            for event in sorted(issued, key=lambda event: event.stream_id)
            if isinstance(event.data, InvitationIssued)
            and isinstance(state := streams[event.stream_id].state, Invitation)
            and not state.why_closed(now())
        ]
        after = ids[-1]


def _ids_after(connection: Connection, after: str, limit: int) -> list[str]:
    """The ids of the next invitations past this id, in the order of their bytes."""
    stream_id = events.c.stream_id
    query = select(stream_id).where(
        stream_id > invitation_stream(after),
        stream_id < invitation_stream("~"),
        events.c.version == 1,
    )
    found = connection.scalars(query.order_by(stream_id).limit(limit))
    return [_id_of(each) for each in found]


async def _issued_events(store: Store, ids: Sequence[str]) -> list[Envelope[Event]]:
    """The `InvitationIssued` of each of these invitations that exists."""
    streams = [invitation_stream(each) for each in ids]
    return await store.read(events_of_types, streams, [InvitationIssued])


async def _with_valid_issuer(store: Store, issued: list[Envelope[Event]]) -> list[Envelope[Event]]:
    """Those whose operator is not revoked, and has had no new token since it issued them."""
    issuers = list({agent_stream(event.actor) for event in issued if not is_system(event.actor)})
    changes = await store.read(events_of_types, issuers, [KeyRotated, AgentRevoked])
    revoked = {each.stream_id for each in changes if isinstance(each.data, AgentRevoked)}
    changed_at = {each.stream_id: each.at for each in changes}
    return [
        event
        for event in issued
        if (issuer := agent_stream(event.actor)) not in revoked
        and event.at > changed_at.get(issuer, "")
    ]


def _id_of(stream_id: str) -> str:
    return stream_id.removeprefix(invitation_stream(""))
