"""The `tournament` commands. Only those that play games import the engine."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from fliplog.cli import options
from fliplog.cli.options import CsvFlag, JsonFlag, style_of
from fliplog.cli.organise.tournament.hints import mention_if_waiting
from fliplog.cli.organise.tournament.marking import print_marks, save_sources
from fliplog.cli.organise.tournament.program_options import (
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
from fliplog.domain.events import Format, Season, SequentialTest
from fliplog.domain.tournament.create import MAX_AT_ONCE, MAX_ENTRIES_PER_DAY, TournamentOptions
from fliplog.domain.tournament.schedule import MAX_GAMES
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.tournaments import queries, rulings
from fliplog.features.tournaments.ids import (
    current_tournament_id,
    explicit_tournament_id,
    named_tournament_id,
)
from fliplog.features.tournaments.reading import read_report
from fliplog.features.tournaments.standings.report import FORMATS
from fliplog.host.entries.stored import entrant_id, read_entries_if_allowed
from fliplog.host.erasing import erase_programs
from fliplog.ledger.execute import RejectedError

app = typer.Typer()

_PLAYER = (
    "An agent or a house bot; or, if it has a slash, the path of a source file or "
    "of an executable that speaks jsonl."
)
_ENTRANT = "The entrant's agent id, or a hand-in's name or student id."


def _check_games(games: int | None) -> int | None:
    if games and games % 2:
        raise typer.BadParameter("it must be even, so that both colours are played")
    return games


def _games(meaning: str) -> object:
    return typer.Option(min=2, max=MAX_GAMES, callback=_check_games, metavar="N", help=meaning)


OptionalTournament = Annotated[
    str | None,
    typer.Argument(
        metavar="[ID]",
        help="The tournament's id, the beginning of it, or its name. The latest by default.",
    ),
]
NamedTournament = Annotated[
    str, typer.Argument(metavar="ID", help="The tournament's id, the beginning of it, or its name.")
]
Openings = Annotated[
    str | None,
    typer.Option(
        metavar="FILE|none",
        help=(
            "A file with one opening on each line, such as f5d6c3; or none, to play from "
            "the start. Built-in openings are used by default."
        ),
    ),
]
PerMoveMs = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=MAX_CLOCK_MS,
        help="The time for each move, in milliseconds. With no clock given, it is 1000.",
    ),
]
Concurrency = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=MAX_AT_ONCE,
        help="How many games are played at once. One for each core by default.",
    ),
]
Name = Annotated[
    str,
    typer.Option(
        help="A name for the tournament, by which commands and a web page find its latest run."
    ),
]
GamesPerPairing = Annotated[
    int | None,
    _games(
        "The even number of games for each pairing. By default 2, or 2 for each line of --openings."
    ),
]
Qualify = Annotated[
    bool,
    typer.Option(
        "--qualify",
        help="Admit only entrants that beat greedy and positional to the main stage.",
    ),
]
QualifyAgainst = Annotated[
    list[str] | None,
    typer.Option(
        metavar="AGENT|PATH",
        help=(
            "A bot that entrants must beat to qualify, in place of greedy and positional. "
            "May be repeated."
        ),
    ),
]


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
        bool,
        typer.Option(
            "--check",
            help=(
                "Play only the programs' qualifying games, keep nothing, and exit with 1 "
                "unless all pass."
            ),
        ),
    ] = False,
    games: GamesPerPairing = None,
    gauntlet: Annotated[
        bool,
        typer.Option(
            "--gauntlet", help="Play only the games of the first entrant against each other one."
        ),
    ] = False,
    qualify: Qualify = False,
    qualify_against: QualifyAgainst = None,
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
    """Play a round robin, and print its standings.

    Its entrants are those that you name, then those of --entrants, then the
    hand-ins of --submissions. Ctrl-C interrupts it, and `tournament resume`
    continues it.
    """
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


@app.command("open")
def open_tournament(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The tournament's name.")],
    closes: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help=(
                "When entries are due, such as 2027-03-31T18:00. Without an offset it is local "
                "time, and a date means the end of that day."
            ),
        ),
    ] = None,
    late_until: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Until when entries are still taken, marked as late."),
    ] = None,
    entries_per_day: Annotated[
        int,
        typer.Option(
            min=1,
            max=MAX_ENTRIES_PER_DAY,
            metavar="N",
            help="How many versions an agent may enter in 24 hours.",
        ),
    ] = Season().entries_per_day,
    games: GamesPerPairing = None,
    qualify: Qualify = False,
    qualify_against: QualifyAgainst = None,
    sandbox: SandboxFlag = None,
    memory_mb: MemoryMb = None,
    link: Link = None,
    cflags: Cflags = None,
    per_move_ms: PerMoveMs = None,
    initial_ms: options.InitialMs = None,
    increment_ms: options.IncrementMs = 0,
    size: options.SizeOption = 8,
    openings: Openings = None,
    concurrency: Concurrency = None,
    seed: options.Seed = None,
    max_illegal_moves: options.MaxIllegalMoves = None,
) -> None:
    """Open a tournament that agents enter at any hour, and print its id.

    Each agent uploads a program, or enters itself. The running arena checks
    each new version and plays its games, until `tournament finalize`.
    """
    from fliplog.cli.organise.tournament.season import open_season
    from fliplog.features.tournaments.season.opening import read_season

    clock = options.clock_of(per_move_ms, initial_ms, increment_ms)
    season = read_season(Season(closes, late_until, entries_per_day), zone=None)
    wanted = TournamentOptions(
        (), "roundRobin", games, qualify, size, clock, None, concurrency, name
    )
    wanted = replace(wanted, seed=seed, max_illegal_moves=max_illegal_moves, season=season)
    wanted = replace(wanted, qualify_against=tuple(qualify_against or ()))
    open_season(wanted, setup_of(None, None, sandbox, memory_mb, link, cflags), openings)


@app.command()
def compare(
    new: Annotated[
        str,
        typer.Argument(
            metavar="A", help="The player that may be better, given in the same way as B."
        ),
    ],
    old: Annotated[str, typer.Argument(metavar="B", help=_PLAYER)],
    entrants: Entrants = None,
    sandbox: SandboxFlag = None,
    memory_mb: MemoryMb = None,
    link: Link = None,
    cflags: Cflags = None,
    margin: Annotated[
        int,
        typer.Option(
            min=1, max=800, help="The smallest lead, in Elo, that the test should detect."
        ),
    ] = 50,
    error_percent: Annotated[
        int,
        typer.Option(min=1, max=25, help="The highest chance of each wrong verdict, in percent."),
    ] = 5,
    games: Annotated[
        int | None,
        _games("The most games to play. By default 2000, or 2 for each line of --openings."),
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
) -> None:
    """Find out whether A is better than B, by playing pairs of games until a test decides."""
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
    which: OptionalTournament = None,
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
    """Continue a tournament that was interrupted, or that has an annulled game.

    It uses the stored programs and options, unless you give others. For a
    tournament that is over, --reports writes the reports again.
    """
    from fliplog.cli.organise.tournament.playing import Output
    from fliplog.cli.organise.tournament.resuming import resume_tournament

    setup = setup_of(entrants, submissions, sandbox, memory_mb, link, cflags, reports)
    resume_tournament(which, setup, Output(style_of(as_json, as_csv), reports))


@app.command()
def rerun(
    which: NamedTournament,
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
    """Annul one entrant's games, including its qualifying games, and play them again.

    The entrant's program is read again from where it came. All else is as stored,
    unless you give other options.
    """
    from fliplog.cli.organise.tournament.playing import Output
    from fliplog.cli.organise.tournament.resuming import rerun_entrant

    setup = setup_of(entrants, submissions, sandbox, memory_mb, link, cflags, reports)
    rerun_entrant(which, agent, setup, Output(style_of(as_json, as_csv), reports))


@app.command()
def show(
    which: OptionalTournament = None,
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
        entries = await database.store.read(read_entries_if_allowed, tournament_id)
        print_tournament(await read_report(database.ledger, tournament_id), style, entries)
        await mention_if_waiting(database, tournament_id)

    style = style_of(as_json, as_csv)
    on_database(shown)


@app.command("list")
def list_tournaments(as_json: JsonFlag = False) -> None:
    """List tournaments, newest first."""
    found = on_database(lambda db: db.read_current(queries.list_tournaments, None))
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
def cancel(which: OptionalTournament = None) -> None:
    """End a tournament. Its results so far stand, and its games in play are aborted."""

    async def cancelled(database: Database) -> None:
        tournament_id = await current_tournament_id(database.store, which, "running")
        try:
            await rulings.cancel(database.ledger, operator(), tournament_id)
        except RejectedError as error:
            raise UsageError(f"{tournament_id}: {error}") from None
        note(f"Cancelled {tournament_id}.")

    on_database(cancelled)


@app.command()
def disqualify(
    which: NamedTournament,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=_ENTRANT)],
    reason: Annotated[str, typer.Option(help="The reason, which the log and the standings show.")],
) -> None:
    """Remove an entrant permanently. Its games count for no one, and it plays no more."""

    async def ruled(database: Database) -> None:
        tournament_id = await explicit_tournament_id(database.store, which)
        entrant = await entrant_id(database.store, tournament_id, agent)
        try:
            await rulings.disqualify(database.ledger, operator(), tournament_id, entrant, reason)
        except RejectedError as error:
            raise UsageError(f"{tournament_id}: {error}") from None
        note(f"Disqualified {agent} from {tournament_id}.")

    on_database(ruled)


@app.command()
def finalize(
    which: NamedTournament,
    reason: Annotated[
        str, typer.Option(help="The reason, which the log and the standings show.")
    ] = rulings.NO_REASON,
) -> None:
    """Make a finished tournament's standings final, so that nothing can change them.

    An open tournament stops taking entries, and this waits until those received
    are played out.
    """
    from fliplog.cli.organise.tournament.season import when_played_out

    async def ruled(database: Database) -> None:
        tournament_id = await explicit_tournament_id(database.store, which)
        try:
            await when_played_out(
                database,
                partial(rulings.finalize, database.ledger, operator(), tournament_id, reason),
            )
        except RejectedError as error:
            await mention_if_waiting(database, tournament_id)
            raise UsageError(f"{tournament_id}: {error}") from None
        note(f"The standings of {tournament_id} are final.")

    on_database(ruled)


@app.command()
def marks(which: NamedTournament) -> None:
    """Print the marks as CSV, after the columns of the entrants' roster."""
    on_database(lambda database: print_marks(database, which))


@app.command()
def sources(
    which: NamedTournament,
    target: Annotated[Path, typer.Argument(metavar="FOLDER|ZIP", help="A new folder or zip.")],
) -> None:
    """Save every version that was uploaded to an open tournament."""
    on_database(lambda database: save_sources(database, which, target))


@app.command()
def erase(which: NamedTournament) -> None:
    """Erase a final tournament's sources, students' names and programs' notes. Results stay."""

    async def erased(database: Database) -> None:
        tournament_id = await explicit_tournament_id(database.store, which)
        count, entries = await erase_programs(database.ledger, tournament_id)
        count += entries.uploads
        note(f"Erased what was stored of the programs of {tournament_id}: {count:,}.")
        for roster_id in entries.rosters:
            note(f"Erased the roster {roster_id}.")
        for roster_id in entries.kept:
            note(f"Kept the roster {roster_id}, which another tournament may need.")

    on_database(erased)
