"""Playing a program at a gateway, as one agent."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from fliplog.client.runner import play_turns
from fliplog.client.session import Session, decode
from fliplog.domain.commands import Seek
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.view import View
from fliplog.programs.player import Incident, Player
from fliplog.programs.seat import Entrant
from fliplog.protocol.messages import Turn

# Leaves the limit on thinking to the semaphore that hosts may share.
_ALL_TURNS = 1 << 20


class _Events(JsonStruct, frozen=True):
    events: list[Any]


async def host(
    session: Session,
    entrant: Entrant,
    *,
    thinking: asyncio.Semaphore,
    on_incident: Callable[[Incident], object],
    on_result: Callable[[Turn[View]], object],
    seek: Seek | None = None,
    games: int | None = None,
) -> list[Turn[View]]:
    """Play until `games` matches have ended or until cancelled, and leave no process behind."""

    def finish(final: Turn[View]) -> None:
        player.finish(final)
        on_result(final)

    with closing(Player(entrant, partial(_events, session), on_incident, thinking)) as player:
        return await play_turns(
            session,
            player.answer,
            seek=seek,
            games=games,
            concurrency=_ALL_TURNS,
            on_result=finish,
        )


async def _events(session: Session, match_id: str) -> Sequence[Any]:
    return decode(await session.request("GET", f"/v1/matches/{match_id}/events"), _Events).events
