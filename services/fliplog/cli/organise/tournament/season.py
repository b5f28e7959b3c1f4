"""`tournament open`, and the waiting with which `finalize` closes a season."""

import asyncio
from collections.abc import Awaitable, Callable

import typer

from fliplog.cli.organise.tournament.playing import build_folder, say, unless_interrupted
from fliplog.cli.running import on_database, operator
from fliplog.domain.tournament.create import TournamentOptions
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.operations.gateway_url import gateway_url
from fliplog.features.tournaments.season import hosts
from fliplog.features.tournaments.season.closing import StillPlayingError
from fliplog.features.tournaments.setups import Setup
from fliplog.features.tournaments.standings.report import terms_warnings
from fliplog.features.tournaments.standings.season import season_sentence
from fliplog.host.programs.sandbox.bubblewrap import check_sandbox
from fliplog.host.season.opening import open_with_programs
from fliplog.host.starting import with_openings
from fliplog.runtime.clock import now

POLL_SECONDS = 0.5
PROGRESS_SECONDS = 10


def open_season(options: TournamentOptions, setup: Setup, openings: str | None) -> None:
    """Open a tournament, and print its id."""

    async def opened(database: Database) -> None:
        draft = await unless_interrupted(
            open_with_programs(database.ledger, operator(), options, setup, work, say)
        )
        print(draft.tournament_id, flush=True)
        assert draft.terms.season
        say(season_sentence(draft.terms.season.closes_at, draft.terms.season.late_until))
        for warning in terms_warnings(draft.terms):
            say(f"Warning: {warning}")
        if cause := await _why_no_sandbox(database):
            say(f"Warning: uploads are refused, and only remote agents can enter. {cause}")
        if url := await gateway_url(database):
            say(f"Its page: {url}/tournaments/{draft.tournament_id}")
        else:
            say("It takes entries while the arena runs. Start it with: fliplog serve")

    if setup.sandbox is False:
        raise typer.BadParameter("uploads run only in the sandbox", param_hint="--no-sandbox")
    options = with_openings(options, openings, say)
    with build_folder() as work:
        on_database(opened)


async def when_played_out(database: Database, finalize: Callable[[], Awaitable[object]]) -> None:
    """Try to finalize until a closed season is played out. Raises UsageError if no host runs."""
    said_at = 0
    while True:
        try:
            await finalize()
            return
        except StillPlayingError as left:
            if not await database.store.read(hosts.any_running, now()):
                raise UsageError(f"{left} Run fliplog serve, and finalize again.") from None
            if now() - said_at > 1000 * PROGRESS_SECONDS:
                say(str(left))
                said_at = now()
        await asyncio.sleep(POLL_SECONDS)


async def _why_no_sandbox(database: Database) -> str | None:
    """Ask the hosts, or with none running, try the sandbox on this machine."""
    if await database.store.read(hosts.any_running, now()):
        return await database.store.read(hosts.why_no_sandbox, now())
    try:
        check_sandbox()
    except UsageError as error:
        return str(error)
    return None
