"""The `replay` command: a match turn by turn, from the log alone."""

import sys
from typing import Annotated

import typer

from fliplog.application.database import Database
from fliplog.application.ids import find_match_id
from fliplog.application.replay import Frame, rejected_tries
from fliplog.application.replay import replay as read_frames
from fliplog.cli.options import JsonFlag, MatchArgument
from fliplog.cli.replay.frames import picture, print_frames, seat_of
from fliplog.cli.replay.stepping import has_keys, step_through
from fliplog.cli.running import on_database
from fliplog.display.terminal import console
from fliplog.errors import UsageError
from fliplog.store.queries.command_history import Tries


def _check_speed(speed: float | None) -> float | None:
    if speed is not None and not 0.01 <= speed <= 1000:
        raise typer.BadParameter("it must be from 0.01 to 1000")
    return speed


def replay(
    match: MatchArgument,
    at: Annotated[int | None, typer.Option(min=0, help="Only this turn number.")] = None,
    viewer: Annotated[
        str | None, typer.Option("--as", metavar="AGENT", help="As this player saw it.")
    ] = None,
    speed: Annotated[
        float | None,
        typer.Option(callback=_check_speed, help="On a terminal, play this many moves a second."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Replay a match from its log; on a terminal, step with the arrow keys.

    With --json: a view, or else an event, on each line.
    """

    async def read(database: Database) -> tuple[list[Frame], Tries]:
        store = database.store
        match_id = await find_match_id(store, match)
        frames = await read_frames(store, match_id)
        return frames, await rejected_tries(store, match_id, frames[0].match)

    frames, tries = on_database(read)
    last, out = len(frames) - 1, console()
    if at is not None and at > last:
        raise UsageError(f"This match's turns run from 0 to {last}.")
    mark = seat_of(viewer, frames[0].match) if viewer else None
    watched = sys.stdout.isatty() and not out.is_dumb_terminal and not as_json and at is None
    if watched and (speed or has_keys()):
        step_through(lambda turn: picture(frames[turn], mark, out, tries), last, speed, out)
    else:
        shown = frames if at is None else frames[at : at + 1]
        print_frames(shown, mark, as_json, tries)
