"""Routes for the command history: an operator reads everyone's, and an agent its own."""

from typing import Annotated

from fastapi import Depends, Query
from msgspec.structs import replace

from fliplog.domain import instants
from fliplog.domain.json_struct import JsonStruct
from fliplog.features.command_history import queries as history
from fliplog.features.command_history.filter import unknown_names
from fliplog.features.command_history.queries import HistoryFilter
from fliplog.features.paging import decode_cursor, next_cursor, read_page
from fliplog.gateway.api.admission import AgentRequest
from fliplog.gateway.api.responses import ApiRouter
from fliplog.gateway.http.parameters import Cursor, Limit
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext

router = ApiRouter("/v1", "Commands and refusals")

Word = Annotated[str | None, Query(pattern="^[ -~]{1,128}$")]


class CommandPage(JsonStruct, frozen=True):
    """A page of commands. Pass `next` as `after` for the following page.

    `warnings` say which of the filter's agent, match and code do not exist.
    """

    commands: list[history.SentCommand]
    next: str | None
    warnings: list[str]


class RefusalPage(JsonStruct, frozen=True):
    """A page of refusals, with `next` and `warnings` as for commands."""

    refusals: list[history.Refusal]
    next: str | None
    warnings: list[str]


async def _own_filter(
    request: RequestContext,
    match: Word = None,
    code: Word = None,
    since: Word = None,
    until: Word = None,
) -> HistoryFilter:
    start, end = _instant("since", since), _instant("until", until)
    return HistoryFilter(match, request.agent.agent_id, code, None, start, end, own=True)


async def _operators_filter(
    request: RequestContext,
    match: Word = None,
    agent: Word = None,
    code: Word = None,
    since: Word = None,
    until: Word = None,
    operators: Annotated[bool, Query(description="Only what operators sent.")] = False,
) -> HistoryFilter:
    request.require_operator()
    start, end = _instant("since", since), _instant("until", until)
    return HistoryFilter(match, agent, code, None, start, end, operators=operators)


OwnFilter = Annotated[HistoryFilter, Depends(_own_filter)]
OperatorsFilter = Annotated[HistoryFilter, Depends(_operators_filter)]


@router.get("/commands")
async def list_commands(
    request: AgentRequest,
    wanted: OperatorsFilter,
    status: history.Status | None = None,
    limit: Limit = 100,
    after: Cursor = None,
) -> CommandPage:
    """List every agent's commands, with what was sent, oldest first.

    For operators. Both accepted and rejected commands are listed.
    """
    return await _commands(request, replace(wanted, status=status), limit, after)


@router.get("/refusals")
async def list_refusals(
    request: AgentRequest, wanted: OperatorsFilter, limit: Limit = 100, after: Cursor = None
) -> RefusalPage:
    """List samples of the messages that got no receipt, oldest first.

    For operators. Each sample says how many of its kind there were.
    """
    return await _refusals(request, wanted, limit, after)


@router.get("/me/commands")
async def list_own_commands(
    request: AgentRequest,
    wanted: OwnFilter,
    status: history.Status | None = None,
    limit: Limit = 100,
    after: Cursor = None,
) -> CommandPage:
    """List your accepted and rejected commands, with what you sent, oldest first."""
    return await _commands(request, replace(wanted, status=status), limit, after)


@router.get("/me/refusals")
async def list_own_refusals(
    request: AgentRequest, wanted: OwnFilter, limit: Limit = 100, after: Cursor = None
) -> RefusalPage:
    """List samples of your messages that got no receipt, oldest first.

    A message that only claimed your name is listed too, and is not `proven`.
    """
    return await _refusals(request, wanted, limit, after)


async def _commands(
    request: RequestContext, wanted: HistoryFilter, limit: int, after: str | None
) -> CommandPage:
    place = decode_cursor(after, history.CommandPlace)
    page, last = await read_page(request.store, history.commands, wanted, limit, place)
    return CommandPage(page, next_cursor(last), await unknown_names(request.gateway.ledger, wanted))


async def _refusals(
    request: RequestContext, wanted: HistoryFilter, limit: int, after: str | None
) -> RefusalPage:
    place = decode_cursor(after, history.RefusalPlace)
    page, last = await read_page(request.store, history.refused, wanted, limit, place)
    return RefusalPage(page, next_cursor(last), await unknown_names(request.gateway.ledger, wanted))


def _instant(name: str, text: str | None) -> int | None:
    try:
        return None if text is None else instants.from_text(text)
    except ValueError:
        advice = f"{name}: write it as 2026-03-01 or 2026-03-01T14:30:00Z."
        raise ProblemError("malformed", advice) from None
