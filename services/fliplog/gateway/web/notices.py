"""Notices: telling a signed-in agent, on any page, of its seeks, its challenges and its turns.

The browser holds a cookie for each seek that it waits for, until the match has been opened or the
notice dismissed, and one that lists the other notices that were dismissed. So the server stores
nothing, and no tab can overwrite the seeks of another.
"""

import re
from dataclasses import dataclass, field

from fastapi import Request, Response

from fliplog.domain.match.state import Match
from fliplog.domain.seek import SeekState
from fliplog.features.matches.awaited import Seat, awaiting_seats
from fliplog.features.matches.seeks import find_seek
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.session import SESSION_SECONDS
from fliplog.store.queries.seeks import open_seeks_of

MAX_WATCHED = 8
MAX_HIDDEN = 32
_COOKIE = "fliplog_seek_"
_SEEK_ID = re.compile("[a-z0-9]{1,32}")
_HIDDEN_COOKIE = "fliplog_hidden"
_HIDDEN_KEY = re.compile("[a-z0-9-]{1,48}")


@dataclass(frozen=True)
class Notice:
    """A seek that has expired, or has made a match against `opponent`."""

    seek_id: str
    seek: SeekState
    opponent: str | None = None
    is_over: bool = False


@dataclass
class Notices:
    """The notices that a page shows, and the seeks that the browser is to watch or forget.

    `seats` and `challenges` are by the key that hides them. A seat's key changes with each turn.
    """

    shown: list[Notice] = field(default_factory=list)
    seats: dict[str, Seat] = field(default_factory=dict)
    challenges: dict[str, SeekState] = field(default_factory=dict)
    new: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)

    @property
    def headline(self) -> str:
        """What the tab's title begins with."""
        if any(seat.is_to_move for seat in self.seats.values()):
            return "(Your move) "
        if self.challenges:
            return "(Challenge) "
        return "(New match) " if self.seats else ""

    def seat_in(self, match_id: str | None) -> str | None:
        """The key of the seat in this match, if it is among `seats`."""
        return next((key for key, seat in self.seats.items() if seat.match_id == match_id), None)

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


def hide(request: Request, response: Response, key: str) -> None:
    """Have the browser remember that the notice of a seat or a challenge was dismissed."""
    if _HIDDEN_KEY.fullmatch(key):
        keys = [*_hidden(request), key][-MAX_HIDDEN:]
        response.set_cookie(_HIDDEN_COOKIE, ".".join(keys), SESSION_SECONDS, httponly=True)


def _hidden(request: Request) -> list[str]:
    keys = request.cookies.get(_HIDDEN_COOKIE, "").split(".")[-MAX_HIDDEN:]
    return list(filter(_HIDDEN_KEY.fullmatch, keys))


def notices_of(request: Request) -> Notices:
    """The notices that `load_notices` found for this request; none if it has not run."""
    return request.scope.get("notices") or Notices()


async def load_notices(plain: Request) -> None:
    """The dependency of every page. A form's answer is a redirect, so it reads nothing."""
    request = plain.scope.get("request_context")
    if request and request.signed_in and request.method == "GET" and not request.is_head:
        await find_notices(request)


async def find_notices(request: RequestContext) -> None:
    """Look up the visitor's notices, but for those of the match that is on show."""
    me, hidden, notices = request.agent.agent_id, _hidden(request), await _of_seeks(request)
    for seat in await request.store.read(awaiting_seats, me):
        key = f"{seat.match_id}-{seat.turn_number}"
        if key not in hidden and not _is_at_match(request, seat.match_id):
            notices.seats[key] = seat
    unseen = [id_ for id_ in await request.gateway.challenges.to(me) if id_ not in hidden]
    for seek_id in unseen[:MAX_WATCHED]:
        if (seek := await find_seek(request.queries.stream, seek_id)) and seek.status == "open":
            notices.challenges[seek_id] = seek
            break  # One at a time: the lobby lists them all.
    request.scope["notices"] = notices


async def _of_seeks(request: RequestContext) -> Notices:
    """The notices of the seeks that the browser watches. It is to watch those posted elsewhere."""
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
        if not seek or seek.status == "cancelled" or _is_at_match(request, seek.match_id):
            notices.done.append(seek_id)
            continue
        if seek_id in unwatched:
            notices.new.append(seek_id)
        if seek.status != "open":
            notices.shown.append(await _notice(request, seek_id, seek))
    return notices


def _page_on_show(request: Request) -> str:
    """The path of the page that the notices are for. A page that polls for them names itself."""
    path = request.url.path
    return request.query_params.get("on", path) if path == "/notices" else path


def _is_at_match(request: Request, match_id: str | None) -> bool:
    return match_id is not None and _page_on_show(request) == f"/matches/{match_id}"


async def _notice(request: RequestContext, seek_id: str, seek: SeekState) -> Notice:
    match = (await request.queries.stream(seek.match_id)).state if seek.match_id else None
    if not isinstance(match, Match):
        return Notice(seek_id, seek)
    players = match.players.values()
    opponent = next(name for name in players if name != seek.terms.agent_id)
    return Notice(seek_id, seek, opponent, match.result is not None)
