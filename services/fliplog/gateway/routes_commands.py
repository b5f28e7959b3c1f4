"""For operators: who sent what, and ending or annulling a match."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends, Query, Response
from msgspec.structs import replace

from fliplog.domain import instants
from fliplog.domain.commands import AbortMatch, AnnulMatch
from fliplog.domain.json_struct import JsonStruct
from fliplog.gateway.call import AgentCall, answer
from fliplog.gateway.openapi import described
from fliplog.gateway.problems import ProblemError
from fliplog.protocol.messages import Receipt, encode
from fliplog.store.queries import command_history
from fliplog.store.queries.command_history import (
    HistoryFilter,
    PageCursor,
    Refusal,
    SentCommand,
    Status,
)

router = APIRouter(prefix="/v1", tags=["Operators"])

Word = Annotated[str | None, Query(pattern="^[ -~]{1,128}$")]
Limit = Annotated[int, Query(ge=1, le=1000)]
After = Annotated[str | None, Query(max_length=1000)]


class CommandPage(JsonStruct, frozen=True):
    """Pass `next` as `after` for the following page."""

    commands: list[SentCommand]
    next: str | None


class RefusalPage(JsonStruct, frozen=True):
    """Pass `next` as `after` for the following page."""

    refusals: list[Refusal]
    next: str | None


class Annulment(JsonStruct, frozen=True):
    reason: str


async def _filter(
    call: AgentCall,
    match: Word = None,
    agent: Word = None,
    code: Word = None,
    since: Word = None,
    until: Word = None,
) -> HistoryFilter:
    call.require_operator()
    return HistoryFilter(
        match, agent, code, None, _instant("since", since), _instant("until", until)
    )


OperatorsFilter = Annotated[HistoryFilter, Depends(_filter)]


@router.get("/commands", **described(CommandPage, token=True))
async def list_commands(
    call: AgentCall,
    wanted: OperatorsFilter,
    status: Status | None = None,
    limit: Limit = 100,
    after: After = None,
) -> Response:
    """Accepted and rejected commands with what was sent, oldest first."""
    place, wanted = _place(after, command_history.CommandPlace), replace(wanted, status=status)
    page = await call.desk.store.read(command_history.commands, wanted, limit + 1, place)
    return answer(CommandPage(page[:limit], _following(page, limit)))


@router.get("/refusals", **described(RefusalPage, token=True))
async def list_refusals(
    call: AgentCall, wanted: OperatorsFilter, limit: Limit = 100, after: After = None
) -> Response:
    """The kept samples of what got no receipt, with their counts, oldest first."""
    place = _place(after, command_history.RefusalPlace)
    page = await call.desk.store.read(command_history.refused, wanted, limit + 1, place)
    return answer(RefusalPage(page[:limit], _following(page, limit)))


@router.post("/matches/{match_id}/abort", **described(Receipt, token=True))
async def abort_match(call: AgentCall, match_id: str) -> Response:
    """End a match in play, with no winner."""
    call.require_operator()
    await call.desk.reading.match(match_id)
    return answer(await call.order(AbortMatch(), match_id))


@router.post("/matches/{match_id}/annul", **described(Receipt, takes=Annulment, token=True))
async def annul_match(call: AgentCall, match_id: str) -> Response:
    """Take a result out of the standings. It stays in the log; a tournament plays it again."""
    call.require_operator()
    reason = (await call.read(Annulment)).reason
    await call.desk.reading.match(match_id)
    return answer(await call.order(AnnulMatch(reason), match_id))


def _instant(name: str, text: str | None) -> int | None:
    try:
        return None if text is None else instants.from_text(text)
    except ValueError:
        advice = f"{name}: write it as 2026-03-01 or 2026-03-01T14:30:00Z."
        raise ProblemError("malformed", advice) from None


def _following(page: Sequence[SentCommand | Refusal], limit: int) -> str | None:
    if len(page) <= limit:
        return None
    return urlsafe_b64encode(encode(page[limit - 1].place)).decode().rstrip("=")


def _place(after: str | None, kind: Any) -> PageCursor | None:
    if after is None:
        return None
    try:
        place: PageCursor = msgspec.json.decode(urlsafe_b64decode(after + "=="), type=kind)
        if all(0 <= part < 2**62 if type(part) is int else part.isprintable() for part in place):
            return place
    except ValueError:
        pass
    raise ProblemError("malformed", "after: pass the `next` of the page before.")
