"""A match: live, or at any turn; and a seated visitor's moves."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from msgspec import json

from fliplog.application.ids import find_match_id
from fliplog.application.replay import frames
from fliplog.domain import instants
from fliplog.domain.commands import Move, Resign
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import views
from fliplog.gateway.call import Call
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.web import scene
from fliplog.gateway.web.charts import evaluation_graph
from fliplog.gateway.web.rendering import link, page, see
from fliplog.gateway.web.shortcuts import completed
from fliplog.gateway.web.visit import Visit, read_form
from fliplog.protocol.messages import encode
from fliplog.rules import Mark, NotationError, parse_square
from fliplog.rules.squares import MARKS
from fliplog.runtime.wallclock import now

router = APIRouter(prefix="/matches/{match_id}", include_in_schema=False)

ANALYSIS_SECONDS = 45
DOWNLOADS = {"ggf": "GGF", "pgn": "PGN", "sgf": "SGF", "transcript": "Transcript"}
DOWNLOADS |= {"moves-csv": "CSV", "events": "Events"}
_OVERTAKEN = ("stale_turn", "not_your_turn", "match_over")


@router.get("")
async def match_page(
    call: Visit,
    match_id: str,
    at: Annotated[int | None, Query(ge=0)] = None,
    seen_by: Annotated[Literal["B", "W"] | None, Query(alias="as")] = None,
) -> Response:
    try:
        await call.desk.reading.match(match_id)
    except ProblemError:
        if whole := await completed(call, find_match_id, match_id):
            return see(link(f"/matches/{whole}", at=at))
        raise
    played = frames(await call.desk.reading.events(match_id, 0))
    last, final = len(played) - 1, played[-1].match
    turn = last if at is None else min(at, last)
    shown, seat = played[turn].match, final.mark_of(call.known.agent_id) if call.known else None
    playing = turn == last and seat is not None and seat == final.to_move
    analysis = call.desk.analyses.known(match_id)
    return page(
        call,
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
        clocks=await _clocks(call, match_id, shown, is_live=turn == last),
        analysis=analysis,
        graph=evaluation_graph(analysis) if analysis else [],
        downloads=DOWNLOADS,
    )


@router.get("/analysis")
async def analyse(call: Visit, match_id: str) -> Response:
    """For a browser without scripts."""
    with call.desk.limits.stream(call.caller):
        await call.desk.analyses.get(match_id, ANALYSIS_SECONDS)
    return see(f"/matches/{match_id}#analysis")


@router.post("/actions")
async def act(call: Visit, match_id: str) -> Response:
    form = await read_form(call)
    await call.desk.reading.match(match_id)
    try:
        action = Resign() if "resign" in form else Move(*parse_square(form.get("square", "")))
        turn = None if "resign" in form else int(form.get("turn", "")[:9])
    except (NotationError, ValueError):
        raise ProblemError("malformed", "Choose a square on the board.") from None
    try:
        await call.relay(encode(action).decode(), match_id, turn)
    except ProblemError as error:
        # A second click, or a page that was behind: the match as it is now says it all.
        if error.problem.code not in _OVERTAKEN:
            raise
    return see(f"/matches/{match_id}")


async def _clocks(call: Call, match_id: str, match: Match, is_live: bool) -> dict[Mark, Any]:
    """For each player with a clock to show: the milliseconds left, and whether they are running."""
    clock = match.setup.clock
    if clock is None or not (clock.initial_ms or (is_live and match.to_move)):
        return {}
    left = {m: match.banks_ms[m] if clock.initial_ms else clock.per_move_ms for m in MARKS}
    clocks = {mark: (ms, False) for mark, ms in left.items()}
    if is_live and (mark := match.to_move):
        for turn in await call.desk.reading.open_turns(match.players[mark]):
            if turn.match_id == match_id and turn.deadline:
                due_in = max(0, instants.from_text(turn.deadline) - now())
                return clocks | {mark: (min(due_in, match.allowance_ms), True)}
        clocks[mark] = match.allowance_ms, True
    return clocks
