"""The `tournament` commands. Only those that play games import the engine."""

from typing import Annotated

import typer
from msgspec.structs import replace

from fliplog.cli import options
from fliplog.cli.options import CsvFlag, JsonFlag, style_of
from fliplog.cli.organise.tournament.hints import mention_if_waiting
from fliplog.cli.organise.tournament.sources import (
    Cflags,
    Entrants,
    Link,
    MemoryMb,
    Reports,
    SandboxFlag,
    Submissions,
    setup_of,
)
from fliplog.cli.organise.tournament.tables import print_tournament
from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import note, print_json, print_table
from fliplog.domain.clock import MAX_CLOCK_MS
from fliplog.domain.events import Format, SequentialTest
from fliplog.domain.tournament.create import MAX_AT_ONCE, MAX_GAMES, TournamentOptions
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.ids import (
    current_tournament_id,
    entrant_id,
    named_or_given_id,
    named_tournament_id,
)
from fliplog.features.notes.writer import erase_notes
from fliplog.features.tournaments import programs, rulings
from fliplog.features.tournaments import queries as tournament_queries
from fliplog.features.tournaments import reading as tournaments
from fliplog.features.tournaments.standings.report import FORMATS
from fliplog.ledger.execute import RejectedError
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now

app = typer.Typer()

_PLAYER = "An agent or a house bot; or, with a slash, a hand-in or an executable that speaks jsonl."
_ENTRANT = "The entrant's id, or a hand-in's name or student id."


def _check_games(games: int | None) -> int | None:
    if games and games % 2:
        raise typer.BadParameter("it must be even, so that both colours are played")
    return games


def _games(meaning: str) -> object:
    return typer.Option(min=2, max=MAX_GAMES, callback=_check_games, metavar="N", help=meaning)


Which = Annotated[
    str | None,
    typer.Argument(metavar="[ID]", help="Or its beginning, or a name; the latest by default."),
]
Named = Annotated[str, typer.Argument(metavar="ID", help="Or its beginning, or a name.")]
Openings = Annotated[
    str | None, typer.Option(metavar="FILE|none", help="A transcript a line; ours by default.")
]
PerMoveMs = Annotated[
    int | None, typer.Option(min=1, max=MAX_CLOCK_MS, help="1000, if there is no other clock.")
]
Concurrency = Annotated[
    int | None, typer.Option(min=1, max=MAX_AT_ONCE, help="Games at once; one a core by default.")
]
Name = Annotated[str, typer.Option(help="A title, with an address for its latest run.")]


