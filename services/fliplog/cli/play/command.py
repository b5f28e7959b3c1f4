"""`play`: a person plays in the terminal."""

from typing import TYPE_CHECKING, Annotated

import typer

from fliplog.cli.options import SizeOption
from fliplog.display.terminal import note
from fliplog.rules import Mark

if TYPE_CHECKING:
    from fliplog.application.database import Database

_MARKS: dict[str, Mark] = {"b": "B", "black": "B", "w": "W", "white": "W"}


def play(
    opponent: Annotated[
        str, typer.Argument(metavar="[OPPONENT]", help="A house bot, or any other agent.")
    ] = "classic",
    size: SizeOption = 8,
    mark: Annotated[
        str | None, typer.Option(metavar="B|W", help="Your colour. Black moves first.")
    ] = None,
) -> None:
    """Play a match yourself, in the terminal."""
    if mark is not None and mark.lower() not in _MARKS:
        raise typer.BadParameter("write B for Black or W for White", param_hint="--mark")

    from fliplog.cli.play.session import play_match
    from fliplog.cli.running import on_database
    from fliplog.runtime import logs
    from fliplog.runtime.process import run_loop, user_name
    from fliplog.runtime.settings import load_settings

    settings, colour = load_settings(), _MARKS[mark.lower()] if mark else None

    async def locally(database: "Database") -> None:
        from fliplog.application.agents import own_agent
        from fliplog.bootstrap import ensure_services

        async with ensure_services(database) as url:
            agent = await own_agent(database.ledger, user_name(), note)
            token = await database.token(agent.agent_id)
            await play_match(url, token, opponent, size, colour)

    if settings.token:
        logs.configure("warning")
        token = settings.token.get_secret_value()
        run_loop(play_match(settings.url, token, opponent, size, colour))
    else:
        on_database(locally)
