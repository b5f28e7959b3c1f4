"""The latest commands and refusals on a page: an agent's own, and everyone's for operators."""

from typing import Annotated, Literal, NamedTuple

from fastapi import Depends, Response
from msgspec.structs import replace

from fliplog.errors import UsageError
from fliplog.features.command_history import queries as history
from fliplog.features.command_history.filter import unknown_names
from fliplog.features.command_history.queries import HistoryFilter, Refusal, SentCommand
from fliplog.features.matches.ids import find_match_id
from fliplog.features.paging import PageCursor, decode_cursor, next_cursor, read_page
from fliplog.gateway.http.parameters import Cursor, Text
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.rendering import link, page, sign_in_first
from fliplog.gateway.web.routing import page_router

router = page_router()


class HistoryParameters(NamedTuple):
    """A page's query: the filter as it was typed, and where each of the two lists begins."""

    agent: str
    match: str
    code: str
    show: Literal["rejected", "all"]
    before: str | None
    refused_before: str | None


async def _parameters(
    agent: Text = "",
    match: Text = "",
    code: Text = "",
    show: Literal["rejected", "all"] = "rejected",
    before: Cursor = None,
    refused_before: Cursor = None,
) -> HistoryParameters:
    return HistoryParameters(
        agent.strip(), match.strip(), code.strip(), show, before, refused_before
    )


HistoryQuery = Annotated[HistoryParameters, Depends(_parameters)]


class History(NamedTuple):
    """Both lists, newest first, each with the address of its next page."""

    asked: HistoryParameters
    own: bool
    warnings: list[str]
    commands: list[SentCommand]
    older_commands: str | None
    refusals: list[Refusal]
    older_refusals: str | None
    newest: str | None
    max_searched: int


@router.get("/me/commands")
async def own_commands(request: RequestContext, asked: HistoryQuery) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    found = await read_history(request, asked._replace(agent=""), own=True)
    return page(request, "own_commands", history=found)


async def read_history(
    request: RequestContext, asked: HistoryParameters, own: bool = False
) -> History:
    store, size = request.store, request.page_sizes.command_history
    max_searched = request.gateway.tuning.max_commands_searched
    agent = request.agent.agent_id if own else asked.agent or None
    wanted = HistoryFilter(None, agent, asked.code or None, own=own)
    warnings = await unknown_names(request.gateway.ledger, wanted)
    if asked.match:
        try:
            wanted = replace(wanted, match_id=await find_match_id(store, asked.match))
        except UsageError as error:
            # A command may name a match that does not exist, and be listed under that id.
            wanted = replace(wanted, match_id=asked.match)
            warnings.append(str(error))
    commands, last_command = await store.read(
        history.latest_commands,
        replace(wanted, status="rejected" if asked.show == "rejected" else None),
        size,
        decode_cursor(asked.before, history.CommandPlace),
        max_searched,
    )
    before = decode_cursor(asked.refused_before, history.RefusalPlace)
    refusals, last_refusal = await read_page(store, history.latest_refusals, wanted, size, before)

    def address(**changed: str | None) -> str:
        return link(request.url.path, **asked._asdict() | changed)

    def older(name: str, place: PageCursor | None, section: str) -> str | None:
        return f"{address(**{name: next_cursor(place)})}#{section}" if place else None

    is_paged = asked.before or asked.refused_before
    return History(
        asked,
        own,
        warnings,
        commands,
        older("before", last_command, "commands"),
        refusals,
        older("refused_before", last_refusal, "refusals"),
        address(before=None, refused_before=None) if is_paged else None,
        max_searched,
    )
