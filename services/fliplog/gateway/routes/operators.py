"""Routes for operators: who sent what, and annulling a match."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, Any

import msgspec
from fastapi import Depends, Query
from msgspec.structs import replace

from fliplog.application.paging import read_page
from fliplog.domain import instants
from fliplog.domain.commands import AnnulMatch
from fliplog.domain.json_struct import JsonStruct
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.request import AgentRequest, JsonBody, Limit, OperatorCommand, RequestContext
from fliplog.gateway.routes.responses import ApiRouter
from fliplog.protocol.commands import InputModel
from fliplog.protocol.messages import Receipt, encode
from fliplog.store.queries import command_history as history
from fliplog.store.queries.command_history import HistoryFilter, PageCursor

router = ApiRouter("/v1", "Operators")

Word = Annotated[str | None, Query(pattern="^[ -~]{1,128}$")]
After = Annotated[str | None, Query(max_length=1000)]


class CommandPage(JsonStruct, frozen=True):
    """A page of commands. Pass `next` as `after` for the following page."""

    commands: list[history.SentCommand]
    next: str | None


class RefusalPage(JsonStruct, frozen=True):
    """A page of refusals. Pass `next` as `after` for the following page."""

    refusals: list[history.Refusal]
    next: str | None


class Annulment(InputModel):
    """Why a result is annulled."""

    reason: str


async def _filter(
    request: RequestContext,
    match: Word = None,
    agent: Word = None,
    code: Word = None,
    since: Word = None,
    until: Word = None,
) -> HistoryFilter:
    request.require_operator()
    start, end = _instant("since", since), _instant("until", until)
    return HistoryFilter(match, agent, code, None, start, end)


OperatorsFilter = Annotated[HistoryFilter, Depends(_filter)]


@router.get("/commands")
async def list_commands(
    request: AgentRequest,
    wanted: OperatorsFilter,
    status: history.Status | None = None,
    limit: Limit = 100,
    after: After = None,
) -> CommandPage:
    """Accepted and rejected commands with what was sent, oldest first."""
    place, wanted = _place(after, history.CommandPlace), replace(wanted, status=status)
    page, last = await read_page(request.store, history.commands, wanted, limit, place)
    return CommandPage(page, _cursor(last))


@router.get("/refusals")
async def list_refusals(
    request: AgentRequest, wanted: OperatorsFilter, limit: Limit = 100, after: After = None
) -> RefusalPage:
    """The kept samples of what got no receipt, with their counts, oldest first."""
    place = _place(after, history.RefusalPlace)
    page, last = await read_page(request.store, history.refused, wanted, limit, place)
    return RefusalPage(page, _cursor(last))


@router.post("/matches/{match_id}/annul")
async def annul_match(
    request: OperatorCommand, match_id: str, body: JsonBody[Annulment]
) -> Receipt:
    """Take a result out of the standings. It stays in the log; a tournament plays it again."""
    await request.queries.match(match_id)
    return await request.execute(AnnulMatch(body.reason), match_id)


def _instant(name: str, text: str | None) -> int | None:
    try:
        return None if text is None else instants.from_text(text)
    except ValueError:
        advice = f"{name}: write it as 2026-03-01 or 2026-03-01T14:30:00Z."
        raise ProblemError("malformed", advice) from None


def _cursor(place: PageCursor | None) -> str | None:
    return urlsafe_b64encode(encode(place)).decode().rstrip("=") if place else None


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
