"""Agents: listing them, their tokens and inboxes, and a local user's own agent and sign-in link."""

import itertools
import json
import re
from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Connection, select

from fliplog.domain import instants
from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream, evolve, reject_bad_id
from fliplog.domain.commands import OpenInbox, RegisterAgent, RotateKey, ShowToken
from fliplog.domain.events import AgentRegistered, AgentRevoked, KeyRotated
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.ledger.execute import Ledger, RejectedError
from fliplog.protocol import passes
from fliplog.protocol.envelope import read_event
from fliplog.runtime.clock import now
from fliplog.store.contract import Store
from fliplog.store.queries.typed_events import events_of_types
from fliplog.store.rows import AgentRow
from fliplog.store.tables import agents, events

LINK_HOURS = 12
REPEAT_MINUTES = 10
"""How long the browser that asked for a token may have it again."""


class IssuedToken(NamedTuple):
    """One of an agent's tokens: the `agent` with that token's salt, and the command behind it."""

    agent: Agent
    actor: str
    command_id: str
    at: int


async def tokens_issued(store: Store, agent_id: str) -> list[IssuedToken]:
    """Every token that an agent has had, oldest first."""
    issued: list[IssuedToken] = []
    for _, body in await store.streams({agent_stream(agent_id): 1}):
        event = read_event(body)
        if isinstance(event.data, AgentRegistered | KeyRotated):
            agent = evolve(issued[-1].agent if issued else None, event.data)
            at = instants.from_text(event.at)
            issued.append(IssuedToken(agent, event.actor, event.command_id, at))
    return issued


async def recently_issued(ledger: Ledger, agent_id: str, command_id: str, at: int) -> Agent | None:
    """The agent, if this command made its current token within `REPEAT_MINUTES` before `at`."""
    agent = None if reject_bad_id(agent_id) else await ledger.agent(agent_id)
    if agent is None or agent.revoked:
        return None
    last = (await tokens_issued(ledger.store, agent_id))[-1]
    is_recent = at - last.at < REPEAT_MINUTES * 60_000
    return last.agent if last.command_id == command_id and is_recent else None


async def rotate_token(ledger: Ledger, sender: Agent, agent_id: str, command_id: str) -> Agent:
    """Give an agent a new token, and return it with that token's salt. Raises RejectedError.

    A repeat gets the same salt again, and never a later one.
    """
    actor = sender.agent_id
    await ledger.submit(actor, RotateKey(agent_id), None, command_id)
    issued = await tokens_issued(ledger.store, agent_id)
    return next(
        each.agent for each in issued if (each.actor, each.command_id) == (actor, command_id)
    )


async def open_inbox(database: Database, agent_id: str, actor: str = "@operator") -> str:
    """Give an agent an inbox on Kafka, and return its topic. Safe to repeat. Raises UsageError.

    The topic comes first, so that the log never names one that Kafka refused.
    """
    if not database.settings.kafka:
        raise UsageError("An inbox is a Kafka topic. Set FLIPLOG_KAFKA as the services have it.")
    # Imported late, since an arena without Kafka should not pay for loading its client.
    from fliplog.queue.kafka.connection import Broker
    from fliplog.queue.kafka.layout import ensure_inbox

    broker, agent = Broker.from_settings(database.settings), await database.agent(agent_id)
    name = agent.agent_id
    if agent.revoked:
        raise UsageError(f"The agent {name} was revoked, and gets no turns.")
    for other in await database.store.read(inbox_owners):
        if other != name and other.replace(".", "_") == name.replace(".", "_"):
            raise UsageError(
                f"{other} has an inbox, and Kafka allows no two topics whose names differ only in "
                f"'.' and '_'. Let {name} use the shared topics, or add it under another name."
            )
    await ensure_inbox(broker, name)
    if not agent.inbox:
        await database.ledger.submit(actor, OpenInbox(name))
    return broker.inbox(name)


