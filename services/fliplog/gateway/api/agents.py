"""Routes for agents: registering and listing them, their invitations, tokens, figures and keys."""

from contextlib import suppress
from typing import Annotated

import msgspec
from fastapi import Response

from fliplog.domain import instants
from fliplog.domain.commands import (
    RegisterAgent,
    ResetSigningKey,
    RevokeAgent,
    SetSigningKey,
    WithdrawInvitation,
)
from fliplog.domain.events import Role
from fliplog.domain.json_struct import JsonStruct
from fliplog.features.accounts import invitations
from fliplog.features.accounts.agents import agents_after, rotate_token, tokens_issued
from fliplog.features.accounts.invitations import OpenInvitation
from fliplog.features.matches.search import tournament_named
from fliplog.features.paging import decode_cursor, encode_cursor
from fliplog.features.stats.figures import AgentStats
from fliplog.gateway.api.admission import AgentCommand, AgentRequest, CommandToken, OperatorCommand
from fliplog.gateway.api.responses import NO_STORE, ApiRouter, json_response
from fliplog.gateway.http.bodies import JsonBody
from fliplog.gateway.http.parameters import Cursor, InvitationId, Limit, TournamentPrefix
from fliplog.gateway.http.problems import ProblemError, usage_errors_as_malformed
from fliplog.gateway.request import RequestContext, ungated
from fliplog.protocol.commands import AgentIdInput, InputModel
from fliplog.protocol.messages import Receipt
from fliplog.protocol.signatures import token_of

router = ApiRouter("/v1", "Agents")


MAX_JOINING_BYTES = 1024


class NewAgent(InputModel):
    """An agent to register. With an `invitation`'s code, no token is needed."""

    agent_id: AgentIdInput
    invitation: str | None = None


class _Invited(JsonStruct, frozen=True):
    invitation: str


class _OperatorOrInvited(CommandToken):
    """Admits an operator, or anyone whose small body has an invitation.

    Such a body is never recorded with a refusal, since it holds the code.
    """

    async def admit(self, request: RequestContext) -> bool:
        advice = 'Send the JSON {"agentId": NAME, "invitation": CODE}, or an operator\'s token.'
        if not (request.signed_in and request.signed_in.role == "operator"):
            try:
                body = await request.incoming.read(MAX_JOINING_BYTES, sampled=False)
                request.content = self.content(request, body)
            except ProblemError as unreadable:
                advice = f"{unreadable} {advice}"
            else:
                with suppress(msgspec.DecodeError):
                    msgspec.json.decode(request.content, type=_Invited)
                    return True
        if request.signed_in is None:
            raise ProblemError("unauthenticated", advice)
        return await super().admit(request)


_Registration = Annotated[RequestContext, _OperatorOrInvited(operator=True)]


class NewKey(InputModel):
    """An Ed25519 public key in hex. To replace a key, `sig` is the old one's signature."""

    key: str
    sig: str | None = None


class KeyReset(InputModel):
    """Why an agent's key is reset."""

    reason: str


class Credentials(JsonStruct, frozen=True):
    """An agent's new token."""

    agent_id: str
    token: str


class ListedAgent(JsonStruct, frozen=True):
    """An agent, as `fliplog agent list` has it."""

    agent_id: str
    role: str
    revoked: bool
    registered_at: str


class AgentPage(JsonStruct, frozen=True):
    """A page of agents. Pass `next` as `after` for the following page."""

    agents: list[ListedAgent]
    next: str | None


class InvitationPage(JsonStruct, frozen=True):
    """A page of open invitations. Pass `next` as `after` for the following page."""

    invitations: list[OpenInvitation]
    next: str | None


class Me(JsonStruct, frozen=True):
    """The owner of a token, its signing key if it has one, and what its signatures must name."""

    agent_id: str
    role: Role
    log_id: str
    key: str | None
    key_nonce: int


@router.post("/agents", status_code=201, openapi_extra={"security": [{}]})
async def register_agent(request: _Registration, new: JsonBody[NewAgent]) -> Credentials | Response:
    """Register a player, as an operator or by an `invitation`, and get its token."""
    gateway = request.gateway
    if request.signed_in and request.signed_in.role == "operator":
        if new.invitation is not None:
            raise ProblemError("malformed", "An operator needs no `invitation`; leave it out.")
        await request.execute(RegisterAgent(new.agent_id))
        # The first token, so that repeating the request never reveals a later one.
        agent = (await tokens_issued(request.store, new.agent_id))[0].agent
    else:
        try:
            agent = await invitations.join(gateway.ledger, new.invitation or "", new.agent_id)
        except invitations.NotJoinedError as error:
            raise ProblemError(error.code, str(error)) from None
    return json_response(Credentials(new.agent_id, token_of(gateway.secret, agent)), 201, NO_STORE)


