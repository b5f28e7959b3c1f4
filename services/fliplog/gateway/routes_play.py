"""Playing: turns, views and actions, each for the token's own seat."""

from collections.abc import AsyncGenerator, Iterable
from typing import Annotated

from fastapi import APIRouter, Query, Response
from msgspec import Raw

from fliplog.application.replay import frames
from fliplog.domain.commands import Move, Resign
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import View, views
from fliplog.gateway.call import AgentCall, Call, answer
from fliplog.gateway.openapi import described
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.streaming import KEEP_ALIVE, LONGEST_WAIT, EventStream, wait_until
from fliplog.gateway.subscriptions import INBOX
from fliplog.projections.rows import final_turns
from fliplog.protocol import signatures
from fliplog.protocol.commands import is_id
from fliplog.protocol.messages import Receipt, Turn, encode
from fliplog.rules import Mark

router = APIRouter(prefix="/v1", tags=["Playing"])

Wait = Annotated[float, Query(ge=0, le=LONGEST_WAIT, description="Seconds to wait, at most.")]


class Turns(JsonStruct, frozen=True):
    turns: list[Turn[View]]


@router.post("/matches/{match_id}/actions", **described(Receipt, takes=Move | Resign, token=True))
async def act(
    call: AgentCall,
    match_id: str,
    turn_number: Annotated[int | None, Query(alias="turnNumber")] = None,
) -> Response:
    """Move or resign. Give the `turnNumber` of the view that you answer."""
    action = await call.text()
    if not is_id(match_id) or abs(turn_number or 0) >= 2**63:
        await call.desk.reading.match(match_id)
        raise ProblemError("malformed", "turnNumber is out of range.")
    return answer(await call.relay(action, match_id, turn_number))


@router.get("/matches/{match_id}/view", **described(View, token=True))
async def get_view(
    call: AgentCall, match_id: str, at: Annotated[int | None, Query(ge=0)] = None
) -> Response:
    """Your view now, or `at` an earlier turn number."""
    match, mark = await _seat(call, match_id)
    if at is not None and at > match.turn_number:
        raise ProblemError("unknown_turn", f"The match's turns run from 0 to {match.turn_number}.")
    if at is not None and at < match.turn_number:
        match = frames(await call.desk.reading.events(match_id, 0))[at].match
    return answer(views(match)[mark])


@router.get("/turns", **described(Turns, token=True))
async def get_turns(call: AgentCall, wait: Wait = 0, match: str | None = None) -> Response:
    """Your open turns. With `match`: that match alone, and its final turn once it is over.

    With `Accept: text/event-stream`: all your turns as they come, final ones too.
    """
    if call.wants_stream():
        if match is not None:
            raise ProblemError("malformed", "The stream has all your turns; leave out `match`.")
        return EventStream(call, _frames(call))

    async def look() -> list[Turn[Raw]]:
        agent_id = call.agent.agent_id
        if match is not None and (state := (await _seat(call, match))[0]).result:
            return [turn for turn in final_turns(match, state) if turn.agent_id == agent_id]
        offered = await call.desk.reading.open_turns(agent_id)
        return [turn for turn in offered if match in (None, turn.match_id)]

    return answer({"turns": await wait_until(call, wait, ("turns", call.agent.agent_id), look)})


async def _seat(call: Call, match_id: str) -> tuple[Match, Mark]:
    _, match = await call.desk.reading.match(match_id)
    mark = match.mark_of(call.agent.agent_id)
    if mark is None:
        raise ProblemError("not_a_player", "You have no seat in this match.")
    return match, mark


async def _frames(call: Call) -> AsyncGenerator[bytes, None]:
    """Ends when a turn may have been missed, since connecting again brings every open one."""
    desk, agent_id = call.desk, call.agent.agent_id
    with desk.news.inbox("turns", agent_id, INBOX) as inbox:
        yield _data(map(encode, await desk.reading.open_turns(agent_id)))
        while desk.life.running and not inbox.gapped:
            heard = await inbox.take(2)
            await call.authenticate()
            if call.known is None:
                return
            yield _data(
                turn.value
                for turn in heard
                if turn.value
                and signatures.verify(
                    call.token, "turn", turn.value, turn.headers.get("signature", "")
                )
            )


def _data(values: Iterable[bytes]) -> bytes:
    return b"".join(b"data: %s\n\n" % value for value in values) or KEEP_ALIVE
