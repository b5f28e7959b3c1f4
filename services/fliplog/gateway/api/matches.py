"""Routes for creating, reading and exporting matches. Anyone may read."""

import hashlib
from collections.abc import AsyncGenerator
from dataclasses import fields
from typing import Annotated

from fastapi import Depends, Header, Query, Response
from fastapi.sse import format_sse_event
from msgspec import Raw
from pydantic import Field

from fliplog.domain.commands import CreateMatch
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.create import MAX_ILLEGAL_MOVES
from fliplog.engine.analysis import Analysis
from fliplog.features.matches.export import FORMATS, Format, export, format_named
from fliplog.features.matches.queries import IMPORTED, MatchFilter
from fliplog.features.matches.report import MatchReport, report
from fliplog.features.matches.search import MatchPage, SearchTerms, match_filter, match_page
from fliplog.gateway.api import responses
from fliplog.gateway.api.admission import AgentCommand
from fliplog.gateway.api.responses import ApiRouter, Events, event_stream
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.http.bodies import JsonBody
from fliplog.gateway.http.parameters import (
    MAX_VERSION,
    Cursor,
    Limit,
    TournamentPrefix,
    Version,
    Wait,
)
from fliplog.gateway.http.problems import ProblemError, usage_errors_as_malformed
from fliplog.gateway.live.watchers import Watcher
from fliplog.gateway.request import RequestContext, ungated
from fliplog.protocol.commands import AgentIdInput, ClockInput, InputModel, SizeInput
from fliplog.protocol.envelope import read_event
from fliplog.seeds import MAX_SEED

router = ApiRouter("/v1", "Matches")

MAX_NAMED_MATCHES = 100

_Moment = Annotated[str | None, Query(description="A UTC day or a time of creation, included.")]


class NewMatch(InputModel):
    """The players and rules of a match."""

    black: AgentIdInput
    white: AgentIdInput
    size: SizeInput | None = None
    opening: str | None = None
    clock: ClockInput | None = None
    max_illegal_moves: Annotated[int, Field(ge=1, le=MAX_ILLEGAL_MOVES)] | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None
    unrated: bool | None = None


class Created(JsonStruct, frozen=True):
    """A new match."""

    match_id: str | None


async def _filter(
    request: RequestContext,
    agent: Annotated[str | None, Query(description="An agent, or an imported player.")] = None,
    result: Annotated[
        str | None, Query(description="black, white, draw or in-play; with an agent, win or loss.")
    ] = None,
    reason: Annotated[str | None, Query(description="Why the match ended, as in timeout.")] = None,
    since: _Moment = None,
    until: _Moment = None,
    origin: Annotated[str | None, Query(description="played or imported.")] = None,
    search: Annotated[str | None, Query(description="An id's start, or words of names.")] = None,
    tournament: TournamentPrefix = None,
) -> MatchFilter:
    terms = SearchTerms(agent, result, reason, since, until, origin, search, tournament)
    with usage_errors_as_malformed():
        return await match_filter(request.gateway.ledger, terms)


Wanted = Annotated[MatchFilter, Depends(_filter)]


@router.post("/matches", status_code=201)
async def create_match(request: AgentCommand, new: JsonBody[NewMatch]) -> Created | Response:
    """Create a match.

    An operator may seat any two agents. A player may seat itself against a house bot.
    """
    clock = new.clock.to_domain() if new.clock else None
    action = CreateMatch(
        new.black,
        new.white,
        new.size or 8,
        new.opening or "",
        clock,
        new.max_illegal_moves,
        seed=new.seed,
        unrated=bool(new.unrated),
    )
    match_id = (await request.execute(action)).match_id
    headers = {"Location": f"/v1/matches/{match_id}"}
    return responses.json_response(Created(match_id), 201, headers)


@router.get("/matches")
async def list_matches(
    request: RequestContext, wanted: Wanted, limit: Limit = 100, after: Cursor = None
) -> MatchPage:
    """List the matches that fit the filters, newest first.

    The list may trail the log by a moment.
    """
    return await match_page(request.store, wanted, limit, after)


@router.get("/matches/{match_id}")
@ungated
async def get_match(request: RequestContext, match_id: str) -> MatchReport | Response:
    """Get a match's players, board, clocks and result.

    It is read from the log, so it reflects every accepted action.
    """

    async def read() -> Response:
        found = await report(request.store, match_id, *await request.queries.match(match_id))
        return responses.json_response(found)

    # A player's own match is in memory, so its report costs no more than a view.
    return await (read() if await request.is_playing() else request.run_throttled(read))