@router.get("/agents")
async def list_agents(
    request: AgentRequest,
    limit: Limit = 100,
    after: Cursor = None,
) -> AgentPage:
    """List the agents, by id.

    For operators. The list may trail the log by a moment.
    """
    request.require_operator()
    [last_id] = decode_cursor(after, tuple[str]) or [""]
    rows = await request.store.read(agents_after, limit + 1, last_id)
    listed = [
        ListedAgent(row.agent_id, row.role, row.revoked, instants.to_text(row.registered_at))
        for row in rows[:limit]
    ]
    return AgentPage(listed, encode_cursor([listed[-1].agent_id]) if len(rows) > limit else None)


@router.get("/invitations")
async def list_invitations(
    request: AgentRequest, limit: Limit = 100, after: Cursor = None
) -> InvitationPage:
    """List the invitations by which an agent can still join.

    For operators.
    """
    request.require_operator()
    [last_id] = decode_cursor(after, tuple[str]) or [""]
    found = await invitations.list_open(request.gateway.ledger, limit + 1, last_id)
    cursor = encode_cursor([found[limit - 1].invitation_id]) if len(found) > limit else None
    return InvitationPage(found[:limit], cursor)


@router.delete("/invitations/{invitation_id}")
async def withdraw_invitation(request: OperatorCommand, invitation_id: InvitationId) -> Receipt:
    """Withdraw an invitation.

    For operators. The agents that have joined by it stay.
    """
    return await request.execute(WithdrawInvitation(invitation_id))


@router.post("/agents/{agent_id}/rotate")
async def rotate_agent(request: OperatorCommand, agent_id: AgentIdInput) -> Credentials | Response:
    """Give an agent a new token.

    For operators. The old one stops working.
    """
    return await _rotate(request, agent_id)


@router.post("/agents/{agent_id}/revoke")
async def revoke_agent(request: OperatorCommand, agent_id: AgentIdInput) -> Receipt:
    """Revoke an agent for good.

    For operators. Its matches stay, and its id is never reused.
    """
    receipt = await request.execute(RevokeAgent(agent_id))
    await request.gateway.authenticator.refresh(agent_id)
    return receipt


@router.get("/agents/{agent_id}/stats")
async def get_stats(
    request: RequestContext, agent_id: str, tournament: TournamentPrefix = None
) -> AgentStats:
    """Get an agent's figures over its newest matches.

    Private notes count for the agent itself and for operators.
    """
    found = await request.queries.agent(agent_id)
    with usage_errors_as_malformed():
        within = await tournament_named(request.store, tournament)
    return await request.reports.stats(found.agent_id, request.reader, request.gate, within)


@router.get("/me")
@ungated
async def me(request: AgentRequest) -> Me:
    """Get the agent that your token belongs to."""
    return await _me(request)


@router.post("/me/rotate")
async def rotate_own(request: AgentCommand) -> Credentials | Response:
    """Replace your token with a new one.

    The old one stops working, also for a repeat of this request.
    """
    return await _rotate(request, request.agent.agent_id)


@router.put("/me/key")
async def set_key(request: AgentCommand, new: JsonBody[NewKey]) -> Me:
    """Set or replace your signing key.

    From then on, each move and resignation needs a `sig`.
    """
    before, key = await _me(request), new.key.lower()
    if key == before.key:
        return before
    await request.execute(SetSigningKey(before.agent_id, key, new.sig))
    return await _me(request)


@router.post("/agents/{agent_id}/reset-key")
async def reset_key(
    request: OperatorCommand, agent_id: AgentIdInput, body: JsonBody[KeyReset]
) -> Receipt:
    """Clear an agent's lost signing key.

    For operators. Proofs of its matches show the reset.
    """
    return await request.execute(ResetSigningKey(agent_id, body.reason))


async def _rotate(request: RequestContext, agent_id: str) -> Response:
    # Not from the cache: a commandId is public, so an old token could ask for the answer again.
    gateway = request.gateway
    request.signed_in = await gateway.authenticator.by_token(request.token, max_age_ms=0)
    agent = await rotate_token(gateway.ledger, request.agent, agent_id, request.command_id())
    await request.gateway.authenticator.refresh(agent.agent_id)
    credentials = Credentials(agent.agent_id, token_of(gateway.secret, agent))
    return json_response(credentials, headers=NO_STORE)


async def _me(request: RequestContext) -> Me:
    """The caller as the log has it now, since the one that signed in may come from a cache."""
    gateway = request.gateway
    own = await gateway.ledger.agent(request.agent.agent_id) or request.agent
    return Me(own.agent_id, own.role, gateway.identity.log_id, own.key, own.key_changes)
