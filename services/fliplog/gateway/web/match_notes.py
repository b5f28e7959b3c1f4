"""Notes on a match's page: excerpts beside the moves, and a page for one move's whole notes.

A page is never cached, and only the pages of anonymous visitors are shared between requests.
"""

from fastapi import Response

from fliplog.application.move_notes import by_frame
from fliplog.application.notes import ShownNote, read_notes
from fliplog.domain.match.state import Match
from fliplog.gateway.request import RequestContext, TurnNumber
from fliplog.gateway.web.rendering import long_page
from fliplog.gateway.web.session import page_router
from fliplog.rules import Mark
from fliplog.store.queries.notes import Excerpts

router = page_router("/matches/{match_id}")

BESIDE_A_MOVE = 100
"""How many characters of each note are read for the list of events."""
IN_THE_PANEL = 24_000
"""How many characters the notes of the move on show share."""


@router.get("/notes")
async def notes_page(request: RequestContext, match_id: str, at: TurnNumber = None) -> Response:
    _, match = await request.queries.match(match_id)
    turn = match.turn_number if at is None else min(at, match.turn_number)
    notes = await notes_around(request, match_id, match, turn)
    shown = by_frame(notes, match.turn_number).get(turn, [])
    return await long_page(request, "notes", match_id=match_id, turn=turn, notes=shown)


async def notes_around(
    request: RequestContext, match_id: str, match: Match, turn: int, seen_by: Mark | None = None
) -> list[ShownNote]:
    """The notes that the visitor may read: whole for this turn's frame, and else their beginnings.

    A player's view, `seen_by`, has only that player's.
    """
    whole = (turn - 1, turn) if turn == match.turn_number else (turn - 1,)
    excerpts = Excerpts(BESIDE_A_MOVE, whole)
    notes = await read_notes(request.store, match_id, request.reader, match, excerpts)
    return [note for note in notes if not seen_by or note.agent_id == match.players[seen_by]]
