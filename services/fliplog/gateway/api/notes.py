"""Routes for notes: sending one by itself, and reading a match's."""

import asyncio
from typing import Annotated

import msgspec
from fastapi import Body, Response
from pydantic import PlainValidator

from fliplog.domain.json_struct import JsonStruct
from fliplog.features.notes.reading import MatchNotes, ShownNote
from fliplog.features.notes.writer import MAX_PER_TURN, NoteStatus, from_body
from fliplog.gateway.api.admission import CommandToken
from fliplog.gateway.api.responses import ApiRouter, json_list, model_of
from fliplog.gateway.http.problems import ProblemError, unknown_field
from fliplog.gateway.request import RequestContext
from fliplog.protocol.note_json import MAX_BYTES_WITH_NOTE, parse_leniently
from fliplog.protocol.notes import FAULT_KINDS, FaultReport, NoteBody
from fliplog.runtime.clock import now

router = ApiRouter("/v1", "Notes")

STORE_SECONDS = 5
PARSED_AT_ONCE = 64 * 1024
"""A larger body gives way to play, as a costly read does."""

_SHAPE = (
    'Send {"turnNumber": 0} with some "text", "numbers", or a "fault" whose "kind" is one of '
    f"{', '.join(FAULT_KINDS)}."
)
_PROBLEMS: dict[NoteStatus, tuple[str, str]] = {
    "unusable": ("malformed", _SHAPE),
    "unknown_match": ("unknown_match", "There is no such match; check its id."),
    "not_a_player": ("not_a_player", "You have no seat in this match."),
    "unknown_turn": ("unknown_turn", "The match has had no such turn; check the turnNumber."),
    "match_over": ("match_over", "The match ended over an hour ago, and takes no more notes."),
    "too_many": ("too_many_notes", f"A turn takes at most {MAX_PER_TURN} notes from an agent."),
    "overloaded": ("overloaded", "Too many notes wait to be stored; send it again soon."),
    "unavailable": ("unavailable", "The note may not be stored; send it again with the same key."),
}


class _NoteToken(CommandToken):
    """Admits a large body as it is, since a long text is only cut. No refusal samples it."""

    def content(self, request: RequestContext, body: bytes) -> bytes:
        return body


_NoteRequest = Annotated[RequestContext, _NoteToken(max_body=MAX_BYTES_WITH_NOTE, sampled=False)]
_NoteJson = Annotated[
    bytes, Body(), PlainValidator(bytes, json_schema_input_type=model_of(NoteBody))
]


class NoteReceipt(JsonStruct, frozen=True):
    """What became of a note: `stored`, `cut`, `duplicate` or `over_quota`."""

    status: str


class Notes(JsonStruct, frozen=True):
    """A match's notes, by turn and then in order of arrival."""

    notes: list[ShownNote]


@router.post("/matches/{match_id}/notes")
async def add_note(request: _NoteRequest, match_id: str, body: _NoteJson) -> NoteReceipt:
    """Keep a note or a fault of your own beside a turn, until an hour after the match."""
    gateway, agent_id, note_id = request.gateway, request.agent.agent_id, request.command_id()
    if len(body) <= PARSED_AT_ONCE:
        parsed = _checked(body)
    else:
        async with gateway.reads.admitted(request.caller):
            parsed = await asyncio.to_thread(_checked, body)
    sent = from_body(parsed, agent_id, match_id, note_id, now(), len(body))
    if sent is None:
        raise ProblemError("malformed", _SHAPE)
    storing = gateway.notes.submit(sent)
    await asyncio.wait([storing], timeout=STORE_SECONDS)
    status = storing.result() if storing.done() else "unavailable"
    if status in _PROBLEMS:
        raise ProblemError(*_PROBLEMS[status])
    return NoteReceipt(status)


def _checked(body: bytes) -> object:
    """A note's JSON. Raises a problem that names any key which is unknown or of the wrong type."""
    parsed = parse_leniently(body)
    if not isinstance(parsed, dict):
        raise ProblemError("malformed", _SHAPE)
    _refuse_unknown_keys(parsed, NoteBody)
    if isinstance(fault := parsed.get("fault"), dict):
        _refuse_unknown_keys(fault, FaultReport, "fault.")
    try:
        msgspec.convert(parsed, NoteBody)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise ProblemError("malformed", f"{str(error)[-200:]}. {_SHAPE}") from None
    return parsed


def _refuse_unknown_keys(sent: dict[str, object], kind: type[JsonStruct], path: str = "") -> None:
    for key in sent:
        if key not in kind.__struct_encode_fields__:
            raise ProblemError("malformed", unknown_field(path + key))


@router.get("/matches/{match_id}/notes")
async def get_notes(request: RequestContext, match_id: str) -> Notes | Response:
    """Your own notes, or all as an operator. After the match: public ones and faults' kinds too."""
    if "authorization" in request.headers:
        # A wrong token is a 401 here, or its owner would think that the notes were lost.
        request.require_agent()
    _, match = await request.queries.match(match_id)
    notes = MatchNotes(request.store, match_id, match, request.reader)
    first, after = await notes.page()
    return json_list(request, "notes", first, notes.pages(after) if after else None)
