"""`fliplog mcp`: a language model plays through the Model Context Protocol."""

import asyncio
import sys
from typing import Annotated

import typer

from fliplog.cli import options
from fliplog.display.terminal import note
from fliplog.domain.clock import DEFAULT_CLOCK
from fliplog.errors import UsageError
from fliplog.runtime import logs
from fliplog.runtime.settings import load_settings


def mcp(
    hide_legal_moves: Annotated[
        bool, typer.Option("--hide-legal-moves", help="Never tell the model its legal moves.")
    ] = False,
    per_move_ms: options.PerMoveMs = None,
    initial_ms: options.InitialMs = None,
    increment_ms: options.IncrementMs = 0,
) -> None:
    """Let a language model play, through an MCP server on standard input and output.

    It plays as the agent of FLIPLOG_TOKEN, on the server at FLIPLOG_URL.
    """
    clock = options.clock_of(per_move_ms, initial_ms, increment_ms) or DEFAULT_CLOCK
    try:
        from fliplog.mcp.server import serve
    except ImportError as error:
        if (error.name or "").partition(".")[0] not in ("mcp", "mcp_types"):
            raise
        raise UsageError(
            "This command needs version 2 of the MCP SDK, which comes with Fliplog's extra `mcp`. "
            "Install it with: pip install 'mcp>=2,<3'"
        ) from None
    settings = load_settings()
    if not settings.token:
        raise UsageError(
            "Set FLIPLOG_TOKEN to the token of the agent that is to play, and FLIPLOG_URL to the "
            "server. To get a token: fliplog agent add NAME"
        )
    logs.configure("warning")
    if sys.stdin.isatty():
        note("Waiting for an MCP client, which normally starts this command itself. Ctrl-D ends.")
    token = settings.token
    asyncio.run(serve(settings.url, token, settings.signing_key, clock, hide_legal_moves))
