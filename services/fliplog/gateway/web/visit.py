"""One request from a browser: who is signed in, and whether a form came from our own page.

The cookie is a pass made from the token. It opens these pages only, never `/v1`, and a new token
ends it.
"""

import hmac
from typing import Annotated
from urllib.parse import parse_qsl, urlsplit

from fastapi import Depends, Request, Response

from fliplog.domain.agent import Agent
from fliplog.gateway.call import Call, address_of
from fliplog.gateway.context import context_of
from fliplog.gateway.problems import ProblemError
from fliplog.protocol import passes, signatures
from fliplog.runtime.wallclock import now

COOKIE = "fliplog_session"
SESSION_SECONDS = 7 * 24 * 60 * 60
LARGEST_FORM = 4096


async def _admit(request: Request) -> Call:
    desk, session = context_of(request), request.cookies.get(COOKIE, "")
    call = request.state.call = Call(request, desk, address_of(request))
    agent = await desk.reading.agent(passes.claimed(session)) if session else None
    if agent and not agent.revoked:
        token = signatures.token_of(desk.secret, agent)
        if passes.holds(token, "session", session, now()):
            call.known, call.token, call.caller = agent, token, agent.agent_id
    desk.limits.charge(call.caller)
    return call


Visit = Annotated[Call, Depends(_admit)]


def begin_session(call: Call, response: Response, agent: Agent) -> None:
    token, until = signatures.token_of(call.desk.secret, agent), now() + 1000 * SESSION_SECONDS
    scheme = call.request.headers.get("x-forwarded-proto", call.request.url.scheme)
    session = passes.issue(token, "session", agent.agent_id, until)
    response.set_cookie(COOKIE, session, SESSION_SECONDS, secure=scheme == "https", httponly=True)


def form_key(call: Call) -> str:
    """Stands in each form of a signed-in visitor. No other site can know it."""
    session = call.request.cookies.get(COOKIE, "").encode(errors="replace")
    return signatures.sign(call.token, "form", session)[3:35] if call.known else ""


def is_from_elsewhere(request: Request) -> bool:
    """By the browser's own word. Another port of this host is elsewhere too."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    hosts = request.headers.get("host"), request.headers.get("x-forwarded-host")
    try:
        return origin is not None and urlsplit(origin).netloc not in hosts
    except ValueError:
        return True


async def read_form(call: Call, signed_in: bool = True) -> dict[str, str]:
    if is_from_elsewhere(call.request):
        raise ProblemError("forbidden", "That form came from another site.")
    body = await call.whole_body(LARGEST_FORM)
    # A refused request's body is kept for operators, and this one holds a secret.
    call.body = b""
    form = dict(parse_qsl(body.decode(errors="replace")))
    if signed_in and not call.known:
        raise ProblemError("unauthenticated", "Sign in first.")
    if signed_in and not hmac.compare_digest(form.get("key", "").encode(), form_key(call).encode()):
        raise ProblemError("forbidden", "That page is out of date. Load it again.")
    return form
