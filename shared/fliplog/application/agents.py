"""A local user's own agent, with which they play in the terminal or on the web page."""

import itertools
import json
import re
from collections.abc import Callable

from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.domain.commands import RegisterAgent, ShowToken
from fliplog.ledger.execute import Ledger, RejectedError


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
