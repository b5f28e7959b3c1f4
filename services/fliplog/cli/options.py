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


SizeOption = Annotated[int, typer.Option(callback=_check_size, help="Even, from 4 to 26.")]
Seed = Annotated[
    int | None,
    typer.Option(min=0, max=MAX_SEED, metavar="N", help="The same seed repeats what is random."),
]
MaxIllegalMoves = Annotated[
    int | None, typer.Option(min=1, max=MAX_ILLEGAL_MOVES, help="This many forfeit a match.")
]
InitialMs = Annotated[
    int | None, typer.Option(min=1, max=MAX_CLOCK_MS, help="Each player's time for the game.")
]
IncrementMs = Annotated[
    int, typer.Option(min=0, max=MAX_CLOCK_MS, help="Added to that after each move.")
]


def clock_of(per_move_ms: int | None, initial_ms: int | None, increment_ms: int) -> Clock | None:
    if increment_ms and not initial_ms:
        raise typer.BadParameter("--increment-ms needs --initial-ms")
    return Clock(per_move_ms, initial_ms, increment_ms) if per_move_ms or initial_ms else None


def _filter(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, rich_help_panel="Filters")


Agent = Annotated[str | None, _filter("NAME", "An agent, or an imported player.")]
Result = Annotated[
    str | None, _filter("WORD", "black, white, draw or in-play; with --agent, win or loss.")
]
Reason = Annotated[
    str | None,
    _filter("WORD", "completed, resignation, timeout, forfeit, aborted, agreement or unfinished."),
]
Since = Annotated[str | None, _filter("DATE", "Created or imported on this UTC day or later.")]
Until = Annotated[str | None, _filter("DATE", "Created or imported on this UTC day or earlier.")]
Origin = Annotated[str | None, _filter("WORD", "played or imported.")]
Search = Annotated[
    str | None, _filter("TEXT", "The beginning of an id, or words of the players' names.")
]
Tournament = Annotated[str | None, _filter("ID", "A tournament's id, or the beginning of it.")]
Limit = Annotated[int | None, typer.Option(min=1, help="At most this many, the newest.")]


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
