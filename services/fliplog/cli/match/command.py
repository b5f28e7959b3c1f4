"""`match`: making, finding and ending matches."""

from typing import TYPE_CHECKING, Annotated

import typer

from fliplog.cli import options
from fliplog.cli.options import (
    IncrementMs,
    InitialMs,
    JsonFlag,
    MatchArgument,
    SizeOption,
    clock_of,
)
from fliplog.display.terminal import note
from fliplog.domain.clock import LONGEST_MS
from fliplog.domain.commands import AbortMatch, Action, AnnulMatch, CreateMatch

if TYPE_CHECKING:
    from fliplog.application.database import Database

app = typer.Typer(help="Make, find and end matches.", no_args_is_help=True)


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
    from fliplog.cli.running import on_database, operator

    clock = clock_of(per_move_ms, initial_ms, increment_ms)
    action = CreateMatch(black, white, size, opening, clock, max_illegal_moves)
    print(on_database(lambda database: database.ledger.submit(operator(), action)).match_id)


@app.command("list")
def list_matches(
    agent: options.Agent = None,
    result: options.Result = None,
    reason: options.Reason = None,
    since: options.Since = None,
    until: options.Until = None,
    origin: options.Origin = None,
    search: options.Search = None,
    limit: options.Limit = None,
    as_json: JsonFlag = False,
) -> None:
    """List matches, newest first."""
    from fliplog.application.match_search import SearchTerms
    from fliplog.cli.match.listing import print_list
    from fliplog.cli.running import on_database

    terms = SearchTerms(agent, result, reason, since, until, origin, search)
    on_database(lambda database: print_list(database, terms, limit, as_json))


@app.command()
def show(match: MatchArgument, as_json: JsonFlag = False) -> None:
    """Show a match as it stands."""
    from fliplog.cli.match.show import print_match
    from fliplog.cli.running import on_database

    on_database(lambda database: print_match(database, match, as_json))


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
    from fliplog.application.ids import find_match_id
    from fliplog.cli.running import on_database, operator
    from fliplog.cli.tournament.hints import mention_replay

    async def ordered(database: "Database") -> None:
        match_id = await find_match_id(database.store, prefix)
        await database.ledger.submit(operator(), action, match_id)
        note(f"{done} {match_id}.")
        await mention_replay(database, match_id)

    on_database(ordered)
