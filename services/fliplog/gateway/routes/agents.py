"""Routes for agents: registering one, and whose a token is."""

from fastapi import Response

from fliplog.domain import agent
from fliplog.domain.commands import RegisterAgent
from fliplog.domain.events import AgentRegistered, Role
from fliplog.domain.json_struct import JsonStruct
from fliplog.gateway.request import AgentRequest, JsonBody, OperatorCommand, ungated
from fliplog.gateway.routes.responses import NO_STORE, ApiRouter, json_response
from fliplog.protocol.commands import AgentIdInput, InputModel
from fliplog.protocol.envelope import read_event
from fliplog.protocol.signatures import token_of

router = ApiRouter("/v1", "Agents")


class NewAgent(InputModel):
    """An agent to register."""

    agent_id: AgentIdInput


class Credentials(JsonStruct, frozen=True):
    """A new agent's token."""

    agent_id: str
    token: str


class Me(JsonStruct, frozen=True):
    """The owner of a token."""

    agent_id: str
    role: Role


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


@router.get("/me")
@ungated
async def me(request: AgentRequest) -> Me:
    """Whose token this is."""
    return Me(request.agent.agent_id, request.agent.role)
