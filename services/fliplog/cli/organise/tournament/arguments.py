"""The arguments that name a tournament, or one of its entrants."""

from typing import Annotated

import typer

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
Entrant = Annotated[
    str,
    typer.Argument(
        metavar="AGENT", help="The entrant's agent id, or a hand-in's name or student id."
    ),
]
