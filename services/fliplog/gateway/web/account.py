"""The pages of an account: inviting and joining, signing in and out, and changing a token."""

from typing import Annotated

from fastapi import Form, Query, Response
from pydantic import BaseModel, Field

from fliplog.application import invitations
from fliplog.application.agents import own_agent, rotate_token
from fliplog.domain.agent import Agent
from fliplog.domain.invitation import DEFAULT_DAYS, MOST_DAYS, MOST_USES
from fliplog.gateway.http.problems import STATUS
from fliplog.gateway.request import RequestContext, ungated
from fliplog.gateway.web.rendering import page, redirect, sign_in_first
from fliplog.gateway.web.session import (
    begin_session,
    end_session,
    is_cross_site,
    local_address,
    page_router,
)
from fliplog.protocol import passes
from fliplog.protocol.signatures import token_of
from fliplog.runtime.clock import now
from fliplog.runtime.logs import log

router = page_router()

Destination = Annotated[str, Query(alias="next")]


class SignInForm(BaseModel):
    """An agent's token, or the pass in the owner's link, and where to go afterwards."""

    token: str = ""
    owners_pass: str | None = Field(None, alias="pass")
    next: str = ""


class JoinForm(BaseModel):
    """The id that a new agent wants, and an invitation's code."""

    agent_id: str = Field("", alias="agentId")
    invitation: str = ""


class InviteForm(BaseModel):
    """How many agents may join by a new invitation, and for how long."""

    uses: int = Field(ge=1, le=MOST_USES)
    days: int = Field(ge=1, le=MOST_DAYS)


_EMPTY_JOIN_FORM = JoinForm.model_validate({})


@router.get("/join")
@ungated
async def join_page(request: RequestContext) -> Response:
    return page(request, "join", form=_EMPTY_JOIN_FORM, error=None)


@router.post("/join")
async def join(request: RequestContext, form: Annotated[JoinForm, Form()]) -> Response:
    """Register a player, sign it in, and show its token, which no later page does."""
    try:
        agent = await invitations.join(
            request.gateway.ledger, form.invitation, form.agent_id.strip()
        )
    except invitations.NotJoinedError as error:
        return page(request, "join", STATUS.get(error.code, 422), form=form, error=str(error))
    return _show_token(request, agent, f"Welcome, {agent.agent_id}")


@router.get("/operator/invite")
@ungated
async def invite_page(request: RequestContext) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    request.require_operator()
    return page(request, "invite", uses=(1, MOST_USES), days=(DEFAULT_DAYS, MOST_DAYS))


@router.post("/operator/invite")
async def invite(request: RequestContext, form: Annotated[InviteForm, Form()]) -> Response:
    request.require_operator()
    ledger, actor = request.gateway.ledger, request.agent.agent_id
    code = await invitations.invite(
        ledger, actor, form.uses, form.days, request.token, request.command_id()
    )
    return page(request, "invited", code=code, form=form)


@router.get("/signin")
@ungated
async def sign_in_page(
    request: RequestContext,
    owners_pass: Annotated[str, Query(alias="pass", max_length=1000)] = "",
    destination: Destination = "",
) -> Response:
    """The sign-in page. A link from another site needs a click, or it would pick who we are."""
    if owners_pass and not is_cross_site(request) and not request.is_head:
        return await _admit_owner(request, owners_pass, destination)
    return _sign_in_form(request, destination, owners_pass=owners_pass)


@router.post("/signin")
async def sign_in(request: RequestContext, form: Annotated[SignInForm, Form()]) -> Response:
    if form.owners_pass:
        return await _admit_owner(request, form.owners_pass, form.next)
    agent = await request.gateway.authenticator.by_token(form.token.strip())
    if agent is None:
        return _sign_in_form(request, form.next, "That is no agent's current token.")
    home = "/operator" if agent.role == "operator" else "/play"
    return begin_session(request, agent, lambda: redirect(local_address(form.next) or home))


@router.post("/signout")
async def sign_out(request: RequestContext) -> Response:
    return await end_session(request, redirect("/"))


@router.get("/account")
@ungated
async def account_page(request: RequestContext) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    return page(request, "account", error=None)


@router.post("/account")
async def change_token(request: RequestContext, form: Annotated[SignInForm, Form()]) -> Response:
    """Rotate the visitor's token. It takes the current one, or a cookie would open `/v1`."""
    name = request.agent.agent_id
    agent = await request.gateway.authenticator.by_token(form.token.strip(), max_age_ms=0)
    if agent is None or agent.agent_id != name:
        return page(request, "account", 403, error="That is not your current token.")
    agent = await rotate_token(request.gateway.ledger, agent, name, request.command_id())
    await request.gateway.authenticator.refresh(name)
    return _show_token(request, agent, "Your new token")


def _show_token(request: RequestContext, agent: Agent, heading: str) -> Response:
    token = token_of(request.gateway.secret, agent)
    return begin_session(
        request, agent, lambda: page(request, "token", token=token, heading=heading)
    )


def _sign_in_form(
    request: RequestContext, destination: str, error: str | None = None, owners_pass: str = ""
) -> Response:
    values = {"owners_pass": owners_pass, "next": local_address(destination), "error": error}
    return page(request, "signin", 401 if error else 200, **values)


async def _admit_owner(request: RequestContext, owners_pass: str, destination: str) -> Response:
    if not passes.holds(request.gateway.secret, "invitation", owners_pass, now()):
        error = "That link has lapsed. Start the server again for a new one, or use a token."
        return _sign_in_form(request, destination, error)
    agent = await own_agent(request.gateway.ledger, passes.claimed(owners_pass), log.info)
    return begin_session(request, agent, lambda: redirect(local_address(destination) or "/play"))
