"""An arena inside the test's own process, on either store."""

import asyncio
import inspect
import itertools
import json

import pytest

from fliplog import bootstrap
from fliplog.bootstrap import open_database
from fliplog.domain.commands import CreateMatch, RegisterAgent
from fliplog.features.operations.setup import upgrade_database
from fliplog.ledger.execute import Answered, Incoming, Ledger, trusted
from fliplog.protocol.commands import read_command
from fliplog.protocol.signatures import sign
from fliplog.runtime.clock import now
from fliplog.runtime.settings import load_settings
from fliplog.store.connection import connect

SECRET = "the secret for tests, which guards nothing"
RESIGN = {"type": "resign"}

both_stores = pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
on_postgres = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)


def move(row, col):
    return {"type": "move", "row": row, "col": col}


async def until(condition, seconds=60):
    """Wait for a condition, plain or async, and give its value."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.02)


class Arena:
    """A database with the agents alice and bob. No service runs until `running` says so."""

    def __init__(self, database):
        self.database, self.store = database, database.store
        self.ledger = self.another_ledger()
        self.tokens = {}
        self._ids = itertools.count(1)

    def another_ledger(self, **options):
        return Ledger(self.store, self.database.identity, SECRET, **options)

    async def order(self, action, match_id=None):
        """An operator's command, by a ledger of its own as from the command line."""
        return await self.database.ledger.submit("@cli:test", action, match_id)

    async def attempt(self, actor, action, match_id=None):
        """The receipt of a trusted command, accepted or not."""
        [answered] = await self.ledger.execute([trusted(actor, action, now(), match_id)])
        return answered.receipt

    async def add(self, agent_id, role="player"):
        await self.order(RegisterAgent(agent_id, role))
        self.tokens[agent_id] = await self.database.token(agent_id)
        return self.tokens[agent_id]

    async def match(self, black="alice", white="bob", **options):
        return (await self.order(CreateMatch(black, white, **options))).match_id

    def entry(self, agent_id, match_id, action, turn=None, command_id=None, at=None):
        """A signed command, as the command service hands it to the ledger."""
        text = json.dumps(
            {
                "commandId": command_id or f"c{next(self._ids)}",
                "agentId": agent_id,
                "matchId": match_id,
                "turnNumber": turn,
                "action": action,
            }
        )
        signature = sign(self.tokens[agent_id], "command", text.encode())
        return Incoming(read_command(text), text, at or now(), text.encode(), signature)

    async def send(self, *args, **kwargs):
        """The receipt of one signed command, or else why it got none."""
        [outcome] = await self.ledger.execute([self.entry(*args, **kwargs)])
        return outcome.receipt if isinstance(outcome, Answered) else outcome

    async def state(self, stream_id):
        return (await self.ledger.streams.fresh([stream_id]))[stream_id].state

    async def result(self, match_id):
        return (await self.state(match_id)).result

    async def events(self, stream_id):
        return [json.loads(body) for _, body in await self.store.streams({stream_id: 1})]

    async def sql(self, statement):
        def run(connection):
            result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None

        return await self.store.write(run)

    def running(self, *services):
        """Run some services, or all, on an in-process queue. Gives the gateway's URL."""
        return bootstrap.running(self.database, services or bootstrap.SERVICES)


@pytest.fixture
def database_url(request, monkeypatch, fliplog_home):
    """SQLite, unless the test is marked `both_stores` or `on_postgres`. Also in the environment."""
    on = getattr(request, "param", "sqlite")
    sqlite = f"sqlite:///{fliplog_home / 'fliplog.db'}"
    url = sqlite if on == "sqlite" else request.getfixturevalue("postgres_url")
    monkeypatch.setenv("FLIPLOG_DATABASE_URL", url)
    monkeypatch.setenv("FLIPLOG_SECRET", SECRET)
    return url


@pytest.fixture
async def arena(database_url):
    store = connect(database_url)
    await upgrade_database(store, lambda: SECRET)
    await store.close()
    async with open_database(load_settings()) as database:
        arena = Arena(database)
        for agent_id in ("alice", "bob"):
            await arena.add(agent_id)
        yield arena
