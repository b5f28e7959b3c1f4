"""The options and arguments that several commands share."""

from typing import Annotated, Any, Literal

import typer

from fliplog.domain.clock import MAX_CLOCK_MS, Clock
from fliplog.domain.match.create import MAX_ILLEGAL_MOVES
from fliplog.rules import SIZES
from fliplog.seeds import MAX_SEED


def _check_size(size: int) -> int:
    if size not in SIZES:
        raise typer.BadParameter("it must be an even number from 4 to 26")
    return size


SizeOption = Annotated[
    int, typer.Option(callback=_check_size, help="The board's size: an even number from 4 to 26.")
]
Seed = Annotated[
    int | None,
    typer.Option(
        min=0,
        max=MAX_SEED,
        metavar="N",
        help="A seed, which makes the house bots' moves and any choice of openings repeatable.",
    ),
]
MaxIllegalMoves = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=MAX_ILLEGAL_MOVES,
        help="The number of illegal moves that forfeits a match. There is no limit by default.",
    ),
]
PerMoveMs = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=MAX_CLOCK_MS,
        help="The time for each move, in milliseconds. With no clock given, it is ten minutes.",
    ),
]
InitialMs = Annotated[
    int | None,
    typer.Option(
        min=1, max=MAX_CLOCK_MS, help="Each player's time for the whole match, in milliseconds."
    ),
]
IncrementMs = Annotated[
    int,
    typer.Option(
        min=0,
        max=MAX_CLOCK_MS,
        help="The milliseconds added to a player's --initial-ms after each move.",
    ),
]


def clock_of(per_move_ms: int | None, initial_ms: int | None, increment_ms: int) -> Clock | None:
    if increment_ms and not initial_ms:
        raise typer.BadParameter("--increment-ms needs --initial-ms")
    return Clock(per_move_ms, initial_ms, increment_ms) if per_move_ms or initial_ms else None


def _filter(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, rich_help_panel="Filters")


Agent = Annotated[str | None, _filter("NAME", "Only the matches of this agent or imported player.")]
Result = Annotated[
    str | None,
    _filter(
        "WORD", "Only this result: black, white, draw or in-play; or with --agent, win or loss."
    ),
]
Reason = Annotated[
    str | None,
    _filter(
        "WORD",
        (
            "Only this ending: completed, resignation, timeout, forfeit, aborted, "
            "agreement or unfinished."
        ),
    ),
]
Since = Annotated[
    str | None, _filter("DATE", "Only matches created or imported on this UTC day or later.")
]
Until = Annotated[
    str | None, _filter("DATE", "Only matches created or imported on this UTC day or earlier.")
]
Origin = Annotated[str | None, _filter("WORD", "Only matches of this origin: played or imported.")]
Search = Annotated[
    str | None,
    _filter(
        "TEXT", "Only matches whose id begins with this, or whose players' names have these words."
    ),
]
Tournament = Annotated[
    str | None,
    _filter("ID", "Only the matches of this tournament, given by its id or the beginning of it."),
]
Limit = Annotated[int | None, typer.Option(min=1, help="Only this many matches, the newest.")]


Style = Literal["table", "json", "csv"]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]
CsvFlag = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
MatchArgument = Annotated[
    str, typer.Argument(metavar="MATCH", help="A match's id, or any unique beginning of it.")
]


def style_of(as_json: bool, as_csv: bool) -> Style:
    if as_json and as_csv:
        raise typer.BadParameter("choose --json or --csv, not both")
    return "json" if as_json else "csv" if as_csv else "table"


def was_given(context: typer.Context, option: str) -> bool:
    """Whether the user gave an option, even with its default value."""
    source = context.get_parameter_source(option)
    return source is not None and source.name != "DEFAULT"