@app.command()
def run(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[AGENT|PATH]...", help=_PLAYER)
    ] = None,
    entrants: Entrants = None,
    submissions: Submissions = None,
    reports: Reports = None,
    sandbox: SandboxFlag = None,
    memory_mb: MemoryMb = None,
    link: Link = None,
    cflags: Cflags = None,
    check: Annotated[
        bool, typer.Option("--check", help="Play only the qualifying games, and keep nothing.")
    ] = False,
    games: Annotated[
        int | None, _games("For each pairing: 2, or 2 for each of --openings.")
    ] = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="The first meets each other.")
    ] = False,
    qualify: Annotated[
        bool, typer.Option("--qualify", help="Entrants must first beat greedy and positional.")
    ] = False,
    qualify_against: Annotated[
        list[str] | None,
        typer.Option(metavar="AGENT|PATH", help="A bot to beat instead. May be repeated."),
    ] = None,
    per_move_ms: PerMoveMs = None,
    initial_ms: options.InitialMs = None,
    increment_ms: options.IncrementMs = 0,
    size: options.SizeOption = 8,
    openings: Openings = None,
    concurrency: Concurrency = None,
    name: Name = "",
    seed: options.Seed = None,
    max_illegal_moves: options.MaxIllegalMoves = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Play a round robin, and print its standings."""
    from fliplog.cli.organise.tournament.playing import Output
    from fliplog.cli.organise.tournament.starting import check_entrants, start_tournament

    form: Format = "gauntlet" if gauntlet else "roundRobin"
    clock = options.clock_of(per_move_ms, initial_ms, increment_ms)
    wanted = TournamentOptions(
        tuple(names or ()), form, games, qualify, size, clock, None, concurrency, name
    )
    wanted = replace(wanted, seed=seed, max_illegal_moves=max_illegal_moves)
    wanted = replace(wanted, qualify_against=tuple(qualify_against or ()))
    setup = setup_of(entrants, submissions, sandbox, memory_mb, link, cflags, reports)
    play = check_entrants if check else start_tournament
    play(wanted, setup, openings, Output(style_of(as_json, as_csv), reports))


@app.command()
def compare(
    new: Annotated[str, typer.Argument(metavar="A", help="The one that may be better.")],
    old: Annotated[str, typer.Argument(metavar="B", help=_PLAYER)],
    entrants: Entrants = None,
    sandbox: SandboxFlag = None,
    memory_mb: MemoryMb = None,
    link: Link = None,
    cflags: Cflags = None,
    margin: Annotated[int, typer.Option(min=1, max=800, help="The Elo gain that matters.")] = 50,
    error_percent: Annotated[
        int, typer.Option(min=1, max=25, help="The most chance of either wrong verdict.")
    ] = 5,
    games: Annotated[int | None, _games("At most: 2000, or 2 for each of --openings.")] = None,
    per_move_ms: PerMoveMs = None,
    initial_ms: options.InitialMs = None,
    increment_ms: options.IncrementMs = 0,
    size: options.SizeOption = 8,
    openings: Openings = None,
    concurrency: Concurrency = None,
    name: Name = "",
    seed: options.Seed = None,
    max_illegal_moves: options.MaxIllegalMoves = None,
    as_json: JsonFlag = False,
) -> None:
    """Is A better than B? Play pairs of games until a sequential test knows."""
    from fliplog.cli.organise.tournament.playing import Output
    from fliplog.cli.organise.tournament.starting import start_tournament

    clock = options.clock_of(per_move_ms, initial_ms, increment_ms)
    test = SequentialTest(margin, error_percent)
    wanted = TournamentOptions(
        (new, old), "compare", games, False, size, clock, None, concurrency, name, test
    )
    wanted = replace(wanted, seed=seed, max_illegal_moves=max_illegal_moves)
    setup = setup_of(entrants, None, sandbox, memory_mb, link, cflags)
    start_tournament(wanted, setup, openings, Output(style_of(as_json, False)))


@app.command()
def resume(
    which: Which = None,
    entrants: Entrants = None,
    submissions: Submissions = None,
    reports: Reports = None,
    sandbox: SandboxFlag = None,
    memory_mb: MemoryMb = None,
    link: Link = None,
    cflags: Cflags = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Go on with a tournament that was interrupted, or that has an annulled game."""
    from fliplog.cli.organise.tournament.playing import Output
    from fliplog.cli.organise.tournament.resuming import resume_tournament

    setup = setup_of(entrants, submissions, sandbox, memory_mb, link, cflags, reports)
    resume_tournament(which, setup, Output(style_of(as_json, as_csv), reports))


@app.command()
def rerun(
    which: Named,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=_ENTRANT)],
    entrants: Entrants = None,
    submissions: Submissions = None,
    reports: Reports = None,
    sandbox: SandboxFlag = None,
    memory_mb: MemoryMb = None,
    link: Link = None,
    cflags: Cflags = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Annul one entrant's games, qualifying too, and play them again."""
    from fliplog.cli.organise.tournament.playing import Output
    from fliplog.cli.organise.tournament.resuming import rerun_entrant

    setup = setup_of(entrants, submissions, sandbox, memory_mb, link, cflags, reports)
    rerun_entrant(which, agent, setup, Output(style_of(as_json, as_csv), reports))