@router.get("/matches/{match_id}/analysis")
@ungated
async def get_analysis(
    request: RequestContext, match_id: str, wait: Wait = 30
) -> Analysis | Response:
    """Get the engine's analysis of a finished match.

    It has each move's score, the best move and the turning point. 202 with no body means that it
    is not ready after `wait` seconds: ask again.
    """
    with request.gateway.limits.stream(request.caller):
        found = await request.gateway.analyses.get(
            request.caller, match_id, wait, ask=not request.is_head
        )
    return found or Response(status_code=202, headers={"Retry-After": "2"})


@router.get("/matches/{match_id}/events")
async def get_events(
    request: RequestContext,
    match_id: str,
    after: Version = 0,
    last_event_id: Annotated[int | None, Header(ge=0, le=MAX_VERSION)] = None,
) -> Events | Response:
    """Read or follow a match's events.

    They begin past version `after`. With `Accept: text/event-stream` they come as they happen,
    until the match has ended.
    """
    gateway, seen = request.gateway, after if last_event_id is None else last_event_id
    stream, match = await gateway.queries.match(match_id)
    if not request.wants_stream():
        return Events([Raw(body) for body in await gateway.queries.events(match_id, seen)])
    if match.result and seen >= stream.version:
        # The one answer after which a browser's EventSource does not connect again.
        return Response(status_code=204)
    return event_stream(request, _match_events(gateway, match_id, min(seen, stream.version)))


@router.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {form.media_type: {} for form in FORMATS.values()}}},
)
async def export_matches(
    request: RequestContext,
    wanted: Wanted,
    format_name: Annotated[str, Query(alias="format", description=", ".join(FORMATS))] = "events",
    match: Annotated[list[str] | None, Query(max_length=MAX_NAMED_MATCHES)] = None,
    at: Annotated[int | None, Query(ge=0, description="For svg: after this many moves.")] = None,
    limit: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    """Download matches in one of the export formats.

    Those are the ones that `match` names, or else all that fit the filters, newest first.
    """
    if match and wanted != MatchFilter():
        raise ProblemError("malformed", "Either name matches, or choose them with filters.")
    for match_id in match or ():
        await request.queries.match(match_id)
        await request.gate.pause()
    with usage_errors_as_malformed():
        form = format_named(format_name)
        # A HEAD exports no match. Only a picture's arguments cannot be checked without one.
        chosen = [] if request.is_head and form.suffix != "svg" else match or wanted
        pieces = export(
            request.store, form, chosen, at, limit, request.gate.collect, request.reader
        )
        first = await anext(pieces)
    name = await _file_name(request, match or [], form, at, limit)
    headers = responses.attachment(name) | {"X-Content-Type-Options": "nosniff"}
    headers |= responses.NO_STORE  # It may hold the caller's private notes.
    return responses.download(
        request,
        first.encode(),
        pieces,
        form.state_bytes,
        headers=headers,
        media_type=form.media_type,
    )


async def _file_name(
    request: RequestContext, named: list[str], form: Format, at: int | None, limit: int | None
) -> str:
    """Name an export after its one match's players and id, or else after what was asked for."""
    if len(ids := list(dict.fromkeys(named))) == 1:
        _, match = await request.queries.match(ids[0])
        players = (name.removeprefix(IMPORTED)[:24] for name in match.players.values())
        words = [*filter(None, players), ids[0]]
    elif ids:
        words = [str(len(ids)), "matches", hashlib.sha256(" ".join(ids).encode()).hexdigest()[:8]]
    else:
        terms = (field.name for field in fields(SearchTerms))
        words = ["matches" + responses.query_suffix(request, *terms)]
    if limit is not None:
        words.append(f"limit-{limit}")
    if at is not None:
        words.append(f"move-{at}")
    if form is FORMATS["moves-csv"]:
        words.append("moves")
    return f"fliplog-{'-'.join(words)}.{form.suffix}"


async def _match_events(gateway: GatewayContext, match_id: str, seen: int) -> AsyncGenerator[bytes]:
    is_over = False

    async def next_batch(watcher: Watcher) -> bytes:
        nonlocal is_over
        bodies = await gateway.watchers.next_events(watcher)
        is_over = bool(bodies) and read_event(bodies[-1]).type in ("MatchEnded", "MatchAnnulled")
        numbered = enumerate(bodies, watcher.seen - len(bodies) + 1)
        return b"".join(format_sse_event(id=str(n), data_str=body) for n, body in numbered)

    with gateway.watchers.watch(match_id, seen) as watcher:
        while gateway.life.running and not is_over:
            yield await next_batch(watcher)
