"""Finding a game."""

from fastapi import APIRouter, Response
from msgspec.structs import asdict

from fliplog.application.seeks import open_seeks
from fliplog.domain.clock import Clock
from fliplog.domain.commands import AgentId, CancelSeek, Seek, Size, derived_id
from fliplog.domain.events import SeekPosted
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.seek import SeekState, seek_stream
from fliplog.gateway.call import AgentCall, AnyCall, Call, answer
from fliplog.gateway.openapi import described
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.routes_play import Wait
from fliplog.gateway.streaming import wait_until
from fliplog.protocol.messages import encode
from fliplog.rules import Mark

router = APIRouter(prefix="/v1/seeks", tags=["Seeks"])


class NewSeek(JsonStruct, frozen=True):
    opponent: AgentId | None = None
    size: Size | None = None
    clock: Clock | None = None
    mark: Mark | None = None


class SeekReport(SeekPosted, frozen=True):
    """`status` is `open`, `matched`, `cancelled` or `expired`."""

    seek_id: str
    status: str
    match_id: str | None


class Seeks(JsonStruct, frozen=True):
    seeks: list[SeekReport]


@router.post("", **described(SeekReport, 201, NewSeek, token=True))
async def post_seek(call: AgentCall) -> Response:
    """Ask for one match: with an `opponent`, or anyone who wants the same size and clock."""
    new = await call.read(NewSeek, empty="{}")
    receipt = await call.relay(
        encode(Seek(new.opponent, new.size or 8, new.clock, new.mark)).decode()
    )
    seek_id = derived_id(receipt.agent_id, receipt.command_id)
    return answer(await _find(call, seek_id), 201, f"/v1/seeks/{seek_id}")


@router.get("", **described(Seeks))
async def list_seeks(call: AnyCall) -> Response:
    """The open seeks, oldest first."""
    found = await open_seeks(call.desk.store, call.desk.ledger.streams, unprojected=True)
    return answer(Seeks([_report(*each) for each in found.items()]))


@router.get("/{seek_id}", **described(SeekReport))
async def get_seek(call: AnyCall, seek_id: str, wait: Wait = 0) -> Response:
    """One seek. With `wait`, the answer comes when it is no longer open."""
    news = seek_stream(seek_id)
    found = await wait_until(
        call, wait, ("events", news), lambda: _find(call, seek_id), lambda s: s.status != "open"
    )
    return answer(found)


@router.delete("/{seek_id}", **described(status=204, token=True))
async def cancel_seek(call: AgentCall, seek_id: str) -> Response:
    """Withdraw your seek. 409 says that it has made a match already."""
    seek = await _find(call, seek_id)
    if seek.status in ("open", "matched") or seek.agent_id != call.agent.agent_id:
        await call.order(CancelSeek(seek_id))
    return Response(status_code=204)


async def _find(call: Call, seek_id: str) -> SeekReport:
    seeking = (await call.desk.reading.stream(seek_stream(seek_id))).state
    if not isinstance(seeking, SeekState):
        raise ProblemError("unknown_seek", "There is no such seek; check its id.")
    return _report(seek_id, seeking)


def _report(seek_id: str, seeking: SeekState) -> SeekReport:
    return SeekReport(
        **asdict(seeking.terms), seek_id=seek_id, status=seeking.status, match_id=seeking.match_id
    )
