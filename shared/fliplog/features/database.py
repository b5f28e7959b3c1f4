"""An open database, which is what the use cases work on."""

from dataclasses import dataclass

from fliplog.domain.agent import Agent
from fliplog.errors import ReadOnlyError, UsageError
from fliplog.ledger.execute import Ledger
from fliplog.projections.follow import catch_up
from fliplog.protocol.signatures import fingerprint, is_weak, token_of
from fliplog.runtime.settings import Settings
from fliplog.store.contract import P, Query, Store, T
from fliplog.store.queries.identity import Identity


@dataclass(frozen=True)
class Database:
    """A store, with its log's identity, a ledger that writes to it, and the settings."""

    settings: Settings
    store: Store
    identity: Identity
    ledger: Ledger

    @property
    def secret(self) -> str:
        """The server's secret. Raises UsageError as `check_secret` does."""
        self.check_secret()
        return self.settings.server_secret()

    def check_secret(self) -> None:
        """Raise UsageError unless the server's secret is this database's, and is strong."""
        if self.identity.is_mirror:
            raise ReadOnlyError
        secret = self.settings.server_secret()
        if fingerprint(secret) != self.identity.fingerprint:
            raise UsageError(
                "This database was made with another secret. Set FLIPLOG_SECRET to that one, "
                "or FLIPLOG_HOME to the folder that has it."
            )
        if is_weak(secret):
            raise UsageError(
                "This database's secret is too weak: whoever guesses it has every token. Unset "
                "FLIPLOG_SECRET or set it to the output of `openssl rand -hex 32`, and run: "
                "fliplog db replace-secret"
            )

    async def read_current(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Bring the projections up to date, and then run a query."""
        await catch_up(self.store)
        return await self.store.read(query, *args, **kwargs)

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
