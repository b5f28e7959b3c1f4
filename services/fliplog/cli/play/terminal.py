"""`fliplog play`: finding a person's match, playing it in a dialogue, and leaving nothing open."""

import asyncio
import os
import re
import signal
import threading
from collections.abc import Awaitable, Iterator
from contextlib import suppress
from typing import Annotated, NoReturn

import typer

from fliplog.bootstrap import ensure_services
from fliplog.cli.options import SizeOption
from fliplog.cli.running import on_database
from fliplog.client.session import SeekReport, Session
from fliplog.display import narration
from fliplog.display.board import PLAIN_LEGEND, draw
from fliplog.display.terminal import console, note, printable
from fliplog.domain.match.view import View
from fliplog.errors import UsageError
from fliplog.features.accounts.agents import own_agent
from fliplog.features.database import Database
from fliplog.protocol.messages import Turn
from fliplog.rules import Mark, NotationError, Square, parse_square
from fliplog.rules.squares import COLOURS
from fliplog.runtime import logs
from fliplog.runtime.lifetime import first_completed
from fliplog.runtime.process import run_loop, until_signalled, user_name
from fliplog.runtime.settings import load_settings

_MARKS: dict[str, Mark] = {"b": "B", "black": "B", "w": "W", "white": "W"}
LONG_POLL_SECONDS = 25
FIRST_CONTACT_SECONDS = 3
LEAVING_SECONDS = 5
OUTAGE_SECONDS = 120
POLL_SECONDS = 1
QUIET_SECONDS = 3
_ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]

HELP = """\
  d3 or D3   place a disc in column d, row 3
  2 3        the same square, as row and column counted from 0
  resign     give up the match; so do quit, Ctrl-D and Ctrl-C
A disc must trap a straight line of opposing discs against one of yours, and they flip.
A player with no legal move is skipped. When neither can move, more discs wins.
You have ten minutes for each move."""

MAX_LINE_LENGTH = 200
_STDIN = 0
_ROW_AND_COL = re.compile(r"(-?\d{1,3})[ \t,]+(-?\d{1,3})", re.ASCII)
_LEAVING = ("resign", "quit", "exit", "q")
_HELPING = ("help", "?", "h")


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

    settings, colour = load_settings(), _MARKS[mark.lower()] if mark else None

    async def locally(database: Database) -> None:
        async with ensure_services(database) as url:
            agent = await own_agent(database.ledger, user_name(), note)
            token = await database.token(agent.agent_id)
            await _play_match(url, token, opponent, size, colour)

    if settings.token:
        logs.configure("warning")
        token = settings.token.get_secret_value()
        run_loop(_play_match(settings.url, token, opponent, size, colour, settings.signing_key))
    else:
        on_database(locally)


async def _play_match(
    url: str,
    token: str,
    opponent: str,
    size: int,
    mark: Mark | None,
    signing_key: str | None = None,
) -> None:
    """Play one match. However the person leaves, the seek is withdrawn or the match resigned."""
    async with Session(url, token, FIRST_CONTACT_SECONDS, signing_key=signing_key) as session:
        # A wrong URL, token or key is told at once; later we outwait a restart.
        await session.check_key()
        session.patience = OUTAGE_SECONDS
        player = _Player(session)
        seeking = asyncio.create_task(session.seek(opponent, size, mark=mark))
        try:
            with suppress(LeavingError):
                await until_signalled(player.play(seeking), _ENDING_SIGNALS)
        finally:
            if not player.over:
                await player.leave(seeking)


