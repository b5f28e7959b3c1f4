"""Choosing which seeks to pair: not those of agents that have gone, and a rematch only last."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, select

from fliplog.domain import instants
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import PairSeeks
from fliplog.domain.seek import SEEK_LIFETIME_MS, SeekState, pairs
from fliplog.features.presence.queries import as_seeker, read_presence
from fliplog.store.contract import Store
from fliplog.store.tables import matches

OPPONENTS_REMEMBERED = 8
REMATCH_WAIT_MS = 30_000
"""How long two agents that have just met wait for other seekers to finish their match."""
BETWEEN_GAMES_MS = 2000
_MATCHES_LOOKED_AT = 100


async def choose_pairs(store: Store, seeks: Mapping[str, SeekState], at: int) -> list[PairSeeks]:
    """The pairs to make now of these open seeks, which are oldest first."""
    if next(pairs({id_: seek.terms for id_, seek in seeks.items()}), None) is None:
        return []
    return await store.read(_choose, seeks, at)


def _choose(connection: Connection, seeks: Mapping[str, SeekState], at: int) -> list[PairSeeks]:
    agents = {seek.terms.agent_id for seek in seeks.values()}
    presence = read_presence(connection, [*agents, *map(as_seeker, agents)])
    posted = {
        id_: instants.from_text(seek.terms.expires_at) - SEEK_LIFETIME_MS
        for id_, seek in seeks.items()
    }
    left = {
        id_: seek.terms
        for id_, seek in seeks.items()
        if not presence[seek.terms.agent_id].has_left(posted[id_], at)
        or presence[as_seeker(seek.terms.agent_id)].is_connected(at)
    }
    open_to_all = {terms.agent_id for terms in left.values() if not terms.opponent}
    chosen = list(pairs(left, {agent: _opponents(connection, agent) for agent in open_to_all}))
    for pair in chosen:
        del left[pair.seek_id], left[pair.later_seek_id]
    for rematch in pairs(left):
        one, two = left[rematch.seek_id], left[rematch.later_seek_id]
        if at - posted[rematch.seek_id] >= REMATCH_WAIT_MS or not _others_play(
            connection, (one.agent_id, two.agent_id), one.size, at
        ):
            chosen.append(rematch)
    return chosen


def _opponents(connection: Connection, agent_id: str) -> list[str]:
    """The opponents of an agent's latest matches, latest first."""
    found: list[tuple[int, str]] = []
    for own, other in ((matches.c.black, matches.c.white), (matches.c.white, matches.c.black)):
        query = select(matches.c.created_at, other).where(own == agent_id)
        latest = query.order_by(matches.c.created_at.desc()).limit(OPPONENTS_REMEMBERED)
        found += [(at, name) for at, name in connection.execute(latest)]
    return list(dict.fromkeys(name for _, name in sorted(found, reverse=True)))


def _others_play(connection: Connection, besides: Collection[str], size: int, at: int) -> bool:
    """Whether two other agents are in a recent match that they sought, or have just left it."""
    query = select(*matches.c["black", "white", "size", "origin", "ended_at"])
    latest = query.order_by(matches.c.created_at.desc()).limit(_MATCHES_LOOKED_AT)
    return any(
        (match.origin, match.size) == ("seek", size)
        and at - (match.ended_at or at) < BETWEEN_GAMES_MS
        and {match.black, match.white}.isdisjoint([*besides, *HOUSE_BOTS])
        for match in connection.execute(latest).all()
    )
