"""Pairing the seeks that fit each other, oldest first, and closing those that have lapsed."""

from collections.abc import Collection

from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.commands import ExpireSeek, PairSeeks, Seek
from fliplog.domain.seek import pool_of
from fliplog.features.matches.seek_pairing import choose_pairs
from fliplog.features.matches.seeks import open_seeks
from fliplog.ledger.execute import Ledger, trusted
from fliplog.runtime.clock import now


class Matchmaker:
    """Pairs the open seeks. Several may run, since a pairing is one transaction."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def sweep(self, posted: Collection[Seek] = ()) -> None:
        """Deal with all open seeks, or only with those of a size and clock that was `posted`."""
        ledger, at = self._ledger, now()
        seeks = await open_seeks(ledger.store, ledger.streams, set(map(pool_of, posted)))
        agents = await ledger.streams.fresh(
            {agent_stream(s.terms.agent_id) for s in seeks.values()}
        )
        actions: list[ExpireSeek | PairSeeks] = []
        waiting = {}
        for seek_id, seek in seeks.items():
            agent = agents[agent_stream(seek.terms.agent_id)].state
            if seek.lapsed(at) or not isinstance(agent, Agent) or agent.revoked:
                actions.append(ExpireSeek(seek_id))
            else:
                waiting[seek_id] = seek
        actions += await choose_pairs(ledger.store, waiting, at)
        await ledger.execute([trusted("@lobby", action, at) for action in actions])
