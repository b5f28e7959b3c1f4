"""Use cases on agents: their tokens, opening an inbox, and finding a local user's own agent."""

import itertools
import json
import re
from collections.abc import Callable
from typing import NamedTuple

from fliplog.application.database import Database
from fliplog.domain import instants
from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream, evolve
from fliplog.domain.commands import OpenInbox, RegisterAgent, RotateKey, ShowToken
from fliplog.domain.events import AgentRegistered, KeyRotated
from fliplog.errors import UsageError
from fliplog.ledger.execute import Ledger, RejectedError
from fliplog.protocol.envelope import read_event
from fliplog.store.contract import Store
from fliplog.store.queries import inboxes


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
    for other in await database.store.read(inboxes.owners):
        if other != name and other.replace(".", "_") == name.replace(".", "_"):
            raise UsageError(
                f"{other} has an inbox, and Kafka allows no two topics whose names differ only in "
                f"'.' and '_'. Let {name} use the shared topics, or add it under another name."
            )
    await ensure_inbox(broker, name)
    if not agent.inbox:
        await database.ledger.submit(actor, OpenInbox(name))
    return broker.inbox(name)


async def own_agent(ledger: Ledger, user: str, say: Callable[[str], object]) -> Agent:
    """Find this user's agent, and register it on first use."""
    while isinstance(found := await _agent_or_free_name(ledger, user), str):
        try:
            await ledger.submit(_actor(user), RegisterAgent(found))
            say(f"Registered the agent {found} for you.")
        except RejectedError as error:
            if error.receipt.code != "agent_exists":
                raise
    return found


async def record_sign_in_link(ledger: Ledger, user: str) -> None:
    """Log that a link which signs in as this user's agent is shown, if they have an agent yet."""
    if isinstance(found := await _agent_or_free_name(ledger, user), Agent):
        await ledger.submit(_actor(user), ShowToken(found.agent_id))


async def _agent_or_free_name(ledger: Ledger, user: str) -> Agent | str:
    """The user's agent, or else the name that it is to have.

    The actor that registered it tells it from a namesake, even one that the same user added.
    """
    stem = re.sub(r"[^A-Za-z0-9_-]", "_", user).strip("_-")[:56] or "player"
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    names = itertools.chain([] if stem.lower() in HOUSE_BOTS else [stem], numbered)
    while agent := await ledger.agent(name := next(names)):
        (_, registration), *_ = await ledger.store.streams({agent_stream(name): 1})
        if json.loads(registration)["actor"] == _actor(user) and not agent.revoked:
            return agent
    return name


def _actor(user: str) -> str:
    return f"@play:{user}"
