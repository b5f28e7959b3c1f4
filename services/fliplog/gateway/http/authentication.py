"""Authentication: which agent a token or a session's cookie belongs to."""

import hmac
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from lru import LRU
from starlette.datastructures import Headers

from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.sessions import Sessions, sessions_stream
from fliplog.errors import UnavailableError
from fliplog.features.command_history.queries import RefusalKind
from fliplog.gateway.http.problems import ProblemError
from fliplog.ledger.streams import CAPACITY, Stream
from fliplog.protocol import passes
from fliplog.protocol.signatures import agent_of, is_invitation_code, token_of
from fliplog.runtime.clock import now

MAX_RECORD_AGE_MS = 500
"""How long an agent's record is cached, and so how long a revoked or rotated token may pass."""


def bearer_token(headers: Headers) -> str:
    """The token in the Authorization header, or "" if there is none."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def why_refused(token: str) -> str:
    """The reason that a token names no agent. It does not tell a wrong one from a revoked one."""
    if is_invitation_code(token):
        return "That is an invitation, not a token. Use it at /join, which gives you a token."
    return "That is no agent's current token. If yours is lost, an operator can make another."


def token_required(sent: str) -> ProblemError:
    """The refusal of a request that needs a token, and has sent this one or none."""
    advice = "Send an agent's current token, as in Authorization: Bearer TOKEN."
    return ProblemError("unauthenticated", why_refused(sent) if sent else advice)


class _Record(NamedTuple):
    """An agent and its current token, as the log had them at `read_at` or later."""

    agent: Agent
    token: str
    read_at: int


class Authenticator:
    """The check of credentials that the API, the pages and the socket share."""

    def __init__(self, secret: str, read_stream: Callable[[str], Awaitable[Stream]]) -> None:
        self._secret, self._read_stream = secret, read_stream
        self._records: LRU[str, _Record] = LRU(CAPACITY)

    def by_token(self, token: str, max_age_ms: int = MAX_RECORD_AGE_MS) -> Awaitable[Agent | None]:
        """The agent whose current token this is, by a record no older than `max_age_ms`."""
        return self._check(agent_of(token), partial(hmac.compare_digest, token), max_age_ms)

    async def by_session(self, session: str) -> Agent | None:
        """The agent whose current token made this cookie, unless it has lapsed or signed out."""
        agent = await self._check(
            passes.claimed(session) if session else None,
            lambda current: passes.holds(current, "session", session, now()),
            MAX_RECORD_AGE_MS,
        )
        if agent is None:
            return None
        sessions = (await self._read_stream(sessions_stream(agent.agent_id))).state
        has_ended = isinstance(sessions, Sessions) and sessions.has_ended(
            passes.lasts_until(session)
        )
        return None if has_ended else agent

    async def refresh(self, agent_id: str) -> None:
        """Read an agent past the cache, so that its old token stops working here at once."""
        await self._read(agent_id)

    async def failed_login(self, token: str) -> RefusalKind:
        """Attribute a refused token to the agent that it names, as an unproven claim."""
        record = None
        if claimed := agent_of(token):
            with suppress(UnavailableError):
                record = self._cached(claimed, MAX_RECORD_AGE_MS) or await self._read(claimed)
        registered_id = record.agent.agent_id if record else None
        return RefusalKind.claiming("gateway", "unauthenticated", registered_id)

    async def _check(
        self, claimed: str | None, fits: Callable[[str], bool], max_age_ms: int
    ) -> Agent | None:
        """The claimed agent, if the credential `fits` its current token.

        A mismatch is checked again against the log, so that a new token works at once.
        """
        if not claimed:
            return None
        record = self._cached(claimed, max_age_ms)
        if not (record and fits(record.token)):
            record = await self._read(claimed)
            if not (record and fits(record.token)):
                return None
        return None if record.agent.revoked else record.agent

    def _cached(self, agent_id: str, max_age_ms: int) -> _Record | None:
        record = self._records.get(agent_stream(agent_id))
        return record if record and 0 <= now() - record.read_at < max_age_ms else None

    async def _read(self, agent_id: str) -> _Record | None:
        stream_id, asked_at = agent_stream(agent_id), now()
        agent = (await self._read_stream(stream_id)).state
        if not isinstance(agent, Agent):
            return None
        record = self._records[stream_id] = _Record(agent, token_of(self._secret, agent), asked_at)
        return record
