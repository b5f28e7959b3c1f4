"""Making matches, and reading them. Anyone may read."""

from collections.abc import AsyncGenerator
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Response
from msgspec import Meta, Raw

from fliplog.application.match_report import MatchReport, report
from fliplog.domain.clock import Clock
from fliplog.domain.commands import AgentId, CreateMatch, Size
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.create import MOST_ILLEGAL_MOVES
from fliplog.engine.analysis import Analysis
from fliplog.gateway.call import AgentCall, AnyCall, Call, answer
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.filters import Wanted
from fliplog.gateway.openapi import described
from fliplog.gateway.routes_play import Wait
from fliplog.gateway.streaming import KEEP_ALIVE, POLL_SECONDS, EventStream
from fliplog.protocol.envelope import read_event
from fliplog.store.queries import matches as match_queries
from fliplog.store.queries.matches import MatchFilter, MatchSummary

router = APIRouter(prefix="/v1/matches", tags=["Matches"])

LAST_VERSION = 2**31 - 2

After = Annotated[str | None, Query(pattern="^[0-9]{1,15}-[a-z0-9]{1,32}$")]


class NewMatch(JsonStruct, frozen=True):
    black: AgentId
    white: AgentId
    size: Size | None = None
    opening: str | None = None
    clock: Clock | None = None
    max_illegal_moves: Annotated[int, Meta(ge=1, le=MOST_ILLEGAL_MOVES)] | None = None


class Created(JsonStruct, frozen=True):
    match_id: str | None


class MatchPage(JsonStruct, frozen=True):
    """Pass `next` as `after` for the following page."""

    matches: list[MatchSummary]
    next: str | None


class Events(JsonStruct, frozen=True):
    events: list[Any]


@router.post("", **described(Created, 201, NewMatch, token=True))
async def create_match(call: AgentCall) -> Response:
    """Seat two agents as an operator, or yourself against a house bot."""
    new = await call.read(NewMatch)
    action = CreateMatch(
        new.black, new.white, new.size or 8, new.opening or "", new.clock, new.max_illegal_moves
    )
    match_id = (await call.order(action)).match_id
    return answer(Created(match_id), 201, f"/v1/matches/{match_id}")


@router.get("", **described(MatchPage))
async def list_matches(
    call: AnyCall,
    wanted: Wanted,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    after: After = None,
) -> Response:
    """Matches, newest first. The list may trail the log by a moment."""
    return answer(await page_of(call, wanted, limit, after))


async def page_of(call: Call, wanted: MatchFilter, limit: int, after: str | None) -> MatchPage:
    created_at, _, match_id = (after or "").partition("-")
    place = (int(created_at), match_id) if after else None
    page = await call.desk.store.read(match_queries.list_matches, wanted, limit + 1, place)
    following = "{}-{}".format(*page[limit - 1].place) if len(page) > limit else None
    return MatchPage(page[:limit], following)


@router.get("/{match_id}", **described(MatchReport))
async def get_match(call: AnyCall, match_id: str) -> Response:
    """One match, with every accepted action in it."""
    return answer(report(match_id, *await call.desk.reading.match(match_id)))


@router.get("/{match_id}/analysis", **described(Analysis))
async def get_analysis(call: AnyCall, match_id: str, wait: Wait = 30) -> Response:
    """Each move's score, the best move and the turning point, once the match is over.

    202 with no body means that it is not ready after `wait` seconds: ask again.
    """
    with call.desk.limits.stream(call.caller):
        found = await call.desk.analyses.get(match_id, wait)
    return answer(found) if found else Response(status_code=202, headers={"Retry-After": "2"})


@router.get("/{match_id}/events", **described(Events))
async def get_events(
    call: AnyCall,
    match_id: str,
    after: Annotated[int, Query(ge=0, le=LAST_VERSION)] = 0,
    last_event_id: Annotated[int | None, Header(ge=0, le=LAST_VERSION)] = None,
) -> Response:
    """The match's events past version `after`.

    With `Accept: text/event-stream` they come as they happen, until the match has ended.
    """
    desk, seen = call.desk, after if last_event_id is None else last_event_id
    stream, match = await desk.reading.match(match_id)
    if not call.wants_stream():
        return answer(Events([Raw(body) for body in await desk.reading.events(match_id, seen)]))
    if match.result and seen >= stream.version:
        # The one answer after which a browser's EventSource does not connect again.
        return Response(status_code=204)
    return EventStream(call, _frames(desk, match_id, min(seen, stream.version)))


async def _frames(desk: GatewayContext, match_id: str, seen: int) -> AsyncGenerator[bytes, None]:
    with desk.news.inbox("events", match_id) as inbox:
        while desk.life.running:
            bodies = await desk.reading.events(match_id, seen)
            frames = (f"id: {version}\ndata: {b}\n\n" for version, b in enumerate(bodies, seen + 1))
            yield "".join(frames).encode() or KEEP_ALIVE
            if bodies and read_event(bodies[-1]).type in ("MatchEnded", "MatchAnnulled"):
                return
            seen += len(bodies)
            await inbox.take(POLL_SECONDS)
