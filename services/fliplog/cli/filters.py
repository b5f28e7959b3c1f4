"""The options that choose matches, for `match list` and `export`."""

from typing import Annotated, Any

import typer


def _filter(name: str, metavar: str, meaning: str) -> Any:
    return typer.Option(name, metavar=metavar, help=meaning, rich_help_panel="Filters")


Agent = Annotated[str | None, _filter("--agent", "NAME", "An agent, or an imported player.")]
Result = Annotated[
    str | None,
    _filter("--result", "WORD", "black, white, draw or in-play; with --agent, win or loss."),
]
Reason = Annotated[
    str | None,
    _filter(
        "--reason",
        "WORD",
        "completed, resignation, timeout, forfeit, aborted, agreement or unfinished.",
    ),
]
Since = Annotated[
    str | None, _filter("--since", "DATE", "Created or imported on this UTC day or later.")
]
Until = Annotated[
    str | None, _filter("--until", "DATE", "Created or imported on this UTC day or earlier.")
]
Origin = Annotated[str | None, _filter("--origin", "WORD", "played or imported.")]
Search = Annotated[
    str | None, _filter("--search", "TEXT", "The beginning of an id, or part of a name.")
]
Limit = Annotated[int | None, typer.Option(min=1, help="At most this many, the newest.")]
