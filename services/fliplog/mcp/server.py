"""The MCP server on stdio. It gives each tool a deadline, and turns its errors into messages."""

import asyncio
import functools
import inspect
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.metadata import version

from fliplog.client.errors import ClientError
from fliplog.client.session import Session
from fliplog.domain.clock import Clock
from fliplog.errors import UnavailableError, UsageError
from fliplog.mcp.tools import WAIT_SECONDS, Tools
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

INSTRUCTIONS = (
    "Play Reversi (Othello) in a Fliplog arena. Call start_match, then make_move again and again "
    "until an answer says that the match is over. Each answer ends with what to do next."
)
RETRY_SECONDS = 8
SPARE_SECONDS = 10
FIRST_CONTACT_SECONDS = 2
LEAVING_SECONDS = 1.5

_Tool = Callable[..., Awaitable[str]]


async def serve(
    url: str, token: str, signing_key: str | None, clock: Clock, hide_legal_moves: bool
) -> None:
    """Serve until the client closes stdin. Open seeks go with it; matches can be taken up again."""
    async with Session(url, token, RETRY_SECONDS, signing_key=signing_key) as session:
        await _check_key_if_reachable(session)
        tools = Tools(session, clock, hide_legal_moves)
        server = MCPServer("fliplog", instructions=INSTRUCTIONS, version=version("fliplog"))
        reading = (tools.read_rules, tools.list_games, tools.wait_for_turn, tools.view_match)
        acting = (tools.start_match, tools.cancel_seeks, tools.make_move, tools.resign)
        for tool in (*reading, *acting):
            server.add_tool(
                _with_deadline(tool),
                description=inspect.getdoc(tool),
                annotations=ToolAnnotations(
                    read_only_hint=tool in reading, destructive_hint=tool == tools.resign
                ),
                structured_output=False,
            )
        try:
            await server.run_stdio_async()
        finally:
            with suppress(ToolError):
                await _with_deadline(tools.cancel_seeks, LEAVING_SECONDS)()


async def _check_key_if_reachable(session: Session) -> None:
    """Refuse to start with the wrong key. Any other failure is for a tool's answer to tell."""
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(session.check_key(), FIRST_CONTACT_SECONDS)
    except ClientError as error:
        if error.code == "bad_signature":
            raise


def _with_deadline(tool: _Tool, seconds: float = WAIT_SECONDS + SPARE_SECONDS) -> _Tool:
    """Give a tool a deadline, since a client gives up in a minute, and explain its errors."""

    @functools.wraps(tool)
    async def bounded(**arguments: object) -> str:
        try:
            async with asyncio.timeout(seconds):
                return await tool(**arguments)
        except TimeoutError:
            raise ToolError(
                "The server does not answer. Repeating this call is safe for a move; "
                "before starting another match, call list_games."
            ) from None
        except (UsageError, UnavailableError) as error:
            raise ToolError(str(error)) from None

    return bounded
