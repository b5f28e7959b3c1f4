"""Pairing the seeks that fit each other, oldest first, and closing those that have lapsed."""

from collections import defaultdict, deque

from msgspec.structs import replace

from fliplog.application.seeks import open_seeks
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.commands import ExpireSeek, PairSeeks
from fliplog.domain.events import SeekPosted
from fliplog.domain.seek import fit
from fliplog.ledger.execute import Ledger, trusted
from fliplog.runtime.wallclock import now


class Matchmaker:
    """The pairer of seeks. Several may run, since a pairing is one transaction."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def sweep(self, unprojected: bool = False) -> None:
        ledger, at = self._ledger, now()
        seeks = await open_seeks(ledger.store, ledger.streams, unprojected)
        agents = await ledger.streams.fresh(
            {agent_stream(s.terms.agent_id) for s in seeks.values()}
        )
        actions: list[ExpireSeek | PairSeeks] = []
        # Like seeks share a line, so that a thousand of them cost one comparison.
        lines: dict[SeekPosted, deque[str]] = defaultdict(deque)
        for seek_id, seek in seeks.items():
            agent = agents[agent_stream(seek.terms.agent_id)].state
            if seek.lapsed(at) or not isinstance(agent, Agent) or agent.revoked:
                actions.append(ExpireSeek(seek_id))
                continue
            terms = replace(seek.terms, expires_at="")
            if line := next(
                (ids for other, ids in lines.items() if ids and fit(other, terms)), None
            ):
                actions.append(PairSeeks(line.popleft(), seek_id))
            else:
                lines[terms].append(seek_id)
        await ledger.execute([trusted("@lobby", action, at) for action in actions])
