"""The pages of tournaments, and an operator's rulings on them."""

import asyncio
from contextlib import suppress
from typing import Annotated, NamedTuple

from fastapi import Form, Query, Response
from pydantic import BaseModel

from fliplog.domain.events import GameEnded
from fliplog.domain.tournament.create import MAX_ENTRANTS
from fliplog.domain.tournament.schedule import MAX_GAMES, players
from fliplog.domain.tournament.state import Tournament, points
from fliplog.features.tournaments import reading, rulings
from fliplog.features.tournaments.ids import find_tournament_id
from fliplog.features.tournaments.loading import load_tournament
from fliplog.features.tournaments.rerunning import rerun
from fliplog.features.tournaments.season.closing import StillPlayingError
from fliplog.features.tournaments.season.listing import taking_entries
from fliplog.features.tournaments.standings.awaited import waiting_lines
from fliplog.features.tournaments.standings.history import FATES, headline
from fliplog.features.tournaments.standings.report import TournamentReport, verdict_sentence
from fliplog.features.tournaments.standings.table import scored
from fliplog.gateway.http.parameters import MAX_VERSION, Cursor, Text, TournamentName
from fliplog.gateway.http.problems import ProblemError, usage_errors_as_malformed
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.rendering import (
    complete_id,
    long_page,
    page,
    redirect,
    redirect_short_link,
)
from fliplog.gateway.web.routing import page_router
from fliplog.gateway.web.scale import Scale
from fliplog.gateway.web.season.view import read_season_view
from fliplog.protocol.commands import AgentIdInput
from fliplog.runtime.clock import now

router = page_router()

MAX_CROSS_TABLE_CELLS = 2500
"""A larger cross-table is shown a band of rows at a time."""


class ShownParts(NamedTuple):
    """The parts of a tournament's long lists that a page shows.

    They are the games `of` an entrant `after` a game's number, the cross-table from a `row`, and
    the history `before` an entry's number.
    """

    of: str = ""
    against: str = ""
    after: int | None = None
    row: int = 1
    before: int | None = None


class ListedGame(NamedTuple):
    """One of an entrant's games, the points that it took, and whether those count."""

    result: GameEnded
    taken: float
    qualifying: bool
    counts: bool


class DisqualifyForm(BaseModel):
    """The entrant to take out, and why."""

    agent: AgentIdInput
    reason: str


class RerunForm(BaseModel):
    """The entrant whose games are played again."""

    agent: AgentIdInput


class FinalizeForm(BaseModel):
    """Why the standings are made final."""

    reason: str = rulings.NO_REASON


@router.get("/tournaments")
async def list_tournaments(request: RequestContext, after: Cursor = None) -> Response:
    found, following = await reading.list_page(request.store, request.page_sizes.tournaments, after)
    open_ids = {each.tournament_id for each in await taking_entries(request.gateway.ledger, now())}
    values = {"tournaments": found, "open_ids": open_ids, "after": after, "following": following}
    return page(request, "tournaments", **values)


@router.get("/tournaments/latest")
async def latest_tournament(request: RequestContext, name: TournamentName) -> Response:
    """A name's newest run, in place, so that a page left open moves on to the next."""
    shown = await request.reports.standings(await request.reports.latest_named(name))
    return await _tournament_page(request, shown, ShownParts(), by_name=True)


@router.get("/tournaments/{tournament_id}")
async def tournament(
    request: RequestContext,
    tournament_id: str,
    of: Text = "",
    against: Text = "",
    after: Annotated[int | None, Query(ge=0, le=MAX_GAMES)] = None,
    row: Annotated[int, Query(ge=1, le=MAX_ENTRANTS)] = 1,
    before: Annotated[int | None, Query(ge=2, le=MAX_VERSION)] = None,
) -> Response:
    try:
        shown = await request.reports.standings(tournament_id)
    except ProblemError:
        if whole := await complete_id(request, find_tournament_id, tournament_id):
            return redirect_short_link(request, f"/tournaments/{whole}")
        raise
    return await _tournament_page(request, shown, ShownParts(of, against, after, row, before))


@router.post("/tournaments/{tournament_id}/cancel")
async def cancel(request: RequestContext, tournament_id: str) -> Response:
    request.require_operator()
    await request.reports.tournament(tournament_id)
    ledger, actor = request.gateway.ledger, request.agent.agent_id
    await rulings.cancel(ledger, actor, tournament_id, request.command_id())
    return redirect(f"/tournaments/{tournament_id}")


@router.post("/tournaments/{tournament_id}/disqualify")
async def disqualify(
    request: RequestContext,
    tournament_id: str,
    form: Annotated[DisqualifyForm, Form()],
) -> Response:
    request.require_operator()
    await request.reports.tournament(tournament_id)
    ledger, actor, command_id = request.gateway.ledger, request.agent.agent_id, request.command_id()
    await rulings.disqualify(ledger, actor, tournament_id, form.agent, form.reason, command_id)
    return redirect(f"/tournaments/{tournament_id}")


