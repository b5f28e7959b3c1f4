"""`gtp`: a house bot as an engine for other programs."""

import sys
from typing import Annotated

import typer

from fliplog.display.terminal import note

LONGEST_LINE = 4096


def gtp(
    bot: Annotated[str, typer.Option(metavar="NAME", help="The house bot to play.")] = "master",
    think_ms: Annotated[
        int, typer.Option(min=1, max=3_600_000, metavar="N", help="The most time for a move.")
    ] = 1000,
) -> None:
    """Speak the Go Text Protocol on stdin and stdout, so that any program can use a house bot."""
    from fliplog.cli.gtp.session import Session
    from fliplog.engine.bots import BOTS

    if bot not in BOTS:
        raise typer.BadParameter(f"choose from {', '.join(BOTS)}", param_hint="--bot")
    session, read = Session(bot, think_ms, note), sys.stdin.buffer.readline
    while not session.has_quit and (line := read(LONGEST_LINE + 1)):
        if len(line) <= LONGEST_LINE:
            reply = session.answer(line.decode("utf-8-sig", "replace"))
        else:
            while line and not line.endswith(b"\n"):
                line = read(LONGEST_LINE)
            reply = f"? the line is longer than {LONGEST_LINE} bytes"
        if reply is not None:
            print(reply, end="\n\n", flush=True)
