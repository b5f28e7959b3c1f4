"""The stream that tells a browser when its live matches change: one for all of its tabs."""

from collections.abc import AsyncGenerator
from contextlib import ExitStack, aclosing
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.sse import format_sse_event

from fliplog.domain.match.state import Match
from fliplog.gateway.api.responses import event_stream
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.session import PageRoute
from fliplog.protocol.messages import encode

router = APIRouter(route_class=PageRoute, include_in_schema=False)

MAX_MATCHES = 32


@router.get("/changes")
async def changes(
    request: RequestContext, match: Annotated[list[str], Query(max_length=MAX_MATCHES)]
) -> Response:
    """These matches' versions by id: now, at each change and at each poll. Omits unknown ones."""
    versions = {}
    for match_id in match:
        async with request.gate.enter(request.caller):
            stream = await request.queries.stream(match_id)
        if isinstance(stream.state, Match):
            versions[match_id] = stream.version
    if not versions:
        raise ProblemError("unknown_match", "There is no such match; check its id.")
    return event_stream(request, _events(request, versions))


async def _events(request: RequestContext, seen: dict[str, int]) -> AsyncGenerator[bytes]:
    """Each match counts as a stream. Past the limit this one ends, and the pages poll instead."""
    gateway = request.gateway
    with ExitStack() as counted:
        for _ in range(len(seen) - 1):
            counted.enter_context(gateway.limits.stream(request.caller))
        async with aclosing(gateway.watchers.versions(seen)) as changing:
            async for versions in changing:
                yield format_sse_event(data_str=encode(versions).decode())
                if not gateway.life.running:
                    return
