"""Running the entrants' programs of a hosted tournament."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable
from functools import partial

from fliplog.application.database import Database
from fliplog.client.errors import ClientError
from fliplog.client.session import Session
from fliplog.display.terminal import printable
from fliplog.programs.hosting import host
from fliplog.programs.player import Incident
from fliplog.programs.seat import Entrant
from fliplog.protocol.signatures import token_of
from fliplog.runtime.lifetime import Lifetime


class Programs:
    """Connects programs to a gateway, and tells `say` of their failures."""

    def __init__(self, database: Database, say: Callable[[str], None]) -> None:
        self._say = say
        self._database, self._thinking = database, asyncio.Semaphore(os.cpu_count() or 1)
        self._failures: Counter[str] = Counter()
        self._first: dict[str, Incident] = {}

    async def play(self, url: str, name: str, entrant: Entrant) -> None:
        """Play as one agent until cancelled. If its token is rotated, go on with the new one."""
        refused = None
        while token := await Lifetime().retry_while_unavailable(
            "token", partial(self._token, name)
        ):
            try:
                async with Session(url, token, patience=None) as session:
                    await host(
                        session,
                        entrant,
                        thinking=self._thinking,
                        on_incident=self._tell,
                        on_result=id,
                    )
            except ClientError as error:
                if token == refused:
                    self._say(printable(f"{name} can play no more: {error}"))
                    return
                refused = token

    def sum_up(self) -> None:
        for name, first in sorted(self._first.items()):
            count, match_id = self._failures[name], first.turn.match_id[:8]
            games = "1 game. In" if count == 1 else f"{count:,} games. In the first,"
            self._say(f"{name} failed in {games} {match_id}, it {first.error}.")

    async def _token(self, name: str) -> str | None:
        agent = await self._database.agent(name)
        return None if agent.revoked else token_of(self._database.secret, agent)

    def _tell(self, incident: Incident) -> None:
        """Count a failure. Only the first is shown, as a broken program fails alike each game."""
        if not incident.restarted:
            self._failures[name := incident.turn.agent_id] += 1
            if self._first.setdefault(name, incident) is incident:
                self._say(f"{name}: {incident}")