@app.command()
def show(
    which: Which = None,
    name: Annotated[str | None, typer.Option(help="Show the latest run with this name.")] = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Show a tournament's standings and cross-table."""
    if which and name is not None:
        raise typer.BadParameter("give an ID or --name, not both")

    async def shown(database: Database) -> None:
        if name is None:
            tournament_id = await current_tournament_id(database.store, which)
        else:
            tournament_id = await named_tournament_id(database.store, name)
        entries = await database.store.read(programs.entries, tournament_id)
        print_tournament(
            await tournaments.read_report(database.ledger, tournament_id), style, entries
        )
        await mention_if_waiting(database, tournament_id)

    style = style_of(as_json, as_csv)
    on_database(shown)


@app.command("list")
def list_tournaments(as_json: JsonFlag = False) -> None:
    """List tournaments, newest first."""
    found = on_database(lambda db: db.read_current(tournament_queries.list_tournaments, None))
    if as_json:
        print_json(found)
    elif found:
        rows = (
            (t.tournament_id, t.created_at, FORMATS[t.format], t.entrants, t.status, t.name)
            for t in found
        )
        print_table(("TOURNAMENT", "CREATED", "FORMAT", "ENTRANTS", "STATUS", "NAME"), rows)
    else:
        note("There is no tournament yet. Try: fliplog tournament run greedy positional")


@app.command()
def cancel(which: Which = None) -> None:
    """End a tournament. Its results so far stand, and its games in play are aborted."""

    async def cancelled(database: Database) -> None:
        tournament_id = await current_tournament_id(database.store, which, "running")
        try:
            await tournaments.cancel(database.ledger, operator(), tournament_id)
        except RejectedError as error:
            raise UsageError(f"{tournament_id}: {error}") from None
        note(f"Cancelled {tournament_id}.")

    on_database(cancelled)


@app.command()
def disqualify(
    which: Named,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=_ENTRANT)],
    reason: Annotated[str, typer.Option(help="Why, for the log and the standings.")],
) -> None:
    """Take an entrant out for good. Its games count for no one, and it plays no more."""

    async def ruled(database: Database) -> None:
        tournament_id = await named_or_given_id(database.store, which)
        entrant = await entrant_id(database.store, tournament_id, agent)
        try:
            await rulings.disqualify(database.ledger, operator(), tournament_id, entrant, reason)
        except RejectedError as error:
            raise UsageError(f"{tournament_id}: {error}") from None
        note(f"Disqualified {agent} from {tournament_id}.")

    on_database(ruled)


@app.command()
def finalize(
    which: Named,
    reason: Annotated[
        str, typer.Option(help="Why, for the log and the standings.")
    ] = rulings.NO_REASON,
) -> None:
    """Make the standings of a tournament that is over final: nothing changes them any more."""

    async def ruled(database: Database) -> None:
        tournament_id = await named_or_given_id(database.store, which)
        try:
            await rulings.finalize(database.ledger, operator(), tournament_id, reason)
        except RejectedError as error:
            await mention_if_waiting(database, tournament_id)
            raise UsageError(f"{tournament_id}: {error}") from None
        note(f"The standings of {tournament_id} are final.")

    on_database(ruled)


@app.command()
def erase(which: Named) -> None:
    """Erase the sources and students' names of a final tournament. Its results stay."""

    async def erased(database: Database) -> None:
        tournament_id = await named_or_given_id(database.store, which)
        if not (await tournaments.standing(database.ledger, tournament_id))[1].final:
            raise UsageError(
                "Without its sources, a game could not be played again. So make the standings "
                f"final first: fliplog tournament finalize {tournament_id[:8]}"
            )
        # What a program and its compiler printed quotes its source and its files' names.
        await catch_up(database.store)
        for entry in await database.store.read(programs.entries, tournament_id):
            await erase_notes(database.store, now(), entry.agent_id, tournament_id)
        count = await database.store.write(programs.erase, tournament_id)
        note(f"Erased what was stored of the programs of {tournament_id}: {count:,}.")

    on_database(erased)
