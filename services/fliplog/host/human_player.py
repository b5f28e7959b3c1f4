"""Playing one match for a person at a terminal, and leaving no seek or match open afterwards."""

import asyncio
import signal
from collections.abc import Awaitable
from contextlib import suppress

from fliplog.client.session import SeekReport, Session
from fliplog.display import narration
from fliplog.display.dialogue import QuitError, TerminalDialogue
from fliplog.display.terminal import note
from fliplog.domain.match.view import View
from fliplog.errors import UsageError
from fliplog.protocol.messages import Turn
from fliplog.rules import Mark
from fliplog.runtime.lifetime import first_completed
from fliplog.runtime.process import until_signalled

LONG_POLL_SECONDS = 25
FIRST_CONTACT_SECONDS = 3
LEAVING_SECONDS = 5
OUTAGE_SECONDS = 120
POLL_SECONDS = 1
WAITING_NOTICE_SECONDS = 3
_ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


async def play_at_terminal(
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
        player = _HumanPlayer(session)
        seeking = asyncio.create_task(session.seek(opponent, size, mark=mark))
        try:
            with suppress(QuitError):
                await until_signalled(player.play(seeking), _ENDING_SIGNALS)
        finally:
            if not player.over:
                await player.leave(seeking)


class _HumanPlayer:
    """A person's side of one match. It is `over` once there is nothing to withdraw or resign."""

    def __init__(self, session: Session) -> None:
        self.over = False
        self._session, self._dialogue = session, TerminalDialogue()

    async def play(self, seeking: Awaitable[SeekReport]) -> None:
        # Leaving needs the answer too, to know what there is to withdraw.
        seek = await asyncio.shield(seeking)
        match_id = await first_completed(
            self._match_to_entries(seek), self._dialogue.watch_for_quit()
        )
        self._dialogue.greet(match_id, await self._session.view(match_id), seek.opponent)
        while not self.over:
            turn = await first_completed(self._next_turn(match_id), self._dialogue.watch_for_quit())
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

    async def _match_to_entries(self, seek: SeekReport) -> str:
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
        turns = await self._session.turns(WAITING_NOTICE_SECONDS, match_id)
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
        return narration.result_for_player(final.result, final.view)
