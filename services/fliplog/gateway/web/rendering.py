"""Templates and static files. Every value is escaped, and a page loads nothing from elsewhere."""

import hashlib
import hmac
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import jinja2
from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from fliplog.display.entry_report import SURE
from fliplog.domain.clock import Clock
from fliplog.domain.wording import is_blank, plural
from fliplog.engine.analysis import MAX_POINTS
from fliplog.errors import UsageError
from fliplog.features.matches.queries import IMPORTED
from fliplog.features.stats.figures import figure
from fliplog.features.tournaments.season.entering import MAX_UPLOAD_BYTES
from fliplog.features.tournaments.standings.report import FORMATS, fraction
from fliplog.gateway.http.parameters import random_key
from fliplog.gateway.http.problems import Problem, ProblemError
from fliplog.gateway.request import GatewayRoute, RequestContext, ungated
from fliplog.gateway.web.notices import notices_of
from fliplog.gateway.web.session import form_key, local_address, return_address
from fliplog.rules.squares import COLOURS
from fliplog.store.contract import Store

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
MAX_WHOLE_WORD = 12
_MAX_FIELDS_KEPT = 20
_HERE = Path(__file__).parent
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

Offset = Annotated[int, Query(ge=0, le=10**9)]
"""How many rows of a list come before its page."""

router = APIRouter(route_class=GatewayRoute, include_in_schema=False)


def page(request: RequestContext, template: str, status: int = 200, /, **values: Any) -> Response:
    html = "".join(_render(request, template, values))
    return notices_of(request).set_cookies(HTMLResponse(html, status, HEADERS))


async def long_page(request: RequestContext, template: str, /, **values: Any) -> Response:
    """A page that grows with a match or a tournament, and so is rendered in slices."""
    parts = await request.gate.collect(_render(request, template, values))
    return notices_of(request).set_cookies(HTMLResponse("".join(parts), 200, HEADERS))


def _render(request: RequestContext, template: str, values: dict[str, Any]) -> Iterator[str]:
    html = _templates().get_template(f"{template}.html")
    return html.generate(
        values,
        me=request.signed_in,
        is_mirror=request.gateway.identity.is_mirror,
        key=form_key(request),
        path=request.url.path,
        notices=notices_of(request),
        sign_in=link("/signin", next=return_address(request)),
    )


class NextTry(NamedTuple):
    """Where a refused form can be sent next, and the label of the button that does so."""

    path: str
    label: str


def problem_page(
    request: RequestContext, problem: Problem, next_try: NextTry | None = None
) -> Response:
    """A problem as a page, with a way back to the page of this site that led to it.

    A reason that was typed comes back: in a form if there is a next try, or else as text.
    """
    came_from = ""
    with suppress(ValueError):
        _, host, path, query, _ = urlsplit(request.headers.get("referer", ""))
        if host in (request.headers.get("host"), request.headers.get("x-forwarded-host")):
            came_from = local_address(f"{path}?{query}" if query else path)
    if problem.code == "malformed":
        next_try = NextTry(request.url.path, "Send again")
    values = {"came_from": came_from, "sent": _form_with_reason(request), "next_try": next_try}
    return page(request, "problem", problem.status, problem=problem, **values)


def _form_with_reason(request: RequestContext) -> dict[str, str]:
    """The fields of the visitor's own form, if it has a reason."""
    text = request.content.decode(errors="replace")
    try:
        sent = dict(parse_qsl(text, keep_blank_values=True, max_num_fields=_MAX_FIELDS_KEPT))
    except ValueError:
        return {}
    key = sent.pop("key", "").encode()
    sent.pop("commandId", None)
    is_own = request.signed_in and hmac.compare_digest(key, form_key(request).encode())
    return sent if is_own and "reason" in sent else {}


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303, HEADERS)


def redirect_short_link(request: RequestContext, path: str) -> Response:
    """Lead from a short link to the whole `path`, with the query that it came with."""
    query = urlencode(request.query_params.multi_items())
    return redirect(f"{quote(path)}?{query}" if query else quote(path))


def sign_in_first(request: RequestContext) -> Response:
    """A redirect to the sign-in page, which then leads back here."""
    return redirect(link("/signin", next=return_address(request)))


async def complete_id(
    request: RequestContext, find: Callable[[Store, str], Awaitable[str]], typed: str
) -> str | None:
    """The whole id that a short link's prefix stands for, if exactly one longer id has it."""
    if typed.strip():
        with suppress(UsageError):
            if (whole := await find(request.store, typed)) != typed:
                return whole
    return None


def link(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")})
    return f"{quote(path)}?{given}" if given else quote(path)


def duration(ms: int) -> str:
    for unit, size in (("days", 86_400_000), ("h", 3_600_000), ("min", 60_000)):
        if ms >= 2 * size:
            return f"{ms / size:.3g} {unit}"
    return f"{ms / 1000:.3g} s" if ms >= 1000 else f"{ms} ms"


@router.get("/static/{name}")
@router.get("/static/{version}/{name}")
@ungated
async def static(name: str, version: str = "") -> Response:
    """A static file, which a browser keeps if it asked for the version that we have."""
    if name not in _files():
        raise ProblemError("not_found", "There is no such file.")
    kept = {"Cache-Control": "max-age=31536000, immutable"} if version == _version() else {}
    return Response(_files()[name], 200, HEADERS | kept, _TYPES[Path(name).suffix])


@cache
def _version() -> str:
    """A hash of all static files. It is a folder in their addresses, so imports inherit it."""
    return hashlib.sha256(repr(sorted(_files().items())).encode()).hexdigest()[:12]


@cache
def _files() -> dict[str, bytes]:
    return {p.name: p.read_bytes() for p in (_HERE / "static").iterdir() if p.suffix in _TYPES}


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {
        "link": link,
        "new_command_id": random_key,
        "static": lambda name: f"/static/{_version()}/{name}",
        "COLOURS": COLOURS,
        "FORMATS": FORMATS,
        "IMPORTED": IMPORTED,
        "MAX_POINTS": MAX_POINTS,
        "MAX_UPLOAD_BYTES": MAX_UPLOAD_BYTES,
        "SURE": SURE,
    }
    templates.filters |= {
        "fraction": fraction,
        "duration": duration,
        "figure": figure,
        "clock": _clock,
        "thousands": "{:,}".format,
        "minute": lambda text: f"{datetime.fromisoformat(text):%d %b %Y, %H:%M} UTC",
        "second": lambda text: f"{datetime.fromisoformat(text):%d %b, %H:%M:%S} UTC",
        "plain": lambda name: _visible(name.removeprefix(IMPORTED)) or "Unknown",
        "visible": _visible,
        "plural": plural,
        "wrapping": _wrapping,
    }
    return templates


def _visible(name: str) -> str:
    return "" if is_blank(name) else name


def _wrapping(name: str) -> str:
    """The class that keeps a table from breaking a name's words, unless one is too long for it."""
    return "whole" if all(len(word) <= MAX_WHOLE_WORD for word in name.split(" ")) else ""


def _clock(clock: Clock) -> str:
    parts = [f"{duration(clock.per_move_ms)} a move"] if clock.per_move_ms else []
    if clock.initial_ms:
        more = f" plus {duration(clock.increment_ms)} a move" if clock.increment_ms else ""
        parts.append(f"{duration(clock.initial_ms)} a game{more}")
    return ", ".join(parts)
