"""The pages that show a new token or invitation code, and repeating the forms that make them.

A form's answer leads to a page whose address holds a pass, so the secret survives Back and a
reload. The pass lapses soon, and is of use only together with the session that it was made for.
"""

from typing import Annotated

from fastapi import Query, Response

from fliplog.domain.agent import Agent, reject_bad_id
from fliplog.features.accounts.agents import REPEAT_MINUTES
from fliplog.gateway.http.parameters import random_key
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext, ungated
from fliplog.gateway.web.rendering import link, page, redirect
from fliplog.gateway.web.routing import page_router
from fliplog.gateway.web.session import COOKIE, local_address
from fliplog.protocol import passes
from fliplog.protocol.signatures import invitation_code, sign, token_of
from fliplog.runtime.clock import now

router = page_router()

MIN_RETRY_SECRET_LENGTH = 24
_SHOWN = f"only for {REPEAT_MINUTES} minutes, and only in the session that made it"
TOKEN_GONE = f"A token is shown {_SHOWN}. If it is lost, an operator can make another."

_Pass = Annotated[str, Query(alias="pass", max_length=1000)]


def private_command_id(request: RequestContext, retry_secret: str, *fields: str) -> str:
    """The id of a command whose answer is a token.

    The log shows it to anyone, so it is a hash of the form's fields and of a secret that only
    the sender's browser has. A form without such a secret cannot be repeated.
    """
    if len(retry_secret) < MIN_RETRY_SECRET_LENGTH:
        return random_key()
    sent = repr((retry_secret, *fields)).encode()
    return sign(request.gateway.secret, "retry", sent)[3:35]


def code_of(request: RequestContext, command_id: str) -> str:
    """The code that a command issues. A commandId is public, so it depends on the session too."""
    return invitation_code(request.gateway.secret, f"{_session(request)}\n{command_id}")


def lead_to_token(request: RequestContext, agent: Agent, **query: object) -> Response:
    token = token_of(request.gateway.secret, agent)
    return redirect(link("/account/token", **query, **_pass_for(request, token, agent.agent_id)))


def lead_to_code(request: RequestContext, command_id: str, uses: int, days: int) -> Response:
    claim = f"{uses} {days} {command_id}"
    return redirect(link("/operator/invited", **_pass_for(request, "code", claim)))


@router.get("/account/token")
@ungated
async def token_page(
    request: RequestContext,
    shown_pass: _Pass = "",
    joined: bool = False,
    destination: Annotated[str, Query(alias="next")] = "",
) -> Response:
    name, gateway = passes.claimed(shown_pass), request.gateway
    agent = None if reject_bad_id(name) else await gateway.ledger.agent(name)
    token = token_of(gateway.secret, agent) if agent and not agent.revoked else ""
    if not (token and _holds(request, token, shown_pass)):
        raise ProblemError("not_found", TOKEN_GONE)
    values = {"joined": joined, "next": local_address(destination), "minutes": REPEAT_MINUTES}
    return page(request, "token", token=token, owner=name, **values)


@router.get("/operator/invited")
@ungated
async def code_page(request: RequestContext, shown_pass: _Pass = "") -> Response:
    if not _holds(request, "code", shown_pass):
        raise ProblemError("not_found", f"A code is shown {_SHOWN}. If it is lost, make another.")
    uses, days, command_id = passes.claimed(shown_pass).split(" ", 2)
    terms = {"uses": int(uses), "days": int(days), "minutes": REPEAT_MINUTES}
    return page(request, "invited", code=code_of(request, command_id), **terms)


def _pass_for(request: RequestContext, subject: str, claim: str) -> dict[str, str]:
    until = now() + REPEAT_MINUTES * 60_000
    return {"pass": passes.issue(_key(request, subject), "shown", claim, until)}


def _holds(request: RequestContext, subject: str, text: str) -> bool:
    return bool(request.signed_in) and passes.holds(_key(request, subject), "shown", text, now())


def _key(request: RequestContext, subject: str) -> str:
    return f"{request.gateway.secret}\n{_session(request)}\n{subject}"


def _session(request: RequestContext) -> str:
    return request.cookies.get(COOKIE, "")
