"""Routes for seeks, which are agents' offers to play."""

from collections.abc import AsyncGenerator
from functools import partial
from typing import Literal

from fastapi import Response
from msgspec.structs import asdict

from fliplog.domain.commands import CancelSeek, Seek, derived_id
from fliplog.domain.events import SeekPosted
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.seek import SeekState, seek_stream
from fliplog.features.matches.seeks import find_seek, open_seeks
from fliplog.features.presence.queries import as_seeker
from fliplog.gateway.api.admission import AgentCommand
from fliplog.gateway.api.responses import ApiRouter, json_list, json_response, long_poll, model_of
from fliplog.gateway.http.bodies import JsonBody
from fliplog.gateway.http.parameters import Wait
from fliplog.gateway.http.problems import Problem, ProblemError, ProblemResponse
from fliplog.gateway.request import RequestContext, ungated
from fliplog.protocol.commands import AgentIdInput, ClockInput, InputModel, SizeInput
from fliplog.rules import Mark

router = ApiRouter("/v1/seeks", "Seeks")


class NewSeek(InputModel):
    """The terms of a seek, all optional. It may be written as the action on the queue is."""

    type: Literal["seek"] = "seek"
    opponent: AgentIdInput | None = None
    size: SizeInput | None = None
    clock: ClockInput | None = None
    mark: Mark | None = None


ANY_TERMS = NewSeek()
SEEKS_PER_PIECE = 500
_LISTED_SEEK_BYTES = 200


class SeekReport(SeekPosted, frozen=True):
    """A seek. Its `status` is `open`, `matched`, `cancelled` or `expired`."""

    seek_id: str
    status: str
    match_id: str | None


class Seeks(JsonStruct, frozen=True):
    """The open seeks."""

    seeks: list[SeekReport]


@router.post("", status_code=201)
async def post_seek(
    request: AgentCommand, new: JsonBody[NewSeek] = ANY_TERMS
) -> SeekReport | Response:
    """Ask for a match by posting a seek.

    It is paired with the `opponent` that it names, or else with anyone who wants the same size and
    clock.
    """
    clock = new.clock.to_domain() if new.clock else None
    seek = Seek(new.opponent, new.size or 8, clock, new.mark)
    receipt = await request.enqueue(seek)
    seek_id = derived_id(receipt.agent_id, receipt.command_id)
    return json_response(await _find(request, seek_id), 201, {"Location": f"/v1/seeks/{seek_id}"})


@router.get("")
async def list_seeks(request: RequestContext) -> Seeks | Response:
    """List the open seeks, oldest first."""
    found = list((await open_seeks(request.store, request.gateway.ledger.streams)).items())

    def page(first: int) -> list[SeekReport]:
        return [_report(*each) for each in found[first : first + SEEKS_PER_PIECE]]

    async def later_pages() -> AsyncGenerator[list[SeekReport]]:
        for first in range(SEEKS_PER_PIECE, len(found), SEEKS_PER_PIECE):
            yield page(first)

    rest = later_pages() if len(found) > SEEKS_PER_PIECE else None
    return json_list(request, "seeks", page(0), rest, _LISTED_SEEK_BYTES * len(found))


@router.get("/{seek_id}")
@ungated
async def get_seek(request: RequestContext, seek_id: str, wait: Wait = 0) -> SeekReport:
    """Get a seek's status, and its match if it has one.

    With `wait`, the answer comes when the seek is no longer open.
    """
    address, look = seek_stream(seek_id), partial(_find, request, seek_id)
    seeker, presence = as_seeker((await look()).agent_id), request.gateway.presence
    presence.see(seeker, "poll")
    with presence.connected(seeker, "poll"):
        return await long_poll(
            request, wait, ("events", address), look, lambda s: s.status != "open"
        )


# FastAPI gives a model the media type of its route's response class. This route has no body of
# its own, so it is the one to name the model that every route's problems refer to.
@router.delete(
    "/{seek_id}",
    status_code=204,
    response_class=ProblemResponse,
    responses={"4XX": {"model": model_of(Problem)}},
)
async def cancel_seek(request: AgentCommand, seek_id: str) -> Response:
    """Withdraw one of your seeks.

    409 means that it has made a match already.
    """
    seek = await _find(request, seek_id)
    if seek.status in ("open", "matched") or seek.agent_id != request.agent.agent_id:
        await request.execute(CancelSeek(seek_id))
    return Response(status_code=204)


async def _find(request: RequestContext, seek_id: str) -> SeekReport:
    seeking = await find_seek(request.queries.stream, seek_id)
    if seeking is None:
        raise ProblemError("unknown_seek", "There is no such seek; check its id.")
    return _report(seek_id, seeking)


def _report(seek_id: str, seeking: SeekState) -> SeekReport:
    return SeekReport(
        **asdict(seeking.terms), seek_id=seek_id, status=seeking.status, match_id=seeking.match_id
    )
