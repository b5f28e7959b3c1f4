"""The agent ids under which programs play. A file's name never takes over someone else's agent."""

import itertools
import secrets
from collections.abc import Collection, Iterator, Sequence

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import derived_id
from fliplog.host.entries.finding import LoadedEntry
from fliplog.host.entries.stored import Entry, id_of_key, key_of_id
from fliplog.ledger.execute import Ledger


async def with_ids(
    ledger: Ledger, candidates: Sequence[LoadedEntry], remote: Collection[str]
) -> list[LoadedEntry]:
    """Give each program its id, storing nothing. `remote` are the tournament's other players.

    An entrants file states its ids. A student from a course system gets an alias, since the log is
    public for ever. Any other program gets its name, with a number if that is someone else's.
    """
    stated = (each.entry.name for each in candidates if each.entry.source == "entrants")
    used = {name.lower() for name in (*HOUSE_BOTS, *remote, *stated)}
    names, found = {each.entry.name.lower() for each in candidates}, []
    for candidate in candidates:
        entry = candidate.entry
        if entry.source == "entrants":
            agent = await ledger.agent(entry.name)
            agent_id = agent.agent_id if agent else entry.name
        else:
            agent_id = await _free_id(ledger, entry, used | (names - {entry.name.lower()}))
        used.add(agent_id.lower())
        found.append(candidate.with_entry(agent_id=agent_id))
    return found


async def _free_id(ledger: Ledger, entry: Entry, used: Collection[str]) -> str:
    earlier = await ledger.store.read(id_of_key, entry.key)
    for wanted in itertools.chain([earlier] if earlier else [], _choices(entry)):
        if wanted.lower() in used:
            continue
        # The agent is read first: another command claims an id before it registers the agent.
        agent = await ledger.agent(wanted)
        agent_id = agent.agent_id if agent else wanted
        owner = await ledger.store.read(key_of_id, agent_id)
        is_unused = agent is None and owner is None
        if is_unused or (owner == entry.key and not (agent and (agent.revoked or agent.key))):
            return agent_id
    raise AssertionError("the choices never end")


def _choices(entry: Entry) -> Iterator[str]:
    """The ids to try, without end: random aliases for a student, and else numbered names."""
    while entry.author:
        yield f"student-{derived_id(secrets.token_hex())[:6]}"
    name = entry.name
    if name.lower().startswith("house."):
        name = name.replace(".", "-", 1)
    yield name
    yield from (f"{name[:56]}-{number}" for number in itertools.count(2))
