"""`fliplog mcp`: a language model plays through the Model Context Protocol."""

import asyncio
import sys

from fliplog.display.terminal import note
from fliplog.errors import UsageError
from fliplog.runtime import logs
from fliplog.runtime.settings import load_settings


def mcp() -> None:
    """Let an LLM play as the agent of FLIPLOG_TOKEN: an MCP server on stdin and stdout."""
    try:
        from fliplog.mcp import serve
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
    asyncio.run(serve(settings.url, settings.token.get_secret_value(), settings.signing_key))
