"""Routes for an open tournament's entries. Only an entry's agent and operators may read it."""

from codecs import BOM_UTF8
from typing import Annotated

from fastapi import Query, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from fliplog.display.entry_report import ReportedEntry
from fliplog.domain.json_struct import JsonStruct
from fliplog.features.entry_reports.details import entries_page
from fliplog.features.paging import decode_cursor, next_cursor
from fliplog.features.tournaments.season.entering import MAX_UPLOAD_BYTES, checked_upload
from fliplog.gateway.api.admission import AgentRequest, CommandToken
from fliplog.gateway.api.responses import NO_STORE, ApiRouter, json_response
from fliplog.gateway.entries import enter_caller, read_reported
from fliplog.gateway.http.bodies import MAX_BODY_BYTES, checked_json, parse_json
from fliplog.gateway.http.parameters import Cursor
from fliplog.gateway.http.problems import ProblemError, usage_errors_as_malformed
from fliplog.gateway.request import RequestContext
from fliplog.protocol.commands import InputModel

router = ApiRouter("/v1", "Entries")

_BODY = {
    "content": {
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
        "application/json": {
            "schema": {"type": "object", "properties": {"label": {"type": ["string", "null"]}}}
        },
    }
}


class _EntryToken(CommandToken):
    """The requirement of an entry, whose body is a file if the query names one."""

    async def admit(self, request: RequestContext) -> bool:
        await super().admit(request)
        max_bytes = MAX_UPLOAD_BYTES if "file" in request.query_params else MAX_BODY_BYTES
        request.content = await request.incoming.read(max_bytes, sampled=False)
        return True


class RemoteEntry(InputModel):
    """An agent's own next version. The `label` is public."""

    label: str | None = None


class Entries(JsonStruct, frozen=True):
    """A page of entries. `next` is the `after` of the next page, if there is one."""

    entries: list[ReportedEntry]
    next: str | None


@router.post(
    "/tournaments/{tournament_id}/entries", status_code=202, openapi_extra={"requestBody": _BODY}
)
async def post_entry(
    request: Annotated[RequestContext, _EntryToken()],
    tournament_id: str,
    file: Annotated[str | None, Query(description="The name of the file in the body.")] = None,
    label: Annotated[str | None, Query(description="A public label for an upload.")] = None,
) -> ReportedEntry | Response:
    """Enter an open tournament, or replace your entry.

    With `file`, the body is the bytes of one source file or a zip. Without, your agent itself is
    entered, and plays whenever it is connected.
    """
    upload = None
    if file is None:
        if label is not None:
            raise ProblemError("malformed", "Without `file`, give the label in the JSON body.")
        label = _remote_entry(request.content).label
    else:
        if request.content.startswith(b"--") and b"form-data" in request.content[:300]:
            raise ProblemError("malformed", "Send the file itself, as with curl --data-binary.")
        with usage_errors_as_malformed():
            upload = checked_upload(file, request.content)
    return json_response(await enter_caller(request, tournament_id, label, upload), 202, NO_STORE)


@router.get("/tournaments/{tournament_id}/entries")
async def list_entries(
    request: AgentRequest,
    tournament_id: str,
    version: Annotated[int | None, Query(ge=1, description="Only entries of this version.")] = None,
    limit: Annotated[int, Query(ge=1, le=50)] = 50,
    after: Cursor = None,
) -> Entries | Response:
    """List your entries with their reports, oldest first.

    An operator gets everyone's.
    """
    state, agent = await request.reports.tournament(tournament_id), request.agent
    [last] = decode_cursor(after, tuple[int]) or [0]
    whose = None if agent.role == "operator" else agent.agent_id
    page, following = entries_page(state, whose, last, limit, version)
    shown = await read_reported(request, tournament_id, state, page)
    return json_response(Entries(shown, next_cursor(following and [following])), 200, NO_STORE)


def _remote_entry(body: bytes) -> RemoteEntry:
    if body and not body.lstrip(BOM_UTF8 + b" \t\r\n").startswith(b"{"):
        raise ProblemError("malformed", "To upload a file, name it, as in ?file=bot.c.")
    try:
        return RemoteEntry.model_validate(
            parse_json(checked_json(body or b"{}", MAX_BODY_BYTES).decode())
        )
    except ValidationError as error:
        faults = [{**each, "loc": ("body", *each["loc"])} for each in error.errors()]
        raise RequestValidationError(faults) from None
