"""A match's page, live or at any turn, and the moves of a visitor who plays in it."""

from typing import Annotated, Any, Literal

from fastapi import Body, Depends, Query, Response
from msgspec import json
from pydantic import BaseModel, BeforeValidator, PlainValidator

from fliplog.application.ids import find_match_id
from fliplog.application.replay import frames
from fliplog.domain import instants
from fliplog.domain.commands import Move, Resign
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import views
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.request import RequestContext, TurnNumber
from fliplog.gateway.web import scene
from fliplog.gateway.web.rendering import complete_id, link, page, redirect
from fliplog.gateway.web.session import form_of, page_router
from fliplog.protocol.messages import encode
from fliplog.rules import Mark, Square, parse_square
from fliplog.rules.squares import MARKS
from fliplog.runtime.wallclock import now

router = page_router("/matches/{match_id}")

ANALYSIS_SECONDS = 45
DOWNLOADS = {"ggf": "GGF", "pgn": "PGN", "sgf": "SGF", "transcript": "Transcript"}
DOWNLOADS |= {"moves-csv": "CSV", "events": "Events"}
_OVERTAKEN = ("stale_turn", "not_your_turn", "match_over")


class ResignForm(BaseModel):
    """The Resign button."""

    resign: str


class MoveForm(BaseModel):
    """A click on the board, with the turn number that the page showed."""

    square: Annotated[Square, PlainValidator(parse_square)]
    turn: Annotated[int, BeforeValidator(lambda text: int(text[:9]))]


_read_action = form_of(ResignForm, MoveForm, advice="Choose a square on the board.")


@router.get("")
async def match_page(
    request: RequestContext,
    match_id: str,
    at: TurnNumber = None,
    seen_by: Annotated[Literal["B", "W"] | None, Query(alias="as")] = None,
) -> Response:
    try:
        await request.queries.match(match_id)
    except ProblemError:
        if whole := await complete_id(request, find_match_id, match_id):
            return redirect(link(f"/matches/{whole}", at=at))
        raise
    played = frames(await request.queries.events(match_id, 0))
    last, final = len(played) - 1, played[-1].match
    turn = last if at is None else min(at, last)
    shown = played[turn].match
    seat = final.mark_of(request.signed_in.agent_id) if request.signed_in else None
    playing = turn == last and seat is not None and seat == final.to_move
    analysis = request.gateway.analyses.cached.get(match_id)
    return page(
        request,
        "match",
        match_id=match_id,
        created_at=played[0].events[0].at,
        version=played[-1].events[-1].version,
        final=final,
        shown=shown,
        turn=turn,
        last=last,
        first_discs=sum(played[0].match.piece_counts.values()),
        seat=seat,
        playing=playing,
        seen_by=seen_by,
        view=json.format(encode(views(shown)[seen_by]), indent=0).decode() if seen_by else None,
        cells=scene.cells(shown, seat if playing else seen_by),
        lines=scene.lines(played),
        clocks=await _clocks(request, match_id, shown, is_live=turn == last),
        analysis=analysis,
        graph=scene.evaluation_graph(analysis) if analysis else [],
        downloads=DOWNLOADS,
    )


@router.get("/analysis")
async def analyse(request: RequestContext, match_id: str) -> Response:
    """Wait for the analysis and go back to the match, for a browser without scripts."""
    with request.gateway.limits.stream(request.caller):
        await request.gateway.analyses.get(match_id, ANALYSIS_SECONDS)
    return redirect(f"/matches/{match_id}#analysis")


async def _require_match(request: RequestContext, match_id: str) -> None:
    await request.queries.match(match_id)


@router.post("/actions", dependencies=[Depends(_require_match)])
async def act(
    request: RequestContext,
    match_id: str,
    form: Annotated[ResignForm | MoveForm, Body(), _read_action],
) -> Response:
    action = Move(*form.square) if isinstance(form, MoveForm) else Resign()
    turn = form.turn if isinstance(form, MoveForm) else None
    try:
        await request.enqueue(encode(action).decode(), match_id, turn)
    except ProblemError as error:
        # A second click, or a page that was behind: the match as it is now says it all.
        if error.problem.code not in _OVERTAKEN:
            raise
    return redirect(f"/matches/{match_id}")


async def _clocks(
    request: RequestContext, match_id: str, match: Match, is_live: bool
) -> dict[Mark, Any]:
    """Each player's milliseconds left, if there is a clock, and whether they are running."""
    clock = match.setup.clock
    if clock is None or not (clock.initial_ms or (is_live and match.to_move)):
        return {}
    left = {m: match.banks_ms[m] if clock.initial_ms else clock.per_move_ms for m in MARKS}
    clocks = {mark: (ms, False) for mark, ms in left.items()}
    if is_live and (mark := match.to_move):
        for turn in await request.queries.open_turns(match.players[mark]):
            if turn.match_id == match_id and turn.deadline:
                due_in = max(0, instants.from_text(turn.deadline) - now())
                return clocks | {mark: (min(due_in, match.allowance_ms), True)}
        clocks[mark] = match.allowance_ms, True
    return clocks
