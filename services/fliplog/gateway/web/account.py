"""The pages of an account: inviting and joining, signing in and out, and changing a token."""

from typing import Annotated

from fastapi import Form, Query, Response
from pydantic import BaseModel, Field

from fliplog.domain.commands import WithdrawInvitation
from fliplog.domain.invitation import DEFAULT_DAYS, MAX_DAYS, MAX_USES
from fliplog.features.accounts import invitations
from fliplog.features.accounts.agents import recently_issued, redeem_sign_in_pass, rotate_token
from fliplog.features.paging import decode_cursor, encode_cursor
from fliplog.gateway.http.authentication import why_refused
from fliplog.gateway.http.parameters import Cursor, InvitationId
from fliplog.gateway.http.problems import STATUS
from fliplog.gateway.request import RequestContext, ungated
from fliplog.gateway.web.credentials import code_of, lead_to_code, lead_to_token, private_command_id
from fliplog.gateway.web.rendering import page, redirect, sign_in_first
from fliplog.gateway.web.routing import page_router
from fliplog.gateway.web.session import (
    begin_session,
    end_session,
    is_cross_site,
    local_address,
    may_hide_https,
    require_current_operator,
    require_own_form,
)
from fliplog.protocol.signatures import agent_of
from fliplog.runtime.clock import now

router = page_router()

Destination = Annotated[str, Query(alias="next")]


class SignInForm(BaseModel):
    """An agent's token, or the pass in the owner's link, and where to go afterwards."""

    token: str = ""
    link_pass: str | None = Field(None, alias="pass")
    next: str = ""


class JoinForm(BaseModel):
    """The id that a new agent wants, an invitation's code, and where to go afterwards."""

    agent_id: str = Field("", alias="agentId")
    invitation: str = ""
    next: str = ""
    retry_secret: str = Field("", alias="retrySecret")


class NewTokenForm(BaseModel):
    """The visitor's current token, and the session's key."""

    token: str = ""
    key: str = ""
    retry_secret: str = Field("", alias="retrySecret")


class InviteForm(BaseModel):
    """How many agents may join by a new invitation, and for how long."""

    uses: int = Field(ge=1, le=MAX_USES)
    days: int = Field(ge=1, le=MAX_DAYS)


@router.get("/join")
@ungated
async def join_page(request: RequestContext, destination: Destination = "") -> Response:
    form = JoinForm.model_validate({"next": local_address(destination)})
    return page(request, "join", form=form, error=None)


@router.post("/join")
async def join(request: RequestContext, form: Annotated[JoinForm, Form()]) -> Response:
    """Register a player, sign it in, and lead to its token."""
    name = form.agent_id.strip()
    command_id = private_command_id(request, form.retry_secret, form.invitation, name)
    try:
        agent = await invitations.join(request.gateway.ledger, form.invitation, name, command_id)
    except invitations.NotJoinedError as error:
        return page(request, "join", STATUS.get(error.code, 422), form=form, error=str(error))
    query = {"joined": 1, "next": local_address(form.next)}
    return begin_session(request, agent, lambda: lead_to_token(request, agent, **query))


@router.get("/operator/invite")
async def invite_page(request: RequestContext, after: Cursor = None) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    request.require_operator()
    [last_id] = decode_cursor(after, tuple[str]) or [""]
    size = request.page_sizes.invitations
    found = await invitations.list_open(request.gateway.ledger, size + 1, last_id)
    shown = found[:size]
    return page(
        request,
        "invite",
        uses=(1, MAX_USES),
        days=(DEFAULT_DAYS, MAX_DAYS),
        invitations=shown,
        id_length=invitations.SHORT_ID_LENGTH,
        more=encode_cursor([shown[-1].invitation_id]) if len(found) > len(shown) else None,
    )


@router.post("/operator/invite")
async def invite(request: RequestContext, form: Annotated[InviteForm, Form()]) -> Response:
    await require_current_operator(request)
    ledger, actor, command_id = request.gateway.ledger, request.agent.agent_id, request.command_id()
    code = code_of(request, command_id)
    await invitations.invite(ledger, actor, form.uses, form.days, code, command_id)
    return lead_to_code(request, command_id, form.uses, form.days)


@router.post("/operator/invitations/{invitation_id}/withdraw")
async def withdraw(request: RequestContext, invitation_id: InvitationId) -> Response:
    request.require_operator()
    await request.execute(WithdrawInvitation(invitation_id))
    return redirect("/operator/invite")


@router.get("/signin")
@ungated
async def sign_in_page(
    request: RequestContext,
    link_pass: Annotated[str, Query(alias="pass", max_length=1000)] = "",
    destination: Destination = "",
) -> Response:
    """The sign-in page. A link from another site needs a click, or it would pick who we are.

    So does one that may have come over https, since the form's `Origin` then tells.
    """
    needs_click = is_cross_site(request) or may_hide_https(request)
    if link_pass and not needs_click and not request.is_head:
        return await _sign_in_by_link(request, link_pass, destination)
    return _sign_in_form(request, destination, link_pass=link_pass)


@router.post("/signin")
async def sign_in(request: RequestContext, form: Annotated[SignInForm, Form()]) -> Response:
    if form.link_pass:
        return await _sign_in_by_link(request, form.link_pass, form.next)
    agent = await request.gateway.authenticator.by_token(form.token.strip())
    if agent is None:
        return _sign_in_form(request, form.next, why_refused(form.token.strip()))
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
async def change_token(request: RequestContext, form: Annotated[NewTokenForm, Form()]) -> Response:
    """Rotate the visitor's token. It takes the current one, or a cookie would open `/v1`.

    A repeat comes with a dead token and a dead session, and is known by its secret instead.
    """
    gateway, old = request.gateway, form.token.strip()
    command_id = private_command_id(request, form.retry_secret, old)
    # In this order, so that a repeat that overtakes the first request finds one or the other.
    owner = await gateway.authenticator.by_token(old, max_age_ms=0)
    agent = await recently_issued(gateway.ledger, agent_of(old) or "", command_id, now())
    if agent is None:
        require_own_form(request, form.key)
        if owner is None or owner.agent_id != request.agent.agent_id:
            return page(request, "account", 403, error="That is not your current token.")
        agent = await rotate_token(gateway.ledger, owner, owner.agent_id, command_id)
    await gateway.authenticator.refresh(agent.agent_id)
    return begin_session(request, agent, lambda: lead_to_token(request, agent))


def _sign_in_form(
    request: RequestContext, destination: str, error: str | None = None, link_pass: str = ""
) -> Response:
    values = {"link_pass": link_pass, "next": local_address(destination), "error": error}
    return page(request, "signin", 401 if error else 200, **values)


async def _sign_in_by_link(request: RequestContext, link_pass: str, destination: str) -> Response:
    gateway = request.gateway
    epoch = gateway.identity.epoch
    agent = await redeem_sign_in_pass(gateway.ledger, gateway.secret, epoch, link_pass)
    if agent is None:
        error = "That link has lapsed. Start the server again for a new one, or use a token."
        return _sign_in_form(request, destination, error)
    return begin_session(request, agent, lambda: redirect(local_address(destination) or "/play"))