def inbox_owners(connection: Connection) -> list[str]:
    """The ids of the agents that have an inbox and are not revoked, from the log itself."""
    query = select(events.c.stream_id, events.c.type, events.c.body).where(
        events.c.stream_id >= "agent:",
        events.c.stream_id < "agent:~",
        events.c.type.in_(("InboxOpened", "AgentRevoked")),
    )
    rows = connection.execute(query).all()
    revoked = {stream_id for stream_id, kind, _ in rows if kind == "AgentRevoked"}
    opened = (json.loads(body) for stream_id, _, body in rows if stream_id not in revoked)
    return sorted(event["data"]["agentId"] for event in opened)


async def own_agent(ledger: Ledger, user: str, say: Callable[[str], object]) -> Agent:
    """Find this user's agent, and register it on first use."""
    while isinstance(found := (await _find_users_agent(ledger, user)).agent, str):
        if await _register(ledger, user, found):
            say(f"Registered the agent {found} for you.")
    return found


async def issue_sign_in_pass(database: Database, user: str) -> str:
    """Make the pass of a link that signs in as this user's agent. The log records it as shown."""
    own = await _find_users_agent(database.ledger, user)
    if isinstance(own.agent, Agent):
        await database.ledger.submit(_actor(user), ShowToken(own.agent.agent_id))
    key = own.link_key(database.secret, database.identity.epoch)
    return passes.issue(key, "link", user, now() + LINK_HOURS * 3_600_000)


async def redeem_sign_in_pass(ledger: Ledger, secret: str, epoch: str, text: str) -> Agent | None:
    """The agent that a link signs in as, registered on first use; None if the link has ended."""
    user = passes.claimed(text)
    while True:
        own = await _find_users_agent(ledger, user)
        if not passes.holds(own.link_key(secret, epoch), "link", text, now()):
            return None
        if isinstance(own.agent, Agent):
            return own.agent
        await _register(ledger, user, own.agent)


class _UsersAgent(NamedTuple):
    """A user's `agent`, or else the name that it is to have.

    `ended_tokens` counts the rotations and revocations of all the agents that the user has had.
    """

    agent: Agent | str
    ended_tokens: int

    def link_key(self, secret: str, epoch: str) -> str:
        """What signs the user's links. A rotation, a revocation and a restore each change it."""
        return f"{secret}\n{epoch}\n{self.ended_tokens}"


async def _find_users_agent(ledger: Ledger, user: str) -> _UsersAgent:
    """Find a user's own agent, which is known by the actor that registered it."""
    stem = re.sub(r"[^A-Za-z0-9_-]", "_", user).strip("_-")[:56] or "player"
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    names = itertools.chain([] if stem.lower() in HOUSE_BOTS else [stem], numbered)
    kinds, ended_tokens = (AgentRegistered, KeyRotated, AgentRevoked), 0
    # The agent is read first, so an old link never signs in with a newer token.
    while agent := await ledger.agent(name := next(names)):
        first, *changes = await ledger.store.read(events_of_types, [agent_stream(name)], kinds)
        if first.actor == _actor(user):
            ended_tokens += len(changes)
            if not agent.revoked:
                return _UsersAgent(agent, ended_tokens)
    return _UsersAgent(name, ended_tokens)


async def _register(ledger: Ledger, user: str, name: str) -> bool:
    """Register a user's agent. False if another process has just taken the name."""
    try:
        await ledger.submit(_actor(user), RegisterAgent(name))
    except RejectedError as error:
        if error.receipt.code != "agent_exists":
            raise
        return False
    return True


def _actor(user: str) -> str:
    return f"@play:{user}"


def agents_after(connection: Connection, limit: int, after: str) -> list[AgentRow]:
    """The next agents past this id, in the order of their ids' bytes."""
    query = select(agents).where(agents.c.agent_id > after).order_by(agents.c.agent_id)
    return list(map(AgentRow._make, connection.execute(query.limit(limit))))
