"""`fliplog play`: a person plays one match in the terminal."""

from typing import Annotated

import typer

from fliplog.bootstrap import ensure_services
from fliplog.cli.options import SizeOption
from fliplog.cli.running import on_database
from fliplog.display.terminal import note
from fliplog.features.accounts.agents import own_agent
from fliplog.features.database import Database
from fliplog.host.human_player import play_at_terminal
from fliplog.rules import Mark
from fliplog.runtime import logs
from fliplog.runtime.process import run_loop, user_name
from fliplog.runtime.settings import load_settings

_MARKS: dict[str, Mark] = {"b": "B", "black": "B", "w": "W", "white": "W"}


def play(
    opponent: Annotated[
        str,
        typer.Argument(
            metavar="[OPPONENT]",
            help=(
                "A house bot, or another agent, which must seek a match of this size with the "
                "default clock."
            ),
        ),
    ] = "classic",
    size: SizeOption = 8,
    mark: Annotated[
        str | None,
        typer.Option(
            metavar="B|W",
            help="Your colour. Black moves first, and by default is whoever asked first.",
        ),
    ] = None,
) -> None:
    """Play a match yourself, in the terminal.

    Type a square as d3, or as 2 3 (row and column, from 0). You have ten minutes
    for each move. Typing resign or quit, Ctrl-D, Ctrl-C and closing the terminal
    all resign the match.

    With FLIPLOG_TOKEN, you play as that agent at FLIPLOG_URL. Otherwise this uses
    the database, starts its own services if none are running, and registers an
    agent with your user name.
    """
    if mark is not None and mark.lower() not in _MARKS:
        raise typer.BadParameter("write B for Black or W for White", param_hint="--mark")

    settings, colour = load_settings(), _MARKS[mark.lower()] if mark else None

    async def locally(database: Database) -> None:
        async with ensure_services(database) as url:
            agent = await own_agent(database.ledger, user_name(), note)
            token = await database.token(agent.agent_id)
            await play_at_terminal(url, token, opponent, size, colour)

    if settings.token:
        logs.configure("warning")
        token = settings.token
        run_loop(
            play_at_terminal(settings.url, token, opponent, size, colour, settings.signing_key)
        )
    else:
        on_database(locally)
