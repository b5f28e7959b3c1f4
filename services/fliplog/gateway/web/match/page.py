"""A match's page: its board and its events, and what players and operators do."""

import html
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import chain
from typing import Annotated, Literal, NamedTuple

from fastapi import Depends, Form, Query, Response
from msgspec import json
from pydantic import BaseModel, Field

from fliplog.domain import events
from fliplog.domain.commands import AbortMatch, AnnulMatch, Move, Resign
from fliplog.domain.decision import MAX_REASON_LENGTH
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import views
from fliplog.domain.restore import why_aborted
from fliplog.engine.analysis import Analysis
from fliplog.features.matches.ids import find_match_id
from fliplog.features.matches.replay import Frame
from fliplog.features.matches.report import explain_ending
from fliplog.features.matches.search import is_qualifying, is_walkover
from fliplog.features.notes.by_move import by_frame, evaluations
from fliplog.features.notes.reading import MatchNotes, read_fault
from fliplog.features.tournaments.reading import tournament_of
from fliplog.gateway.http.parameters import MAX_VERSION, TurnNumber
from fliplog.gateway.http.problems import ProblemError, as_problem
from fliplog.gateway.request import RequestContext, ungated
from fliplog.gateway.web.match.clocks import read_clocks
from fliplog.gateway.web.match.graph import plot_engine_scores, plot_own_scores
from fliplog.gateway.web.match.notes import EXCERPT_LENGTH, PANEL_LENGTH, notes_of_frame
from fliplog.gateway.web.rendering import (
    NextTry,
    complete_id,
    duration,
    long_page,
    problem_page,
    redirect,
    redirect_short_link,
)
from fliplog.gateway.web.routing import page_router
from fliplog.ledger.execute import RejectedError
from fliplog.projections.rows import match_row
from fliplog.protocol.messages import encode
from fliplog.rules import Mark, Square, other, parse_square
from fliplog.rules.squares import COLOURS

router = page_router("/matches/{match_id}")

ANALYSIS_SECONDS = 45
DOWNLOADS = {"ggf": "GGF", "pgn": "PGN", "sgf": "SGF", "transcript": "Transcript"}
DOWNLOADS |= {"moves-csv": "CSV", "events": "Events"}
_STALE_PAGE_CODES = ("stale_turn", "not_your_turn", "match_over", "command_id_reused")
_CANNOT_SIGN = (
    "Your agent has its own signing key, and this page cannot sign with it. Play from a client "
    "with FLIPLOG_SIGNING_KEY set to the key's file, or ask an operator to reset the key."
)


class ActionForm(BaseModel):
    """The Resign button, or a click on a square with the turn number that the page showed."""

    resign: str | None = None
    square: str = ""
    turn: int | None = Field(None, ge=0, le=MAX_VERSION)

    def action(self) -> Move | Resign:
        if self.resign:
            return Resign()
        if self.turn is not None:
            with suppress(ValueError):
                return Move(*parse_square(self.square))
        raise ProblemError("malformed", "Choose a square on the board.")


class ReasonForm(BaseModel):
    """Why an operator aborts a match, or annuls its result."""

    reason: str


_ReasonBody = Annotated[ReasonForm, Form()]


