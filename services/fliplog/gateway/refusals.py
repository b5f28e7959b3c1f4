"""Whom a gateway's refusal is recorded under, when the token was the fault."""

from contextlib import suppress

from fliplog.errors import UnavailableError
from fliplog.gateway.queries import Queries
from fliplog.protocol.signatures import agent_of
from fliplog.store.queries.command_history import RefusalKind


async def wrong_token(queries: Queries, token: str) -> RefusalKind:
    """The refusal of a token, as an unproven claim of the agent that it names, if there is one."""
    agent = None
    if claimed := agent_of(token):
        with suppress(UnavailableError):
            agent = await queries.agent(claimed)
    return RefusalKind.claiming("gateway", "unauthenticated", agent.agent_id if agent else None)
