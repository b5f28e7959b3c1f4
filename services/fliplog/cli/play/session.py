"""`fliplog play`: finding a person's match, playing it, and leaving nothing open."""

import asyncio
import signal
from collections.abc import Awaitable
from contextlib import suppress
from typing import Annotated

import typer

from fliplog.application.agents import own_agent
from fliplog.application.database import Database
from fliplog.bootstrap import ensure_services
from fliplog.cli.options import SizeOption
from fliplog.cli.play.dialogue import Dialogue, LeavingError
from fliplog.cli.running import on_database
from fliplog.client.session import SeekReport, Session
from fliplog.display import narration
from fliplog.display.terminal import note
from fliplog.domain.match.view import View
from fliplog.errors import UsageError
from fliplog.protocol.messages import Turn
from fliplog.rules import Mark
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
        run_loop(_play_match(settings.url, token, opponent, size, colour))
    else:
        on_database(locally)


async def _play_match(url: str, token: str, opponent: str, size: int, mark: Mark | None) -> None:
    """Play one match. However the person leaves, the seek is withdrawn or the match resigned."""
    async with Session(url, token, FIRST_CONTACT_SECONDS) as session:
        await session.turns()  # A wrong URL or token is told at once; later we outwait a restart.
        session.patience = OUTAGE_SECONDS
        player = _Player(session, Dialogue())
        seeking = asyncio.create_task(session.seek(opponent, size, mark=mark))
        try:
            with suppress(LeavingError):
                await until_signalled(player.play(seeking), _ENDING_SIGNALS)
        finally:
            if not player.over:
                await player.leave(seeking)


class _Player:
    """The person's side of the match. It is `over` once there is nothing left to withdraw."""

    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        self.over = False
        self._session, self._dialogue = session, dialogue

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
