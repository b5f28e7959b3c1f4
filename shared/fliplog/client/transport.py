"""The interface of the HTTP and Kafka sessions, and what they share: deduplication and retries."""

import asyncio
import logging
import random
import secrets
import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol

import msgspec
from lru import LRU

from fliplog.client.errors import ClientError
from fliplog.domain.clock import Clock
from fliplog.domain.commands import Move, Resign, Seek
from fliplog.domain.match.view import View
from fliplog.protocol.messages import Receipt, Turn
from fliplog.protocol.notes import FaultReport, Note
from fliplog.protocol.signatures import agent_of

Action = Move | Resign | dict[str, Any]
ClockTerms = Clock | Mapping[str, int] | None

MAX_REMEMBERED_ENDINGS = 100_000
MAX_PAUSE_SECONDS = 1.0
"""Short, since a player's clock runs again as soon as the server is back."""

log = logging.getLogger("fliplog.client")


class Transport(AbstractAsyncContextManager["Transport"], Protocol):
    """One agent's connection. It retries for `patience` seconds, or for ever if that is None."""

    agent_id: str
    patience: float | None

    async def begin(self) -> list[str]:
        """Make first contact. Gives the matches that are known to await a move of ours."""

    async def announce(self) -> None:
        """Let the arena know that the agent is there, so that it starts the games that wait."""

    def stream_turns(self) -> AsyncGenerator[Turn[View], None]:
        """Yield each turn and each ending once, for ever."""

    async def act(self, match_id: str, action: Action, turn_number: int | None) -> Receipt: ...

    def note(
        self, match_id: str, turn_number: int, note: Note | None, fault: FaultReport | None = None
    ) -> None:
        """Queue a note, a fault or both. It never blocks or raises; leaving flushes the queue."""

    async def find_match(self, terms: Seek) -> str:
        """Seek until there is a match, and give its id."""


class TurnTracker:
    """Tells a new turn from a repeated or an outdated one. `open` has each match's latest."""

    def __init__(self) -> None:
        self.open: dict[str, Turn[View] | None] = {}
        self.ended: LRU[str, None] = LRU(MAX_REMEMBERED_ENDINGS)
        self._epoch: str | None = None

    def set_epoch(self, epoch: str | None) -> None:
        """Note the log's epoch. After a backup was restored, answered turns may be open again."""
        if self._epoch not in (None, epoch):
            self.open = dict.fromkeys(self.open)
            self.ended.clear()
        self._epoch = epoch

    def is_new(self, turn: Turn[View]) -> bool:
        latest = self.open.get(turn.match_id)
        if turn.match_id in self.ended:
            return False
        if turn.result:
            self.open.pop(turn.match_id, None)
            self.ended[turn.match_id] = None
        elif latest and turn.view.turn_number <= latest.view.turn_number:
            return False
        else:
            self.open[turn.match_id] = turn
        return True


def new_key() -> str:
    return secrets.token_hex(12)


def agent_of_token(token: str) -> str:
    agent_id = agent_of(token)
    if agent_id is None:
        raise ClientError(
            "That is not a Fliplog token. Set FLIPLOG_TOKEN to what `fliplog agent add NAME` "
            "prints, which begins with `flp.`.",
            "unauthenticated",
        )
    return agent_id


def seek_terms(opponent: str | None, size: int, clock: ClockTerms, mark: str | None) -> Seek:
    """Build a `Seek`. Raises ClientError for terms that the server would refuse."""
    timing = msgspec.to_builtins(clock) if isinstance(clock, Clock) else clock
    if isinstance(timing, Mapping) and (unknown := timing.keys() - Clock.__struct_encode_fields__):
        known = ", ".join(Clock.__struct_encode_fields__)
        raise ClientError(f"Cannot seek such a game: a clock has {known}, not {min(unknown)!r}.")
    wanted = {"opponent": opponent, "size": size, "clock": timing, "mark": mark}
    try:
        return msgspec.convert(wanted, Seek)
    except msgspec.ValidationError as error:
        raise ClientError(f"Cannot seek such a game: {error}.") from None


class Retries:
    """Backoff with jitter, for `patience` seconds from the first failure (None: for ever).

    One that retries for ever and `warns` logs each outage once.
    """

    def __init__(self, address: str, patience: float | None, warns: bool = False) -> None:
        self._address, self._patience, self._warns = address, patience, warns
        self.succeeded()

    def succeeded(self) -> None:
        self._since: float | None = None
        self._pause, self._has_warned = 0.05, False

    async def failed(self, cause: object, retry_after: float = 0) -> None:
        """Wait for the next attempt, or raise ClientError if patience has run out."""
        self._since = self._since or time.monotonic()
        lasted, why = time.monotonic() - self._since, str(cause) or type(cause).__name__
        if self._patience is not None and lasted + retry_after >= self._patience:
            raise ClientError(
                f"Cannot reach {self._address} ({why}). "
                "Check the address, and that the server is running (`fliplog serve`).",
                "unreachable",
            )
        if (
            self._warns
            and self._patience is None
            and lasted > MAX_PAUSE_SECONDS
            and not self._has_warned
        ):
            log.warning("Cannot reach %s (%s); trying until it is back.", self._address, why)
            self._has_warned = True
        await asyncio.sleep(max(retry_after, self._pause * random.uniform(0.5, 1)))
        self._pause = min(MAX_PAUSE_SECONDS, 2 * self._pause)
