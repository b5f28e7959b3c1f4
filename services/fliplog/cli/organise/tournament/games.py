"""The `tournament` commands that have games played, with the terms that they take as options.

Each imports the host and the engine only when it runs, so that their help is quick.
"""

from typing import Annotated

import typer
from msgspec.structs import replace

from fliplog.cli import options
from fliplog.cli.options import CsvFlag, JsonFlag, style_of
from fliplog.cli.organise.tournament.arguments import Entrant, NamedTournament, OptionalTournament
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
from fliplog.domain.clock import MAX_CLOCK_MS
from fliplog.domain.events import Format, Season, SequentialTest
from fliplog.domain.tournament.create import MAX_AT_ONCE, MAX_ENTRIES_PER_DAY, TournamentOptions
from fliplog.domain.tournament.schedule import MAX_GAMES

_PLAYER = (
    "An agent or a house bot; or, if it has a slash, the path of a source file or "
    "of an executable that speaks jsonl."
)


def _check_games(games: int | None) -> int | None:
    if games and games % 2:
        raise typer.BadParameter("it must be even, so that both colours are played")
    return games


def _games(meaning: str) -> object:
    return typer.Option(min=2, max=MAX_GAMES, callback=_check_games, metavar="N", help=meaning)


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


def rerun(
    which: NamedTournament,
    agent: Entrant,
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
