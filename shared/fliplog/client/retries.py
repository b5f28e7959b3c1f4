"""Waiting between attempts, and knowing when to stop."""

import asyncio
import logging
import random
import time

from fliplog.client.errors import ClientError

LONGEST_PAUSE = 1.0
"""Short, since a player's clock runs again as soon as the server is back."""

log = logging.getLogger("fliplog.client")


class Retries:
    """One run of failures. `patience` is in seconds from the first; None is for ever."""

    def __init__(self, place: str, patience: float | None, loud: bool = False) -> None:
        self._place, self._patience, self._loud = place, patience, loud
        self.succeeded()

    def succeeded(self) -> None:
        self._since: float | None = None
        self._pause, self._told = 0.05, False

    async def failed(self, cause: object, retry_after: float = 0) -> None:
        """Wait for the next attempt, or raise ClientError if patience has run out."""
        self._since = self._since or time.monotonic()
        lasted, why = time.monotonic() - self._since, str(cause) or type(cause).__name__
        if self._patience is not None and lasted + retry_after >= self._patience:
            raise ClientError(
                f"Cannot reach {self._place} ({why}). "
                "Check the address, and that the server is running (`fliplog serve`).",
                "unreachable",
            )
        if self._loud and self._patience is None and lasted > LONGEST_PAUSE and not self._told:
            log.warning("Cannot reach %s (%s); trying until it is back.", self._place, why)
            self._told = True
        await asyncio.sleep(max(retry_after, self._pause * random.uniform(0.5, 1)))
        self._pause = min(LONGEST_PAUSE, 2 * self._pause)
