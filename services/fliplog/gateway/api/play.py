"""Routes for playing: turns, views and actions, each for the token's own seat."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import closing
from itertools import islice
from typing import Annotated

from fastapi import Body, Query, Response
from fastapi.sse import format_sse_event
from msgspec import Raw
from pydantic import PlainValidator

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import View, view_for
from fliplog.gateway.api import responses
from fliplog.gateway.api.admission import AgentAction, AgentRequest
from fliplog.gateway.api.responses import ApiRouter, json_response
from fliplog.gateway.http.parameters import TurnNumber, Wait
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.live.connection import FRAMES_PER_SLICE, AgentConnection
from fliplog.gateway.live.match_inbox import MatchInbox
from fliplog.gateway.request import RequestContext, ungated
from fliplog.projections.rows import final_turns
from fliplog.protocol.commands import MoveInput, ResignInput, is_id
from fliplog.protocol.messages import Receipt, Turn
from fliplog.queue.contract import Topic
from fliplog.rules import Mark
from fliplog.runtime.lifetime import wait_for_event

router = ApiRouter("/v1", "Playing")

NOTE_HEADER = "Fliplog-Note"

_AnsweredTurn = Annotated[int, Query(alias="turnNumber")]
_OneMatch = Annotated[str, Query()]
"""Neither is a union with None, which FastAPI inspects at every request, in 70 more calls."""
ActionText = Annotated[
    bytes, Body(), PlainValidator(bytes, json_schema_input_type=MoveInput | ResignInput)
]
"""An action as it was sent. The command service validates it, so a bad one gets a receipt too."""


class Turns(JsonStruct, frozen=True):
    """An agent's turns."""

    turns: list[Turn[View]]


@router.get("/turns")
@ungated
async def get_turns(
    request: AgentRequest,
    wait: Wait = 0,
    match: _OneMatch = None,  # type: ignore[assignment]
) -> Turns | Response:
    """Get, or wait for, the turns in which you are to move.

    With `match`, you get only that match's turn, and its final turn once it is over. With
    `Accept: text/event-stream`, you get all your turns as they come, final ones too.
    """
    if request.wants_stream():
        if match is not None:
            raise ProblemError("malformed", "The stream has all your turns; leave out `match`.")
        return responses.event_stream(request, _turn_events(request))
    if match is not None:
        return json_response({"turns": await _turn_in_match(request, match, wait)})
    agent_id, presence = request.agent.agent_id, request.gateway.presence
    presence.see(agent_id, "poll")
    with presence.connected(agent_id, "poll"):
        turns = await responses.long_poll(
            request,
            wait,
            ("turns", agent_id),
            # Not `agent_id`: `request.agent` raises a 401 if the token lapsed during the wait.
            lambda: request.queries.open_turns(request.agent.agent_id),
        )
    return json_response({"turns": turns})


@router.post("/matches/{match_id}/actions")
async def act(
    request: AgentAction,
    match_id: str,
    action: ActionText,
    turn_number: _AnsweredTurn = None,  # type: ignore[assignment]
) -> Receipt | Response:
    """Make a move in a match, or resign it.

    Give the `turnNumber` of the view that you answer. The action may carry a `note`; the header
    `Fliplog-Note` then says what became of it.
    """
    if not is_id(match_id) or abs(turn_number or 0) >= 2**63:
        await request.queries.seats(match_id)
        raise ProblemError("malformed", "turnNumber is out of range.")
    decided = await request.send_action(action, match_id, turn_number)
    headers: dict[str, str] = {}
    if storing := decided.note_status:
        await asyncio.wait([storing], timeout=request.gateway.tuning.note_seconds)
        headers[NOTE_HEADER] = storing.result() if storing.done() else "pending"
    if rejection := decided.rejection():
        rejection.headers = headers
        raise rejection
    return Response(decided.encoded, 200, headers, "application/json")


@router.get("/matches/{match_id}/view")
@ungated
async def get_view(request: AgentRequest, match_id: str, at: TurnNumber = None) -> View | Response:
    """Get your view of a match that you play in.

    With `at`, it is the view at that earlier turn number.
    """
    match, mark = await _seat(request, match_id)
    if at is not None and at > match.turn_number:
        raise ProblemError("unknown_turn", f"The match's turns run from 0 to {match.turn_number}.")
    if at is None or at == match.turn_number:
        return view_for(match, mark)

    async def replayed() -> Response:
        played = await request.queries.frames(match_id, request.gate)
        return json_response(view_for(played[at].match, mark))

    return await request.run_throttled(replayed)


@router.get("/socket", include_in_schema=False)
@ungated
async def get_socket(request: AgentRequest) -> Response:
    """Answer a request for the socket that lacks the WebSocket handshake."""
    error = ProblemError(
        "upgrade_required", "This is a WebSocket; a proxy must pass on Upgrade and Connection."
    )
    error.headers["Upgrade"] = "websocket"
    raise error


async def _turn_in_match(
    request: RequestContext, match_id: str, wait: float
) -> Sequence[Turn[Raw] | Raw]:
    """The agent's open or final turn in one match, if it has one within `wait` seconds.

    The log is read once, since the agent may have moved by any gateway. That read says which turns
    are past, so a later one is answered straight from the queue. Any other wake-up reads again.
    """
    inbox = MatchInbox(match_id, request.token, request.gateway.identity.epoch)
    reached: int | None = None

    async def look() -> Sequence[Turn[Raw] | Raw]:
        nonlocal reached
        agent_id = request.agent.agent_id
        if reached is not None and (published := inbox.turn_since(reached)):
            return [published]
        match, mark = await _seat(request, match_id)
        reached = match.turn_number
        if match.result:
            return [turn for turn in final_turns(match_id, match) if turn.agent_id == agent_id]
        if match.to_move != mark:
            return []
        if published := inbox.turn_since(reached):
            return [published]
        offered = await request.queries.open_turn(match_id)
        return [offered] if offered and offered.agent_id == agent_id else []

    address: tuple[Topic, str] = ("turns", request.agent.agent_id)
    return await responses.long_poll(request, wait, address, look, inbox=inbox)


async def _seat(request: RequestContext, match_id: str) -> tuple[Match, Mark]:
    mark = (await request.queries.seats(match_id)).get(request.agent.agent_id)
    if mark is None:
        raise ProblemError("not_a_player", "You have no seat in this match.")
    return (await request.queries.match(match_id))[1], mark


async def _turn_events(request: RequestContext) -> AsyncGenerator[bytes]:
    """Yield the open turns, then new ones. It ends at a gap, since reconnecting loses none."""
    gateway, agent_id = request.gateway, request.agent.agent_id
    with (
        closing(AgentConnection(agent_id, request.token, gateway.limits)) as connection,
        gateway.subscriptions.listen("turns", agent_id, connection),
        gateway.presence.connected(agent_id, "stream"),
    ):
        connection.send_stored(await gateway.queries.open_turns(agent_id), first=True)
        while gateway.life.running and not connection.closing.done():
            frames = islice(iter(connection.next_frame, None), FRAMES_PER_SLICE)
            yield b"".join(format_sse_event(data_str=frame.value.decode()) for frame in frames)
            if connection.has_unsent.is_set():
                await asyncio.sleep(0)
            elif connection.has_gap.is_set():
                return
            await wait_for_event(connection.has_unsent, gateway.tuning.poll_seconds)
            if await gateway.authenticator.by_token(request.token) is None:
                return
