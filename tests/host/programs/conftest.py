import asyncio

import pytest

from fliplog.client.session import Session
from fliplog.host.programs.player import play_program


@pytest.fixture
async def url(arena):
    async with arena.running() as url:
        yield url


@pytest.fixture
def play(arena, url):
    """Host a program for one match. Gives its final turn and its incidents."""

    async def play(entrant, agent="alice", cores=1):
        incidents = []
        async with asyncio.timeout(60), Session(url, arena.tokens[agent]) as session:
            [final] = await play_program(
                session,
                entrant,
                cores=asyncio.Semaphore(cores),
                on_incident=incidents.append,
                on_result=lambda final: None,
                games=1,
            )
        return final, incidents

    return play
