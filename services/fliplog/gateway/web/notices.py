"""Notices: telling a signed-in agent, on any page, that its seek was accepted or has expired.

The browser holds a cookie for each seek that it waits for, until the match has been opened or the
notice dismissed. So the server stores nothing, and no tab can overwrite another's cookies.
"""

import re
from dataclasses import dataclass, field

from fastapi import Request, Response

from fliplog.domain.match.state import Match
from fliplog.domain.seek import SeekState
from fliplog.features.matches.seeks import find_seek
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.session import SESSION_SECONDS
from fliplog.store.queries.seeks import open_seeks_of

MAX_WATCHED = 8
_COOKIE = "fliplog_seek_"
_SEEK_ID = re.compile("[a-z0-9]{1,32}")


@dataclass(frozen=True)
class Notice:
    """A seek that has expired, or has made a match against `opponent`."""

    seek_id: str
    seek: SeekState
    opponent: str | None = None
    is_over: bool = False


@dataclass
class Notices:
    """The notices that a page shows, and the seeks that the browser is to watch or forget."""

    shown: list[Notice] = field(default_factory=list)
    is_waiting: bool = False
    new: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)

    def dismiss(self, seek_id: str) -> None:
        if any(notice.seek_id == seek_id for notice in self.shown):
            self.shown = [notice for notice in self.shown if notice.seek_id != seek_id]
            self.done.append(seek_id)

    def set_cookies(self, response: Response) -> Response:
        for seek_id in self.new:
            watch(response, seek_id)
        for seek_id in self.done:
            forget(response, seek_id)
        return response


def watch(response: Response, seek_id: str) -> None:
    response.set_cookie(_COOKIE + seek_id, "1", SESSION_SECONDS, httponly=True)


def forget(response: Response, seek_id: str) -> None:
    if _SEEK_ID.fullmatch(seek_id):
        response.delete_cookie(_COOKIE + seek_id)


def notices_of(request: Request) -> Notices:
    """The notices that `load_notices` found for this request; none if it has not run."""
    return request.scope.get("notices") or Notices()


async def load_notices(plain: Request) -> None:
    """The dependency of every page. A form's answer is a redirect, so it reads nothing."""
    request = plain.scope.get("request_context")
    if request and request.signed_in and request.method == "GET" and not request.is_head:
        await find_notices(request)


async def find_notices(request: RequestContext) -> None:
    """Look up the seeks that the browser watches, and those posted elsewhere that are open."""
    me, notices = request.agent.agent_id, Notices()
    # Browsers send their oldest cookies first.
    named = [name.removeprefix(_COOKIE) for name in request.cookies if name.startswith(_COOKIE)]
    watched = [seek_id for seek_id in named if _SEEK_ID.fullmatch(seek_id)]
    notices.done = watched[:-MAX_WATCHED][:MAX_WATCHED]
    watched = watched[-MAX_WATCHED:]
    posted = await request.store.read(open_seeks_of, me, MAX_WATCHED)
    unwatched = [seek_id for seek_id in posted if seek_id not in watched]
    for seek_id in [*watched, *unwatched][:MAX_WATCHED]:
        seek = await find_seek(request.queries.stream, seek_id)
        if seek and seek.terms.agent_id != me:
            continue  # Another agent's, who may sign in here again.
        if not seek or seek.status == "cancelled" or _is_at_match(request, seek):
            notices.done.append(seek_id)
            continue
        if seek_id in unwatched:
            notices.new.append(seek_id)
        if seek.status == "open":
            notices.is_waiting = True
        else:
            notices.shown.append(await _notice(request, seek_id, seek))
    request.scope["notices"] = notices


def _is_at_match(request: RequestContext, seek: SeekState) -> bool:
    return seek.match_id is not None and request.url.path == f"/matches/{seek.match_id}"


async def _notice(request: RequestContext, seek_id: str, seek: SeekState) -> Notice:
    match = (await request.queries.stream(seek.match_id)).state if seek.match_id else None
    if not isinstance(match, Match):
        return Notice(seek_id, seek)
    players = match.players.values()
    opponent = next(name for name in players if name != seek.terms.agent_id)
    return Notice(seek_id, seek, opponent, match.result is not None)