@router.get("")
async def match_page(
    request: RequestContext,
    match_id: str,
    at: TurnNumber = None,
    seen_by: Annotated[Literal["B", "W"] | None, Query(alias="as")] = None,
    stepped_from: Annotated[int | None, Query(alias="from", ge=0, le=MAX_VERSION)] = None,
) -> Response:
    """The match at a turn.

    A script that steps `from` another turn gets only those squares and events that differ, and of
    the graph only its marker. The `digest` tells it whether the rest of its page is still right.
    """
    try:
        stream, current = await request.queries.match(match_id)
    except ProblemError:
        if whole := await complete_id(request, find_match_id, match_id):
            return redirect_short_link(request, f"/matches/{whole}")
        raise
    played = await request.queries.frames(match_id, request.gate)
    last, final = len(played) - 1, played[-1].match
    turn = last if at is None else min(at, last)
    shown = played[turn].match
    seat = final.own_mark(request.signed_in.agent_id) if request.signed_in else None
    playing = turn == last and seat is not None and seat == final.to_move
    analysis = request.gateway.analyses.cached(match_id)
    writer = final.players[seen_by] if seen_by else None
    notes = MatchNotes(request.store, match_id, final, request.reader, writer)
    summaries = await notes.summaries(EXCERPT_LENGTH, request.gate.collect)
    panel, more_notes = (
        await notes_of_frame(notes, match_id, final, turn) if summaries else ([], None)
    )
    version, lines = played[-1].events[-1].version, _event_lines(played)

    def board_at(number: int) -> list[list[Cell]]:
        mover = seat if number == last and seat == final.to_move else None
        return _cells(played[number].match, seen_by, mover, _better_move(analysis, number))

    cells, visitor = board_at(turn), request.signed_in and request.signed_in.agent_id
    if stepped_from is not None:
        cells = _changed_cells(board_at(min(stepped_from, last)), cells)
        lines = [line for line in lines if line.turn in (stepped_from, turn)]
    return await long_page(
        request,
        "match",
        match_id=match_id,
        created_at=played[0].events[0].at,
        version=version,
        digest=_digest(version, visitor, seen_by, analysis, summaries),
        stepped_from=stepped_from,
        final=final,
        shown=shown,
        turn=turn,
        last=last,
        first_discs=sum(played[0].match.piece_counts.values()),
        seat=seat,
        playing=playing,
        seen_by=seen_by,
        view_html=_view_html(shown, seen_by) if seen_by else None,
        cells=cells,
        better=_better_move(analysis, turn),
        qualifying=await is_qualifying(request.gateway.ledger, final),
        walkover=is_walkover(match_row(match_id, 0, stream, current)),
        skip=_skip_caption(played[turn]),
        lines=lines,
        clocks=await read_clocks(request, match_id, played, turn),
        ending=await explain_ending(
            request.store,
            match_id,
            final,
            played[-1].events,
            request.reader.owns(final.setup, over=True),
        ),
        operating=request.reader.operator,
        max_reason=MAX_REASON_LENGTH,
        tournament=request.reader.operator and await tournament_of(request.gateway.ledger, final),
        analysis=analysis,
        graph=plot_engine_scores(analysis) if analysis else [],
        own_evals=plot_own_scores(analysis, final, evaluations(summaries)) if analysis else {},
        fault=await read_fault(request.store, match_id, final),
        summaries=by_frame(summaries, last),
        notes=panel,
        more_notes=more_notes,
        panel_length=PANEL_LENGTH,
        downloads=DOWNLOADS,
    )


@router.get("/analysis")
@ungated
async def analyse(request: RequestContext, match_id: str) -> Response:
    """Wait for the analysis and go back to the match, for a browser without scripts."""
    with request.gateway.limits.stream(request.caller):
        await request.gateway.analyses.get(
            request.caller, match_id, ANALYSIS_SECONDS, ask=not request.is_head
        )
    return redirect(f"/matches/{match_id}#analysis")


async def _require_match(request: RequestContext, match_id: str) -> None:
    await request.queries.seats(match_id)


@router.post("/actions", dependencies=[Depends(_require_match)])
async def act(
    request: RequestContext,
    match_id: str,
    form: Annotated[ActionForm, Form()],
) -> Response:
    try:
        await request.enqueue(form.action(), match_id, None if form.resign else form.turn)
    except ProblemError as error:
        if error.problem.code == "bad_signature":
            raise ProblemError("bad_signature", _CANNOT_SIGN) from None
        # A second click, or a page that was behind: the match as it is now says it all.
        if error.problem.code not in _STALE_PAGE_CODES:
            raise
    return redirect(f"/matches/{match_id}")


async def _require_operator(request: RequestContext) -> None:
    request.require_operator()


_ENDED_FIRST = (
    "The match ended before it could be aborted. You can annul its result instead, "
    "which cannot be undone. The match's page says what that would do."
)
_FOR_OPERATORS = [Depends(_require_operator), Depends(_require_match)]


@router.post("/abort", dependencies=_FOR_OPERATORS)
async def abort(request: RequestContext, match_id: str, form: _ReasonBody) -> Response:
    try:
        await request.execute(AbortMatch(form.reason), match_id)
    except (ProblemError, RejectedError) as refusal:
        if as_problem(refusal).problem.code != "match_over":
            raise
        instead = NextTry(f"/matches/{match_id}/annul", "Annul the result")
        return problem_page(request, ProblemError("match_over", _ENDED_FIRST).problem, instead)
    return redirect(f"/matches/{match_id}")


@router.post("/annul", dependencies=_FOR_OPERATORS)
async def annul(request: RequestContext, match_id: str, form: _ReasonBody) -> Response:
    await request.execute(AnnulMatch(form.reason), match_id)
    return redirect(f"/matches/{match_id}")


