"""The operators' list of agents, and the pages that give one a new token or revoke it."""

from typing import Annotated, Literal

from fastapi import Form, Response
from pydantic import BaseModel

from fliplog.domain.agent import Agent
from fliplog.domain.commands import RevokeAgent
from fliplog.features.accounts.agents import recently_issued, rotate_token
from fliplog.features.accounts.directory import AgentSearch, search_agents
from fliplog.features.paging import decode_cursor, encode_cursor
from fliplog.gateway.http.parameters import Cursor, Text
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext, ungated
from fliplog.gateway.web.credentials import TOKEN_GONE, lead_to_token, private_command_id
from fliplog.gateway.web.rendering import page, redirect, sign_in_first
from fliplog.gateway.web.routing import page_router
from fliplog.gateway.web.session import COOKIE, require_current_operator
from fliplog.runtime.clock import now

router = page_router("/operator/agents")

_Change = Literal["token", "revoke"]
_NOT_YOUR_TOKEN = "That is not your current token."


class ConfirmForm(BaseModel):
    """The sender's own token, which a change to another operator takes.

    Otherwise a stolen cookie would get an operator's token, or lock the operators out.
    """

    token: str = ""


@router.get("")
async def agent_list(
    request: RequestContext, q: Text = "", connected: bool = False, after: Cursor = None
) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    request.require_operator()
    [last_id] = decode_cursor(after, tuple[str]) or [""]
    wanted, size = AgentSearch(q, connected), request.page_sizes.agents
    found = await request.store.read(search_agents, wanted, size + 1, last_id, now())
    following = encode_cursor([found[size - 1].agent_id]) if len(found) > size else None
    return page(request, "agent_list", agents=found[:size], wanted=wanted, following=following)


@router.get("/{agent_id}/token")
@ungated
async def new_token_page(request: RequestContext, agent_id: str) -> Response:
    return await _confirmation_page(request, agent_id, "token")


@router.get("/{agent_id}/revoke")
@ungated
async def revoke_page(request: RequestContext, agent_id: str) -> Response:
    return await _confirmation_page(request, agent_id, "revoke")


@router.post("/{agent_id}/token")
async def new_token(
    request: RequestContext, agent_id: str, form: Annotated[ConfirmForm, Form()]
) -> Response:
    agent, ledger = await _changeable_agent(request, agent_id), request.gateway.ledger
    if not await _is_confirmed(request, agent, form):
        return await _confirmation_page(request, agent_id, "token", _NOT_YOUR_TOKEN)
    command_id = private_command_id(request, request.cookies[COOKIE], request.command_id())
    await rotate_token(ledger, request.agent, agent.agent_id, command_id)
    await request.gateway.authenticator.refresh(agent.agent_id)
    if rotated := await recently_issued(ledger, agent.agent_id, command_id, now()):
        return lead_to_token(request, rotated)
    raise ProblemError("not_found", TOKEN_GONE)


@router.post("/{agent_id}/revoke")
async def revoke(
    request: RequestContext, agent_id: str, form: Annotated[ConfirmForm, Form()]
) -> Response:
    agent = await _changeable_agent(request, agent_id)
    if not await _is_confirmed(request, agent, form):
        return await _confirmation_page(request, agent_id, "revoke", _NOT_YOUR_TOKEN)
    await request.execute(RevokeAgent(agent.agent_id))
    await request.gateway.authenticator.refresh(agent.agent_id)
    return redirect(f"/operator/agents/{agent.agent_id}/revoke")


async def _confirmation_page(
    request: RequestContext, agent_id: str, change: _Change, error: str = ""
) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    request.require_operator()
    agent = await request.queries.agent(agent_id)
    values = {"agent": agent, "change": change, "obstacle": _obstacle(request, agent)}
    return page(request, "agent_change", 403 if error else 200, error=error, **values)


async def _changeable_agent(request: RequestContext, agent_id: str) -> Agent:
    await require_current_operator(request)
    agent = await request.queries.agent(agent_id)
    if obstacle := _obstacle(request, agent):
        raise ProblemError("forbidden", obstacle)
    return agent


def _obstacle(request: RequestContext, agent: Agent) -> str | None:
    """Why these pages leave an agent alone, if they do."""
    if agent.role == "house":
        return f"{agent.agent_id} is a house bot. It always exists, and only the arena plays as it."
    if agent.agent_id == request.agent.agent_id:
        return "This is you. Change your token on your own page; another operator can revoke you."
    return None


async def _is_confirmed(request: RequestContext, agent: Agent, form: ConfirmForm) -> bool:
    if agent.role != "operator":
        return True
    sender = await request.gateway.authenticator.by_token(form.token.strip(), max_age_ms=0)
    return sender is not None and sender.agent_id == request.agent.agent_id
