"""`match`: making, finding and ending matches."""

from typing import TYPE_CHECKING, Annotated

import typer

from fliplog.cli import filters
from fliplog.cli.terminal import JsonFlag, MatchArgument, note
from fliplog.domain.clock import LONGEST_MS, Clock
from fliplog.domain.commands import AbortMatch, Action, AnnulMatch, CreateMatch
from fliplog.rules import SIZES

if TYPE_CHECKING:
    from fliplog.cli.database import Database

app = typer.Typer(help="Make, find and end matches.", no_args_is_help=True)


def _check_size(size: int) -> int:
    if size not in SIZES:
        raise typer.BadParameter("it must be an even number from 4 to 26")
    return size


SizeOption = Annotated[int, typer.Option(callback=_check_size, help="Even, from 4 to 26.")]
InitialMs = Annotated[
    int | None, typer.Option(min=1, max=LONGEST_MS, help="Each player's time for the game.")
]
IncrementMs = Annotated[
    int, typer.Option(min=0, max=LONGEST_MS, help="Added to that after each move.")
]


def clock_of(per_move_ms: int | None, initial_ms: int | None, increment_ms: int) -> Clock | None:
    if increment_ms and not initial_ms:
        raise typer.BadParameter("--increment-ms needs --initial-ms")
    return Clock(per_move_ms, initial_ms, increment_ms) if per_move_ms or initial_ms else None


@app.command()
def create(
    black: Annotated[str, typer.Argument(help="The agent that moves first.")],
    white: str,
    size: SizeOption = 8,
    opening: Annotated[str, typer.Option(help="Moves to start from, such as f5d6c3.")] = "",
    per_move_ms: Annotated[
        int | None, typer.Option(min=1, max=LONGEST_MS, help="Ten minutes, if there is no clock.")
    ] = None,
    initial_ms: InitialMs = None,
    increment_ms: IncrementMs = 0,
    max_illegal_moves: Annotated[
        int | None, typer.Option(min=1, max=100, help="This many forfeit the match.")
    ] = None,
) -> None:
    """Seat two agents, and print the match's id."""
    from fliplog.cli.database import on_database

    clock = clock_of(per_move_ms, initial_ms, increment_ms)
    action = CreateMatch(black, white, size, opening, clock, max_illegal_moves)
    print(on_database(lambda database: database.order(action)).match_id)


@app.command("list")
def list_matches(
    agent: filters.Agent = None,
    result: filters.Result = None,
    reason: filters.Reason = None,
    since: filters.Since = None,
    until: filters.Until = None,
    origin: filters.Origin = None,
    search: filters.Search = None,
    limit: filters.Limit = None,
    as_json: JsonFlag = False,
) -> None:
    """List matches, newest first."""
    from fliplog.cli import match_listing
    from fliplog.cli.database import on_database
    from fliplog.ledger.finding import Terms

    terms = Terms(agent, result, reason, since, until, origin, search)
    on_database(lambda database: match_listing.print_list(database, terms, limit, as_json))


@app.command()
def show(match: MatchArgument, as_json: JsonFlag = False) -> None:
    """Show a match as it stands."""
    from fliplog.cli import match_reports
    from fliplog.cli.database import on_database

    on_database(lambda database: match_reports.print_match(database, match, as_json))


@app.command()
def abort(match: MatchArgument) -> None:
    """End a match in play, with no winner."""
    _order(match, AbortMatch(), "Aborted")


@app.command()
def annul(
    match: MatchArgument,
    reason: Annotated[str, typer.Option(help="Why, for the log.")] = "No reason given",
) -> None:
    """Take a result out of the standings. It stays in the log; a tournament plays it again."""
    _order(match, AnnulMatch(reason), "Annulled")


def _order(prefix: str, action: Action, done: str) -> None:
    from fliplog.cli.database import on_database
    from fliplog.cli.tournament_hints import mention_replay
    from fliplog.store import directory

    async def ordered(database: "Database") -> None:
        match_id = await database.store.read(directory.resolve, prefix)
        await database.order(action, match_id)
        note(f"{done} {match_id}.")
        await mention_replay(database, match_id)

    on_database(ordered)
