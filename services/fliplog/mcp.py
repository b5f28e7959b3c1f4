"""The Model Context Protocol server on stdio, through which a language model plays.

A tool's docstring is the description that the model reads, and every failure is put into words.
"""

import asyncio
import functools
import inspect
import io
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field
from rich.console import Console

from fliplog.client.errors import ClientError
from fliplog.client.session import SeekReport, Session
from fliplog.display import narration
from fliplog.display.board import PLAIN_LEGEND, draw
from fliplog.display.terminal import json_line
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.clock import DEFAULT_CLOCK
from fliplog.domain.match.state import Result
from fliplog.domain.match.view import View
from fliplog.errors import UnavailableError, UsageError
from fliplog.rules import Mark, NotationError, Square, parse_square
from fliplog.rules.squares import COLOURS

INSTRUCTIONS = (
    "Play Reversi (Othello) in a Fliplog arena. Call start_match, then make_move again and again "
    "until an answer says that the match is over. Each answer ends with what to do next."
)
WAIT_SECONDS = 25
RETRY_SECONDS = 8
SPARE_SECONDS = 10
FIRST_CONTACT_SECONDS = 2
LEAVING_SECONDS = 1.5
LONGEST_LIST = 20
RULES = """\
Reversi is for two players, Black (B) and White (W), on a square board, usually 8 by 8. It starts
with two discs of each colour in the centre, and Black moves first.

A move puts a disc on an empty square. From there, at least one straight or diagonal line must run
over one or more opposing discs, with no gap, to a disc of your own. All such lines flip to your
colour. You cannot pass: a player with no legal move is skipped, and the other moves again.

The match ends when neither can move. More discs wins; equal is a draw. You may resign at any time.
You lose if you overrun the clock, which is ten minutes a move unless the match has another.
An illegal move is rejected, and you may try again, though a match may limit how often.

A square is a column letter and a row number, with a1 at the top left. As numbers, row and col
count from 0: d3 is row 2, col 3."""
_NO_COLOUR = Console(file=io.StringIO(), color_system=None)

_Tool = Callable[..., Awaitable[str]]
MatchId = Annotated[
    str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$", description="The match's whole id.")
]
Wait = Annotated[int, Field(ge=0, le=WAIT_SECONDS, description="The longest time to wait.")]
Line = Annotated[int | None, Field(strict=True, description="From 0, in place of `square`.")]


