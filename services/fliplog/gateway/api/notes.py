"""Routes for notes: sending one by itself, and reading a match's."""

import asyncio
from functools import partial
from typing import Annotated

from fastapi import Body, Response
from pydantic import PlainValidator

from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.features.notes.body import EXPECTED_SHAPE, UnknownKeyError, parse_note_body
from fliplog.features.notes.reading import MatchNotes, ShownNote
from fliplog.features.notes.writer import MAX_PER_TURN, NoteStatus
from fliplog.gateway.api.admission import CommandToken
from fliplog.gateway.api.responses import ApiRouter, json_list, model_of
from fliplog.gateway.http.problems import ProblemError, unknown_field
from fliplog.gateway.request import RequestContext
from fliplog.protocol.note_json import MAX_BYTES_WITH_NOTE
from fliplog.protocol.notes import NoteBody

router = ApiRouter("/v1", "Notes")

STORE_SECONDS = 5
MAX_UNTHROTTLED_BYTES = 64 * 1024
"""A larger body is parsed in a thread, and throttled like a costly read."""

_PROBLEMS: dict[NoteStatus, tuple[str, str]] = {
    "unusable": ("malformed", EXPECTED_SHAPE),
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
    """Add a note or a fault report to a turn of a match that you play in.

    A match takes notes until an hour after its end.
    """
    gateway, agent_id, note_id = request.gateway, request.agent.agent_id, request.command_id()
    parse = partial(parse_note_body, body, agent_id, match_id, note_id)
    try:
        if len(body) <= MAX_UNTHROTTLED_BYTES:
            sent = parse()
        else:
            async with gateway.reads.admitted(request.caller):
                sent = await asyncio.to_thread(parse)
    except UnknownKeyError as error:
        raise ProblemError("malformed", unknown_field(error.path)) from None
    except UsageError as error:
        raise ProblemError("malformed", str(error)) from None
    storing = gateway.notes.submit(sent)
    await asyncio.wait([storing], timeout=STORE_SECONDS)
    status = storing.result() if storing.done() else "unavailable"
    if status in _PROBLEMS:
        raise ProblemError(*_PROBLEMS[status])
    return NoteReceipt(status)


@router.get("/matches/{match_id}/notes")
async def get_notes(request: RequestContext, match_id: str) -> Notes | Response:
    """List the notes of a match that you may read.

    A player reads its own, and an operator reads all. Once the match is over, anyone reads the
    public notes and the kind of each fault.
    """
    if "authorization" in request.headers:
        # A wrong token is a 401 here, or its owner would think that the notes were lost.
        request.require_agent()
    _, match = await request.queries.match(match_id)
    notes = MatchNotes(request.store, match_id, match, request.reader)
    first, after = await notes.page()
    return json_list(request, "notes", first, notes.pages(after) if after else None)
