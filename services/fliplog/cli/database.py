"""Opening the database for a command, and acting on it as its operator."""

import asyncio
import getpass
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from fliplog.domain.agent import Agent
from fliplog.domain.commands import Action
from fliplog.ledger import founding
from fliplog.ledger.execute import Ledger
from fliplog.protocol.messages import Receipt
from fliplog.protocol.signatures import token_of
from fliplog.runtime import logs
from fliplog.runtime.errors import UsageError
from fliplog.runtime.process import tune
from fliplog.runtime.settings import Settings, load_settings
from fliplog.store import identity
from fliplog.store.contract import Store, connect
from fliplog.store.identity import Identity
from fliplog.store.schema import OldSchemaError

_T = TypeVar("_T")


@dataclass(frozen=True)
class Database:
    settings: Settings
    store: Store
    identity: Identity
    ledger: Ledger

    @property
    def secret(self) -> str:
        """Asked for only by commands that need it, and checked against the database."""
        return self.identity.check(self.settings.server_secret())

    async def order(self, action: Action, match_id: str | None = None) -> Receipt:
        """Execute an operator's command under the user's name. A rejection is a UsageError."""
        receipt = await self.ledger.submit(operator(), action, match_id)
        if receipt.code:
            raise UsageError(receipt.message)
        return receipt

    async def agent(self, agent_id: str) -> Agent:
        agent = await self.ledger.agent(agent_id) if agent_id.isprintable() else None
        if agent is None:
            raise UsageError(f"There is no agent {agent_id[:64]!r}. See: fliplog agent list")
        return agent

    async def token(self, agent_id: str) -> str:
        agent = await self.agent(agent_id)
        if agent.revoked:
            raise UsageError(f"The agent {agent.agent_id} was revoked, and has no token.")
        return token_of(self.secret, agent)


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    """Refuses a schema that is not ours. SQLite's is made or upgraded without asking."""
    url = settings.database()
    store = connect(url)
    try:
        try:
            log = await store.read(identity.read)
        except OldSchemaError:
            if not url.lower().startswith("sqlite"):
                raise
            log = await founding.upgrade(store, lambda: settings.server_secret(may_generate=True))
        yield Database(
            settings, store, log, Ledger(store, log.partitions, most_open=settings.max_open_matches)
        )
    finally:
        await store.close()


def on_database(command: Callable[[Database], Awaitable[_T]]) -> _T:
    """Run a short command with the database open."""

    async def opened() -> _T:
        settings = load_settings()
        quiet = "log_level" not in settings.model_fields_set
        logs.configure("warning" if quiet else settings.log_level)
        async with open_database(settings) as database:
            return await command(database)

    return run_loop(opened())


def run_loop(main: Coroutine[Any, Any, _T]) -> _T:
    tune()
    try:
        import uvloop
    except ImportError:
        return asyncio.run(main)
    return uvloop.run(main)


def operator() -> str:
    """The actor under whose name the log keeps what this command does."""
    return f"@cli:{user_name()}"


def user_name() -> str:
    try:
        user = getpass.getuser()
    except (KeyError, OSError):
        user = "unknown"
    return re.sub(r"[^\w.@-]", "_", user)[:64]