class Cell(NamedTuple):
    """A square of the board. `classes` style it, and `label` says the same in words."""

    square: Square
    classes: str
    label: str
    is_playable: bool


class EventLine(NamedTuple):
    """An event in the list. The first of a turn is its `action`."""

    version: int
    turn: int
    action: bool
    mark: Mark | None
    text: str
    detail: str


def _skip_caption(frame: Frame) -> str:
    """Say who is skipped here, or was just before: a fast opponent has moved again by then."""
    for event in frame.events:
        if isinstance(event.data, events.TurnSkipped):
            return f"{COLOURS[event.data.mark]} is skipped: no legal move."
    in_a_row = frame.match.recent
    if len(in_a_row) < 2:
        return ""
    skipped = COLOURS[other(in_a_row[0].mark)]
    if len(in_a_row) == 2:
        return f"{skipped} was skipped: no legal move."
    return f"{skipped} was skipped {len(in_a_row) - 1} times in a row."


def _better_move(analysis: Analysis | None, turn: int) -> Square | None:
    """The square where the last move would have scored better, if there is one."""
    if analysis and (reviews := analysis.moves[:turn]) and reviews[-1].lost > 0:
        return parse_square(reviews[-1].best_move)
    return None


def _digest(*shown: object) -> str:
    return blake2b(repr(shown).encode(), digest_size=8).hexdigest()


def _view_html(match: Match, seen_by: Mark) -> str:
    """A player's view, as an element's text. Its many quotes need no escaping there."""
    view = json.format(encode(views(match)[seen_by]), indent=0).decode()
    return html.escape(view, quote=False)


def _changed_cells(before: list[list[Cell]], after: list[list[Cell]]) -> list[list[Cell]]:
    """The cells that differ, as one row."""
    pairs = zip(chain(*before), chain(*after), strict=True)
    return [[new for old, new in pairs if new != old]]


def _cells(
    match: Match, seen_by: Mark | None, mover: Mark | None, better: Square | None
) -> list[list[Cell]]:
    """The board's rows. `mover` is the visitor's mark, if the visitor may move here."""
    last, board = match.recent[-1] if match.recent else None, match.board
    placed, flipped = ((last.row, last.col), set(last.flipped)) if last else (None, set())
    viewer = mover or seen_by
    legal = set(board.legal_moves(viewer)) if viewer and viewer == match.to_move else set()

    def cell(square: Square, mark: Mark | None) -> Cell:
        traits = {
            mark or "": mark,
            "last": square == placed,
            "flipped": square in flipped,
            "legal": square in legal,
            "better": square == better,
        }
        label = COLOURS[mark] if mark else "legal move" if square in legal else "empty"
        if square == better:
            label += ", the better move"
        classes = " ".join(name for name, holds in traits.items() if holds)
        return Cell(square, classes, f"{square}, {label}", bool(mover) and square in legal)

    return [
        [cell(Square(r, c), m) for c, m in enumerate(row)] for r, row in enumerate(board.rows())
    ]


def _event_lines(played: Sequence[Frame]) -> list[EventLine]:
    return [
        EventLine(
            event.version,
            turn,
            not place,
            getattr(event.data, "mark", None),
            *_describe(event.data),
        )
        for turn, frame in enumerate(played)
        for place, event in enumerate(frame.events)
    ]


def _describe(event: events.Event) -> tuple[str, str]:
    match event:
        case events.MatchCreated():
            return "Match created", ""
        case events.DiscPlaced(_, row, col, flipped, charged_ms, opening):
            took = "opening" if opening else duration(charged_ms) if charged_ms else ""
            return str(Square(row, col)), " · ".join(filter(None, (f"flips {len(flipped)}", took)))
        case events.TurnSkipped(mark):
            return f"{COLOURS[mark]} is skipped", "no legal move"
        case events.PlayerResigned(mark):
            return f"{COLOURS[mark]} resigns", ""
        case events.MoveRejected(_, code):
            return "Illegal move", code
        case events.MatchEnded(lost_result=events.LostResult() as lost):
            return "Match aborted", why_aborted(lost)
        case events.MatchEnded(abort_reason=str(reason)):
            return "Match aborted", reason
        case events.MatchEnded():
            return "Match ended", event.reason
        case events.MatchAnnulled(reason):
            return "Annulled", reason
    return type(event).__name__, ""
