"""A browser's session: who is signed in, and whether a form came from our own page.

The cookie is a pass made from the token. It opens these pages only, never `/v1`, and a new token
ends it. So does signing out, which the log records for every gateway to see.
"""

import hmac
import re
from collections.abc import Callable
from urllib.parse import quote, urlsplit

from fastapi import Request, Response
from starlette.datastructures import FormData

from fliplog.domain import instants
from fliplog.domain.agent import Agent
from fliplog.domain.commands import SignOut
from fliplog.errors import ReadOnlyError
from fliplog.features.tournaments.season.entering import MAX_UPLOAD_BYTES
from fliplog.gateway.http.parameters import KEY_PATTERN
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import GatewayRoute, RequestContext
from fliplog.protocol import passes, signatures
from fliplog.runtime.clock import now

COOKIE = "fliplog_session"
SESSION_SECONDS = 7 * 24 * 60 * 60
MAX_FORM_BYTES = 8192
"""Holds the longest reason in any script, at up to twelve bytes a character."""
MAX_FORM_FIELDS = 32
MAX_FORM_FILES = 50
_WAYS_TO_PLAY = ("/signin", "/join", "/play", "/guide", "/llms.txt")
"""The pages that lead to playing here, which a mirror does not have."""
_SESSIONLESS_FORMS = ("/signin", "/join")
"""The pages whose forms need no session."""
_SELF_CHECKING_FORMS = ("/account",)
"""The forms that end their own session. Unless one is a repeat, it calls `require_own_form`."""
# Browsers read `//host` and `/\host` as other sites, and drop tabs and line ends first.
_LOCAL_ADDRESS = re.compile(r"/(?![/\\])[!-~]{0,1000}")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class PageRoute(GatewayRoute):
    """A route that admits a request by its cookie, and a form by its origin and its key.

    A form's `commandId` is the request's idempotency key.
    """

    async def admit(self, request: RequestContext) -> None:
        gateway = request.gateway
        if gateway.identity.is_mirror and self.path in _WAYS_TO_PLAY:
            raise ProblemError("forbidden", str(ReadOnlyError()))
        agent = await gateway.authenticator.by_session(request.cookies.get(COOKIE, ""))
        request.identify(agent, signatures.token_of(gateway.secret, agent) if agent else "")
        if request.method != "POST":
            return
        if is_cross_site(request):
            raise ProblemError("forbidden", "That form came from another site.")
        fields = await self.read_form(request)
        if command_id := str(fields.get("commandId", "")):
            if not re.fullmatch(KEY_PATTERN, command_id):
                raise ProblemError("malformed", "commandId is 1 to 128 printable ASCII characters.")
            request.idempotency_key = command_id
        if self.path in _SESSIONLESS_FORMS or (self.path == "/signout" and not request.signed_in):
            return
        if self.path not in _SELF_CHECKING_FORMS:
            require_own_form(request, str(fields.get("key", "")))

    async def read_form(self, request: RequestContext) -> FormData:
        # A refused request's body is kept for operators, but a form holds a secret.
        request.content = await request.incoming.read(MAX_FORM_BYTES, sampled=False)
        return await request.form(max_files=0, max_fields=MAX_FORM_FIELDS)


class UploadRoute(PageRoute):
    """A page's route whose form may hold files. A stranger's is not read."""

    async def read_form(self, request: RequestContext) -> FormData:
        if not request.signed_in:
            raise ProblemError("unauthenticated", "Sign in first.")
        try:
            most = MAX_UPLOAD_BYTES + MAX_FORM_BYTES
            request.content = await request.incoming.read(most, sampled=False)
        except ProblemError as error:
            if error.problem.code != "too_large":
                raise
            advice = f"An upload may have at most {MAX_UPLOAD_BYTES >> 20} MiB."
            raise ProblemError("too_large", advice) from None
        return await request.form(max_files=MAX_FORM_FILES, max_fields=MAX_FORM_FIELDS)


