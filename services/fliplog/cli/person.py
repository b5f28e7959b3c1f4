"""The agent as which the person at the terminal plays."""

import itertools
import json
import re

from fliplog.cli.database import Database, operator
from fliplog.cli.terminal import note
from fliplog.domain.agent import HOUSE_BOTS, agent_stream
from fliplog.domain.commands import RegisterAgent
from fliplog.runtime.errors import UsageError


async def own_agent(database: Database) -> str:
    """The agent that `play` registered for this user, registering it on first use.

    The log tells it from a namesake, even one that the same user added, by who registered it.
    """
    user = operator().removeprefix("@cli:")
    actor, stem = f"@play:{user}", re.sub(r"[^A-Za-z0-9_-]", "_", user).strip("_-")[:56] or "player"
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    for name in itertools.chain([] if stem.lower() in HOUSE_BOTS else [stem], numbered):
        if await database.ledger.agent(name) is None:
            receipt = await database.ledger.submit(actor, RegisterAgent(name), None)
            if not receipt.code:
                note(f"Registered the agent {name} for you.")
            elif receipt.code != "agent_exists":
                raise UsageError(receipt.message)
        agent = await database.agent(name)
        (_, registration), *_ = await database.store.streams({agent_stream(name): 1})
        if json.loads(registration)["actor"] == actor and not agent.revoked:
            break
    return agent.agent_id
