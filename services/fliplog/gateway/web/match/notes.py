"""Notes on a match's page: excerpts beside the moves, and a page for one move's whole notes.

A page is never cached, and only the pages of anonymous visitors are shared between requests.
"""

from fastapi import Response

from fliplog.domain.match.state import Match
from fliplog.features.notes.by_move import turns_of_frame
from fliplog.features.notes.queries import NotePlace
from fliplog.features.notes.reading import MatchNotes, ShownNote
from fliplog.features.paging import decode_cursor, encode_cursor
from fliplog.gateway.http.parameters import Cursor, TurnNumber
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.rendering import link, long_page
from fliplog.gateway.web.routing import page_router

router = page_router("/matches/{match_id}")

EXCERPT_LENGTH = 100
"""How many characters of a turn's last note are shown in the list of events."""
PANEL_LENGTH = 24_000
"""How many characters the notes of the move on show share."""


@router.get("/notes")
async def notes_page(
    request: RequestContext, match_id: str, at: TurnNumber = None, after: Cursor = None
) -> Response:
    _, match = await request.queries.match(match_id)
    turn = match.turn_number if at is None else min(at, match.turn_number)
    notes = MatchNotes(request.store, match_id, match, request.reader)
    shown, more = await notes_of_frame(notes, match_id, match, turn, after)
    return await long_page(
        request, "notes", match_id=match_id, turn=turn, notes=shown, more_notes=more
    )


async def notes_of_frame(
    notes: MatchNotes, match_id: str, match: Match, turn: int, after: str | None = None
) -> tuple[list[ShownNote], str | None]:
    """A page of the notes that belong to a turn's frame, and the address of the next page."""
    turns = turns_of_frame(turn, match.turn_number)
    shown, place = await notes.page(decode_cursor(after, NotePlace), turns)
    address = f"/matches/{match_id}/notes"
    return shown, link(address, at=turn, after=encode_cursor(place)) if place else None
