"""Routes for agents: registering one, its figures, whose a token is, and their own signing keys."""

from fastapi import Response

from fliplog.application.match_search import tournament_named
from fliplog.domain import agent
from fliplog.domain.commands import RegisterAgent, ResetSigningKey, SetSigningKey
from fliplog.domain.events import AgentRegistered, Role
from fliplog.domain.json_struct import JsonStruct
from fliplog.gateway.problems import ProblemError, usage_errors_as_malformed
from fliplog.gateway.request import (
    AgentCommand,
    AgentRequest,
    JsonBody,
    OperatorCommand,
    RequestContext,
    TournamentPrefix,
    ungated,
)
from fliplog.gateway.routes.responses import NO_STORE, ApiRouter, json_response
from fliplog.protocol.commands import AgentIdInput, InputModel
from fliplog.protocol.envelope import read_event
from fliplog.protocol.messages import Receipt
from fliplog.protocol.signatures import token_of
from fliplog.standings.agent_stats import AgentStats

router = ApiRouter("/v1", "Agents")


class NewAgent(InputModel):
    """An agent to register."""

    agent_id: AgentIdInput


class NewKey(InputModel):
    """An Ed25519 public key in hex. To replace a key, `sig` is the old one's signature."""

    key: str
    sig: str | None = None


class KeyReset(InputModel):
    """Why an agent's key is reset."""

    reason: str


class Credentials(JsonStruct, frozen=True):
    """A new agent's token."""

    agent_id: str
    token: str


class Me(JsonStruct, frozen=True):
    """The owner of a token, its signing key if it has one, and what its signatures must name."""

    agent_id: str
    role: Role
    log_id: str
    key: str | None
    key_nonce: int


@router.post("/agents", status_code=201)
async def register_agent(
    request: OperatorCommand, new: JsonBody[NewAgent]
) -> Credentials | Response:
    """For operators: register an agent, and get its token."""
    await request.execute(RegisterAgent(new.agent_id))
    # The first key, so that repeating the request never reveals a later one.
    events = await request.queries.events(agent.agent_stream(new.agent_id), 0)
    registered = read_event(events[0]).data
    assert isinstance(registered, AgentRegistered)
    token = token_of(request.gateway.secret, agent.evolve(None, registered))
    return json_response(Credentials(new.agent_id, token), 201, NO_STORE)


@router.get("/agents/{agent_id}/stats")
async def get_stats(
    request: RequestContext, agent_id: str, tournament: TournamentPrefix = None
) -> AgentStats:
    """An agent's figures over its newest matches. Private notes count for it and for operators."""
    found = await request.queries.agent(agent_id)
    if found is None:
        raise ProblemError("not_found", "There is no such agent.")
    with usage_errors_as_malformed():
        within = await tournament_named(request.store, tournament)
    return await request.queries.stats(found.agent_id, request.reader, request.gate, within)


@router.get("/me")
@ungated
async def me(request: AgentRequest) -> Me:
    """Whose token this is."""
    return await _me(request)


@router.put("/me/key")
async def set_key(request: AgentCommand, new: JsonBody[NewKey]) -> Me:
    """Set or replace your signing key. From then on, each move and resignation needs a `sig`."""
    before, key = await _me(request), new.key.lower()
    if key == before.key:
        return before
    await request.execute(SetSigningKey(before.agent_id, key, new.sig))
    return await _me(request)


@router.post("/agents/{agent_id}/reset-key")
async def reset_key(
    request: OperatorCommand, agent_id: AgentIdInput, body: JsonBody[KeyReset]
) -> Receipt:
    """For operators: clear an agent's lost signing key. Proofs of its matches show the reset."""
    return await request.execute(ResetSigningKey(agent_id, body.reason))


async def _me(request: RequestContext) -> Me:
    """The caller as the log has it now, since the one that signed in may come from a cache."""
    gateway = request.gateway
    own = await gateway.ledger.agent(request.agent.agent_id) or request.agent
    return Me(own.agent_id, own.role, gateway.identity.log_id, own.key, own.key_changes)
