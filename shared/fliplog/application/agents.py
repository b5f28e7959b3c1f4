"""A local user's own agent, with which they play in the terminal or on the web page."""

import itertools
import json
import re
from collections.abc import Callable

from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.domain.commands import RegisterAgent
from fliplog.ledger.execute import Ledger, RejectedError


async def own_agent(ledger: Ledger, user: str, say: Callable[[str], object]) -> Agent:
    """Find this user's agent, and register it on first use.

    The actor that registered it tells it from a namesake, even one that the same user added.
    """
    actor, stem = f"@play:{user}", re.sub(r"[^A-Za-z0-9_-]", "_", user).strip("_-")[:56] or "player"
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    for name in itertools.chain([] if stem.lower() in HOUSE_BOTS else [stem], numbered):
        if await ledger.agent(name) is None:
            try:
                await ledger.submit(actor, RegisterAgent(name))
                say(f"Registered the agent {name} for you.")
            except RejectedError as error:
                if error.receipt.code != "agent_exists":
                    raise
        agent = await ledger.agent(name)
        (_, registration), *_ = await ledger.store.streams({agent_stream(name): 1})
        if agent and json.loads(registration)["actor"] == actor and not agent.revoked:
            break
    assert agent
    return agent