class _Player:
    """The person's side of the match. It is `over` once there is nothing left to withdraw."""

    def __init__(self, session: Session) -> None:
        self.over = False
        self._session, self._dialogue = session, Dialogue()

    async def play(self, seeking: Awaitable[SeekReport]) -> None:
        # Leaving needs the answer too, to know what there is to withdraw.
        seek = await asyncio.shield(seeking)
        match_id = await first_completed(self._matched(seek), self._dialogue.idle())
        self._dialogue.greet(match_id, await self._session.view(match_id), seek.opponent)
        while not self.over:
            turn = await first_completed(self._next_turn(match_id), self._dialogue.idle())
            self._dialogue.show(turn)
            self.over = turn.result is not None
            if not self.over:
                await self._answer(turn)

    async def leave(self, seeking: Awaitable[SeekReport]) -> None:
        try:
            async with asyncio.timeout(LEAVING_SECONDS):
                final = await self._withdraw(await seeking)
        except TimeoutError:
            raise UsageError(
                "The server did not hear that you left. The match will end on time."
            ) from None
        with suppress(OSError):  # The terminal may be gone.
            self._dialogue.say(final, "bold")

    async def _matched(self, seek: SeekReport) -> str:
        if seek.status == "open":
            note(
                f"Waiting up to ten minutes for {seek.opponent} to seek a match on\n"
                f"{seek.size}×{seek.size} with {seek.agent_id} or with anyone. Ctrl-C gives up."
            )
        while seek.status == "open":
            seek = await self._session.wait_for_seek(seek.seek_id, LONG_POLL_SECONDS)
        if seek.match_id is None:
            self.over = True
            raise UsageError(f"No match with {seek.opponent}: the seek is {seek.status}.")
        return seek.match_id

    async def _next_turn(self, match_id: str) -> Turn[View]:
        turns = await self._session.turns(QUIET_SECONDS, match_id)
        if not turns:
            self._dialogue.say("Waiting for your opponent to move...", "dim")
        while not turns:
            turns = await self._session.turns(LONG_POLL_SECONDS, match_id)
        return turns[0]

    async def _answer(self, turn: Turn[View]) -> None:
        square = await first_completed(self._dialogue.ask(turn.view), self._turn_closed(turn))
        if square is None:
            return
        move = {"type": "move", "row": square.row, "col": square.col}
        receipt = await self._session.act(turn.match_id, move, turn.view.turn_number)
        if receipt.code:
            self._dialogue.say(receipt.message or receipt.code)
        else:
            self._dialogue.say(f"You played {square}.")

    async def _turn_closed(self, turn: Turn[View]) -> None:
        """Return if the turn closes while the person thinks, as when the opponent resigns."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            view = await self._session.view(turn.match_id)
            if not view.is_your_turn or view.turn_number != turn.view.turn_number:
                return

    async def _withdraw(self, seek: SeekReport) -> str:
        if seek.status == "open":
            # A refusal means that the seek has made its match, which the next look shows.
            with suppress(UsageError):
                await self._session.cancel_seek(seek.seek_id)
            seek = await self._session.wait_for_seek(seek.seek_id, 0)
        if seek.match_id is None:
            return "Your seek is withdrawn."
        receipt = await self._session.act(seek.match_id, {"type": "resign"}, None)
        if receipt.code not in (None, "match_over"):
            raise UsageError(receipt.message)
        final = await self._next_turn(seek.match_id)
        assert final.result
        return narration.verdict(final.result, final.view)


class LeavingError(Exception):
    """The person has asked to stop, or their input has ended."""


class Keyboard:
    """A reader of standard input by lines, which does not block the event loop; None at its end.

    A cancelled call loses no line. A line is cut off at MAX_LINE_LENGTH bytes.
    """

    def __init__(self) -> None:
        self.is_terminal = os.isatty(_STDIN)
        self._line: str | None = None
        self._arrived, self._wanted = asyncio.Event(), threading.Semaphore()
        loop = asyncio.get_running_loop()
        # A daemon, and not the loop's executor, so that leaving never waits for the Enter key.
        threading.Thread(target=self._feed, args=[loop], daemon=True).start()

    async def peek(self) -> str | None:
        """Wait for the next line, and leave it to be read."""
        await self._arrived.wait()
        return self._line

    async def read(self) -> str | None:
        line = await self.peek()
        if line is not None:
            self._arrived.clear()
            self._wanted.release()
        return line

    def _feed(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # The loop may close at any moment.
            for line in _typed():
                self._wanted.acquire()
                self._line = line
                loop.call_soon_threadsafe(self._arrived.set)


def _typed() -> Iterator[str | None]:
    """Read lines unbuffered: a thread that waits in `sys.stdin` holds a lock that exit needs."""
    line = bytearray()
    with suppress(OSError):
        while byte := os.read(_STDIN, 1):
            if byte == b"\n":
                yield line.decode("utf-8-sig", "replace").strip()
                line.clear()
            elif len(line) < MAX_LINE_LENGTH:
                line += byte
    if line:
        yield line.decode("utf-8-sig", "replace").strip()
    yield None


class Dialogue:
    """The terminal's side of one match."""

    def __init__(self) -> None:
        self._keyboard, self._out = Keyboard(), console()
        self._discs_seen = 0

    def say(self, text: str, style: str = "") -> None:
        self._out.print(printable(text), style=style)

    def greet(self, match_id: str, view: View, opponent: str | None) -> None:
        colour = COLOURS[view.your_mark]
        self.say(f"You are {colour}, against {opponent}, in match {match_id}.", "bold")
        plain = self._out.no_color or not self._out.color_system
        legend = PLAIN_LEGEND if plain else "orange: last move   light green: flipped"
        self.say(f"* legal move   {legend}")
        self.say("Type a square such as d3, or help, or resign.")

    def show(self, turn: Turn[View]) -> None:
        view = turn.view
        for line in narration.unseen_moves(view, self._discs_seen):
            self.say(line, "bold yellow" if "skipped" in line else "")
        self._discs_seen = narration.discs(view)
        self._out.print("", draw(view, self._out, view.valid_moves), "", sep="\n")
        self.say(narration.score(view))
        if turn.result:
            self.say(narration.verdict(turn.result, view), "bold")
        else:
            self.say(narration.legal_moves(view))

    async def ask(self, view: View) -> Square:
        """Prompt until a legal move is typed. Raises LeavingError."""
        while True:
            line = await self._prompt(f"{COLOURS[view.your_mark]}> ")
            if line.lower() in _LEAVING:
                raise LeavingError
            if line.lower() in _HELPING:
                self._out.print(HELP)
            elif line:
                square = _square(line)
                if square and square in view.valid_moves:
                    return square
                self.say(f"{_fault(line, square, view)} {narration.legal_moves(view)}")

    async def idle(self) -> NoReturn:
        """Let the person leave out of turn. A move that is typed early is kept for their turn."""
        while self._keyboard.is_terminal:
            line = await self._keyboard.peek()
            if line is None or line.lower() in _LEAVING:
                raise LeavingError
            if line.lower() in _HELPING:
                self._out.print(HELP)
            elif _square(line):
                break
            elif line:
                self.say("It is not your turn yet. Wait, or type help or quit.")
            await self._keyboard.read()
        while True:
            await asyncio.Event().wait()

    async def _prompt(self, prompt: str) -> str:
        self._out.print(prompt, style="bold", end="")
        line = None
        try:
            line = await self._keyboard.read()
        finally:
            # Only the Enter key on a terminal ends the prompt's line by itself.
            if line is None or not self._keyboard.is_terminal:
                self.say(line or "")
        if line is None:
            raise LeavingError
        return line


def _square(line: str) -> Square | None:
    if found := _ROW_AND_COL.fullmatch(line):
        return Square(int(found[1]), int(found[2]))
    try:
        return parse_square(line)
    except NotationError:
        return None


def _fault(line: str, square: Square | None, view: View) -> str:
    if square is None:
        return f"{line[:20]!r} is not a square; type one such as d3, or help."
    if not (0 <= square.row < view.size and 0 <= square.col < view.size):
        return f"{line} is off the board."
    if view.board[square.row][square.col]:
        return f"{square} is taken."
    return f"{square} flips nothing."