def require_own_form(request: RequestContext, key: str) -> None:
    """Raise a problem unless the visitor is signed in, and `key` is that of this session."""
    if not request.signed_in:
        raise ProblemError("unauthenticated", "Sign in first.")
    if not hmac.compare_digest(key.encode(), form_key(request).encode()):
        raise ProblemError("forbidden", "That page is out of date. Load it again.")


async def require_current_operator(request: RequestContext) -> None:
    """Require an operator by the log, or a token that has just ended could make a lasting one."""
    request.signed_in = await request.gateway.authenticator.by_token(request.token, max_age_ms=0)
    request.require_operator()


def begin_session(
    request: RequestContext, agent: Agent, respond: Callable[[], Response]
) -> Response:
    """Sign an agent in, and give the response that is made for it the session's cookie."""
    token = signatures.token_of(request.gateway.secret, agent)
    session = passes.issue(token, "session", agent.agent_id, now() + 1000 * SESSION_SECONDS)
    request.signed_in, request.token, request.cookies[COOKIE] = agent, token, session
    response = respond()
    response.set_cookie(COOKIE, session, SESSION_SECONDS, secure=is_https(request), httponly=True)
    return response


async def end_session(request: RequestContext, response: Response) -> Response:
    """Sign out: no copy of the cookie works any more, and the response deletes it."""
    if request.signed_in:
        expires_at = instants.to_text(passes.lasts_until(request.cookies[COOKIE]))
        await request.gateway.ledger.submit(request.agent.agent_id, SignOut(expires_at))
    response.delete_cookie(COOKIE)
    return response


def form_key(request: RequestContext) -> str:
    """The CSRF token in a signed-in visitor's forms. No other site can know it."""
    session = request.cookies.get(COOKIE, "").encode(errors="replace")
    return signatures.sign(request.token, "form", session)[3:35] if request.signed_in else ""


def local_address(address: str) -> str:
    """The address if it is a page of this site, and so safe to redirect to; otherwise ""."""
    return address if _LOCAL_ADDRESS.fullmatch(address) else ""


def return_address(request: Request) -> str:
    """The address to return to after signing in: this page, or the one that sent this form."""
    path, query = quote(request.scope["path"]), request.scope["query_string"].decode("latin-1")
    if request.method != "GET":
        try:
            _, _, path, query, _ = urlsplit(request.headers.get("referer", ""))
        except ValueError:
            return ""
    # With `from`, a match's page has only what a script needs for one step.
    query = "&".join(part for part in query.split("&") if not part.startswith("from="))
    if path in _SESSIONLESS_FORMS or (path, query) == ("/", ""):
        return ""
    return local_address(f"{path}?{query}" if query else path)


def is_https(request: Request) -> bool:
    """Whether the browser or any proxy says that the site was reached over https.

    A browser sends `Origin` with every form, so no proxy has to. None of them need be trusted:
    a false claim only keeps the claimant's own cookie off plain HTTP.
    """
    headers = request.headers
    return (
        request.url.scheme == "https"
        or headers.get("origin", "").lower().startswith("https:")
        or any("https" in each.lower() for each in headers.getlist("x-forwarded-proto"))
        or any(
            "proto=https" in each.lower().replace('"', "") for each in headers.getlist("forwarded")
        )
    )


def may_hide_https(request: Request) -> bool:
    """Whether a browser's GET may have come over https, through a proxy that does not say so.

    Browsers send `Sec-Fetch-Site` only over https and to loopback. Their `Connection` is for one
    hop, so a proxy drops it, or else names itself.
    """
    headers = request.headers
    is_direct = (
        request.url.hostname in _LOOPBACK
        and (request.url.port or 80) == request.scope["server"][1]
        and headers.get("connection", "").lower() == "keep-alive"
        and not any(name in headers for name in ("x-forwarded-for", "forwarded", "via"))
    )
    return "sec-fetch-site" in headers and not is_direct and not is_https(request)


def is_cross_site(request: Request) -> bool:
    """Whether the browser says that another site, or another port, made this request."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    hosts = request.headers.get("host"), request.headers.get("x-forwarded-host")
    try:
        return origin is not None and urlsplit(origin).netloc not in hosts
    except ValueError:
        return True
