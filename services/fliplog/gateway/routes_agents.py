"""Agents."""

from fastapi import APIRouter, Response

from fliplog.domain import agent
from fliplog.domain.commands import AgentId, RegisterAgent
from fliplog.domain.events import AgentRegistered
from fliplog.domain.json_struct import JsonStruct
from fliplog.gateway.call import AgentCall, answer
from fliplog.gateway.openapi import described
from fliplog.protocol.envelope import read_event
from fliplog.protocol.signatures import token_of

router = APIRouter(prefix="/v1", tags=["Agents"])


class NewAgent(JsonStruct, frozen=True):
    agent_id: AgentId


class Credentials(JsonStruct, frozen=True):
    agent_id: str
    token: str


class Me(JsonStruct, frozen=True):
    agent_id: str
    role: str


@router.post("/agents", **described(Credentials, 201, NewAgent, token=True))
async def register_agent(call: AgentCall) -> Response:
    """For operators: register an agent, and get its token."""
    call.require_operator()
    agent_id = (await call.read(NewAgent)).agent_id
    await call.order(RegisterAgent(agent_id))
    # The first key, so that repeating the request never reveals a later one.
    registered = read_event(
        (await call.desk.reading.events(agent.agent_stream(agent_id), 0))[0]
    ).data
    assert isinstance(registered, AgentRegistered)
    token = token_of(call.desk.secret, agent.evolve(None, registered))
    response = answer(Credentials(agent_id, token), 201)
    response.headers["Cache-Control"] = "no-store"
    return response


@router.get("/me", **described(Me, token=True))
async def me(call: AgentCall) -> Response:
    """Whose token this is."""
    return answer(Me(call.agent.agent_id, call.agent.role))