@router.post("/tournaments/{tournament_id}/rerun")
async def rerun_entrant(
    request: RequestContext,
    tournament_id: str,
    form: Annotated[RerunForm, Form()],
) -> Response:
    request.require_operator()
    if _needs_own_host(await request.reports.tournament(tournament_id)):
        command = f"fliplog tournament rerun {tournament_id[:8]} {form.agent}"
        raise ProblemError("malformed", f"This tournament has stored programs. Run: {command}")
    ledger, actor = request.gateway.ledger, request.agent.agent_id
    with usage_errors_as_malformed():
        await rerun(ledger, actor, tournament_id, form.agent, request.command_id())
    return redirect(f"/tournaments/{tournament_id}")


@router.post("/tournaments/{tournament_id}/finalize")
async def finalize(
    request: RequestContext,
    tournament_id: str,
    form: Annotated[FinalizeForm, Form()],
) -> Response:
    request.require_operator()
    await request.reports.tournament(tournament_id)
    ledger, actor = request.gateway.ledger, request.agent.agent_id
    with suppress(StillPlayingError):  # The page says that entries are closed, and what is left.
        await rulings.finalize(ledger, actor, tournament_id, form.reason, request.command_id())
    return redirect(f"/tournaments/{tournament_id}")


async def refused_page(
    request: RequestContext, tournament_id: str, status: int, refusal: str
) -> Response:
    """A tournament's page that says why an entry was refused. It is throttled as a GET is."""
    async with request.reads.admitted(request.caller):
        shown = await request.reports.standings(tournament_id)
        if not shown.season:
            raise ProblemError("entries_closed", "This tournament takes no entries.")
        response = await _tournament_page(request, shown, ShownParts(), refusal=refusal)
    response.status_code = status
    return response


async def _tournament_page(
    request: RequestContext,
    shown: TournamentReport,
    wanted: ShownParts,
    by_name: bool = False,
    refusal: str = "",
) -> Response:
    qualified = [row for row in shown.standings if row.qualified]
    band_rows = MAX_CROSS_TABLE_CELLS // max(1, len(qualified))
    wide = len(qualified) > band_rows
    games: list[ListedGame] = []
    unknown_entrants: list[str] = []
    if wanted.of:
        _, state = await load_tournament(request.gateway.ledger, shown.tournament_id)
        names = {name.lower(): name for name in players(state.terms)}
        typed = wanted.of, wanted.against
        unknown_entrants = [name for name in typed if name and name.lower() not in names]
        of, against = (names.get(name.lower(), name) for name in typed)
        wanted = wanted._replace(of=of, against=against)
        games = await asyncio.to_thread(_games, state, wanted)
    is_operator = request.reader.operator
    ruled = await request.reports.shown_tournament(shown.tournament_id) if is_operator else None
    sizes = request.page_sizes
    changes = list(enumerate(shown.history, 1))[: wanted.before and wanted.before - 1]
    return await long_page(
        request,
        "tournament",
        shown=shown,
        season=await read_season_view(request, shown),
        refusal=refusal,
        by_name=by_name,
        wanted=wanted,
        main_stage=qualified,
        has_cross_table=len(qualified) > 2 and (shown.format == "roundRobin" or not wide),
        band_rows=band_rows,
        wide=wide,
        scale=Scale.over(qualified),
        answer=verdict_sentence(shown) if shown.comparison else None,
        waiting=list(waiting_lines(shown.waiting)),
        unknown_entrants=unknown_entrants,
        games=games[: sizes.tournament_games],
        games_left=len(games[sizes.tournament_games :]),
        changes=changes[::-1][: sizes.tournament_changes],
        headline=headline,
        fates=FATES,
        needs_own_host=ruled and _needs_own_host(ruled),
        silent=ruled.silent() if ruled else [],
    )


def _needs_own_host(state: Tournament) -> bool:
    """Whether the tournament has programs that only a command builds and plays."""
    return bool(state.terms.hosted) and not state.entries


def _games(state: Tournament, wanted: ShownParts) -> list[ListedGame]:
    paired, games = {wanted.of, wanted.against} - {""}, []
    in_main_stage = set(filter(state.qualified, state.terms.entrants))
    for result in scored(state):
        seated = {result.black, result.white}
        if result.game > (wanted.after or 0) and paired <= seated:
            qualifying = result.game in state.schedule.qualifying.games
            counts = not state.is_barred(result.game) and (qualifying or seated <= in_main_stage)
            games.append(ListedGame(result, points(result, wanted.of), qualifying, counts))
    return games
