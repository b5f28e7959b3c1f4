"""The pages for signing in and out."""

from typing import Annotated

from fastapi import Body, Query, Response
from pydantic import BaseModel, Field

from fliplog.application.agents import own_agent
from fliplog.gateway.request import RequestContext, ungated
from fliplog.gateway.web.rendering import page, redirect
from fliplog.gateway.web.session import (
    COOKIE,
    begin_session,
    form_of,
    is_cross_site,
    local_address,
    page_router,
)
from fliplog.protocol import passes
from fliplog.runtime.logs import log
from fliplog.runtime.wallclock import now

router = page_router()

Destination = Annotated[str, Query(alias="next")]


class SignInForm(BaseModel):
    """An agent's token, or the pass in the owner's link, and where to go afterwards."""

    token: str = ""
    owners_pass: str | None = Field(None, alias="pass")
    next: str = ""


_EMPTY_FORM = SignInForm.model_validate({})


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
async def sign_in(
    request: RequestContext, form: Annotated[SignInForm, Body(), form_of(SignInForm)] = _EMPTY_FORM
) -> Response:
    if form.owners_pass:
        return await _admit_owner(request, form.owners_pass, form.next)
    agent = await request.owner_of(form.token.strip())
    if agent is None:
        return _sign_in_form(request, form.next, "That is no agent's current token.")
    home = "/operator" if agent.role == "operator" else "/play"
    return begin_session(request, redirect(local_address(form.next) or home), agent)


@router.post("/signout")
async def sign_out() -> Response:
    response = redirect("/")
    response.delete_cookie(COOKIE)
    return response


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
    return begin_session(request, redirect(local_address(destination) or "/play"), agent)