async def serve(url: str, token: str, signing_key: str | None = None) -> None:
    """Serve until the client closes stdin. Open seeks go with it; matches can be taken up again."""
    async with Session(url, token, RETRY_SECONDS, signing_key=signing_key) as session:
        await _check_key_if_reachable(session)
        tools = Tools(session)
        server = MCPServer("fliplog", instructions=INSTRUCTIONS, version=version("fliplog"))
        reading = (tools.read_rules, tools.list_games, tools.wait_for_turn, tools.view_match)
        acting = (tools.start_match, tools.cancel_seeks, tools.make_move, tools.resign)
        for tool in (*reading, *acting):
            server.add_tool(
                _bounded(tool),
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
                await _bounded(tools.cancel_seeks, LEAVING_SECONDS)()


async def _check_key_if_reachable(session: Session) -> None:
    """Refuse to start with the wrong key. Any other failure is for a tool's answer to tell."""
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(session.check_key(), FIRST_CONTACT_SECONDS)
    except ClientError as error:
        if error.code == "bad_signature":
            raise


def _bounded(tool: _Tool, seconds: float = WAIT_SECONDS + SPARE_SECONDS) -> _Tool:
    """Give a tool a deadline, since a client gives up in a minute, and word its errors."""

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


class Tools:
    """One agent's tools. Each description of a match ends with what to do next."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._seeks: dict[tuple[str | None, int, Mark | None], SeekReport] = {}

    async def read_rules(self) -> str:
        """The rules of Reversi, and how squares are named."""
        return RULES

    async def list_games(self) -> str:
        """Whom you can play, who is seeking a match, and which matches wait for your move."""
        lines = [f"House bots, which start_match seats at once: {', '.join(HOUSE_BOTS)}."]
        me = self._session.agent_id
        seeks = [
            seek
            for seek in await self._session.open_seeks()
            if seek.agent_id != me and seek.opponent in (None, me) and seek.clock == DEFAULT_CLOCK
        ]
        for seek in seeks[:LONGEST_LIST]:
            terms = json_line({"opponent": seek.agent_id, "size": seek.size})
            lines.append(f"{seek.agent_id} seeks a match. To join, call start_match with {terms}.")
        turns = await self._session.turns(0)
        for turn in turns[:LONGEST_LIST]:
            lines.append(f"It is your turn in match {turn.match_id}. Call view_match.")
        if not seeks and not turns:
            lines.append("No one seeks a match with you, and no match waits for your move.")
        return "\n".join(lines)

    async def start_match(
        self,
        opponent: Annotated[
            str | None,
            Field(max_length=64, description=f"{', '.join(HOUSE_BOTS)}, or another agent's id."),
        ] = None,
        size: Annotated[int, Field(ge=4, le=26, multiple_of=2)] = 8,
        mark: Annotated[Mark | None, Field(description="B moves first.")] = None,
        wait_seconds: Wait = WAIT_SECONDS,
    ) -> str:
        """Start or join a match. A house bot (random is the weakest) accepts at once.

        Any other agent must seek you too. With no opponent, you meet anyone who seeks that size.
        While no one has come, calling again with the same arguments keeps the same seek.
        """
        await self._session.check_key()
        terms = (opponent, size, mark)
        if terms not in self._seeks:
            self._seeks[terms] = await self._session.seek(opponent, size=size, mark=mark)
        seek = await self._session.wait_for_seek(self._seeks[terms].seek_id, wait_seconds)
        if seek.status == "open":
            return (
                "No one has accepted yet. To go on waiting, call start_match again with the same "
                "arguments. To stop, call cancel_seeks. To play at once, name a house bot."
            )
        self._seeks.pop(terms, None)
        if seek.match_id is None:
            return f"No one came, and the seek is {seek.status}. Call start_match for a new one."
        return await self._show(seek.match_id, 0)

    async def cancel_seeks(self) -> str:
        """Withdraw each request of start_match that no one has accepted yet."""
        lines = ["You have no open seek now."]
        for terms, seek in list(self._seeks.items()):
            # A refusal means that the seek has made its match, which the next look shows.
            with suppress(UsageError):
                await self._session.cancel_seek(seek.seek_id)
            if match_id := (await self._session.wait_for_seek(seek.seek_id, 0)).match_id:
                lines.append(f"One had already made match {match_id}. Call view_match.")
            self._seeks.pop(terms, None)
        return "\n".join(lines)

    async def wait_for_turn(
        self, match_id: MatchId | None = None, wait_seconds: Wait = WAIT_SECONDS
    ) -> str:
        """Wait until it is your turn or the match is over, and show the board.

        Without a match_id, wait for your turn in any match, such as one that an operator made.
        """
        if match_id:
            return await self._show(match_id, wait_seconds)
        for turn in await self._session.turns(wait_seconds):
            return _describe(turn.match_id, turn.view, turn.result, turn.deadline)
        return "No match waits for your move. Call wait_for_turn again, or start_match."

    async def view_match(self, match_id: MatchId) -> str:
        """Show a match of yours as it stands: the whole view as JSON, and the board as text."""
        return await self._show(match_id, 0, with_json=True)

    async def make_move(
        self,
        match_id: MatchId,
        turn_number: Annotated[
            int, Field(ge=0, description="The turn_number shown with the board that you answer.")
        ],
        square: Annotated[str | None, Field(description="A legal move, such as d3.")] = None,
        row: Line = None,
        col: Line = None,
        wait_seconds: Wait = WAIT_SECONDS,
    ) -> str:
        """Place a disc, wait for the opponent's reply, and show the new board.

        Give `square`, or `row` and `col`. Repeating a call never moves twice. An illegal move is
        rejected with the list of legal moves.
        """
        try:
            chosen = _chosen(square, row, col)
        except NotationError as error:
            raise await self._rejection(match_id, "malformed", f"{error}.") from None
        move = {"type": "move", "row": chosen.row, "col": chosen.col}
        receipt = await self._session.act(match_id, move, turn_number)
        if receipt.code:
            raise await self._rejection(match_id, receipt.code, receipt.message)
        return f"You played {chosen}.\n{await self._show(match_id, wait_seconds)}"

    async def resign(self, match_id: MatchId) -> str:
        """Give up a match, and lose it. This cannot be undone."""
        receipt = await self._session.act(match_id, {"type": "resign"}, None)
        if receipt.code:
            raise await self._rejection(match_id, receipt.code, receipt.message)
        return await self._show(match_id, 0)

    async def _rejection(self, match_id: str, code: str, message: str | None) -> UsageError:
        return UsageError(f"Rejected ({code}): {message}\n{await self._show(match_id, 0)}")

    async def _show(self, match_id: str, wait: int, with_json: bool = False) -> str:
        turns = await self._session.turns(wait, match_id)
        view = turns[0].view if turns else await self._session.view(match_id)
        if not turns and view.current_player is None:  # It ended between the two looks.
            return await self._show(match_id, 1, with_json)
        result, deadline = (turns[0].result, turns[0].deadline) if turns else (None, None)
        text = _describe(match_id, view, result, deadline)
        if with_json:
            return f"The view as JSON, with squares as [row, col]: {json_line(view)}\n\n{text}"
        return text


def _describe(match_id: str, view: View, result: Result | None, deadline: str | None) -> str:
    lines = [
        f"Match {match_id}, turn_number {view.turn_number}. "
        f"You are {COLOURS[view.your_mark]} ({view.your_mark}).",
        *narration.unseen_moves(view),
        draw(view, _NO_COLOUR, view.valid_moves).plain,
        f"* legal move   . empty   {PLAIN_LEGEND}",
        narration.score(view),
    ]
    if result:
        lines.append(f"The match is over. {narration.verdict(result, view)}")
    elif view.is_your_turn:
        due = f" before {deadline}" if deadline else ""
        lines += [
            narration.legal_moves(view),
            f"Your turn. Call make_move with turn_number {view.turn_number}{due}.",
        ]
    else:
        lines.append(f"{view.current_player} is to move. Call wait_for_turn.")
    return "\n".join(lines)


def _chosen(square: str | None, row: int | None, col: int | None) -> Square:
    if square is None and row is not None and col is not None:
        return Square(row, col)
    if square is None:
        raise NotationError("give a square such as d3, or both row and col")
    chosen = parse_square(square)
    if row not in (None, chosen.row) or col not in (None, chosen.col):
        raise NotationError(f"{chosen} is row {chosen.row}, col {chosen.col}; give only one form")
    return chosen
