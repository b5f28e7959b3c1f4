"""`gtp`: a house bot as an engine for other programs."""

import sys
from typing import Annotated

import typer

from fliplog.display.terminal import note


def gtp(
    bot: Annotated[str, typer.Option(metavar="NAME", help="The house bot to play.")] = "master",
    think_ms: Annotated[
        int, typer.Option(min=1, max=3_600_000, metavar="N", help="The most time for a move.")
    ] = 1000,
) -> None:
    """Speak the Go Text Protocol on stdin and stdout, so that any program can use a house bot."""
    from fliplog.cli.gtp.session import GtpEngine
    from fliplog.engine.bots import BOTS

    if bot not in BOTS:
        raise typer.BadParameter(f"choose from {', '.join(BOTS)}", param_hint="--bot")
    for reply in GtpEngine(bot, think_ms, note).replies(sys.stdin.buffer):
        print(reply, end="\n\n", flush=True)
