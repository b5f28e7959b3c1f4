"""What requests read. All come from the log, and those that ask together share a round trip."""

from collections import OrderedDict, defaultdict

from msgspec import Raw

from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import views
from fliplog.gateway.problems import ProblemError
from fliplog.ledger.execute import Ledger
from fliplog.ledger.streams import CAPACITY, EMPTY, Stream, read_bodies
from fliplog.projections.rows import open_turn
from fliplog.protocol.commands import is_id
from fliplog.protocol.messages import Turn, encode
from fliplog.runtime.batcher import Batcher
from fliplog.runtime.wallclock import now
from fliplog.store.queries import turns
from fliplog.store.rows import TurnRow

KEY_AGE_MS = 500
"""How long a revoked or rotated token may still pass."""


class Reading:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._store = ledger, ledger.store
        self._streams = Batcher(ledger.streams.fresh)
        self._bodies = Batcher(self._read_bodies)
        self._turns = Batcher(self._read_turns)
        self._agents: OrderedDict[str, tuple[Agent, int]] = OrderedDict()

    async def stream(self, stream_id: str) -> Stream:
        if not is_id(stream_id):
            return EMPTY
        return (await self._streams(stream_id))[stream_id]

    async def match(self, match_id: str) -> tuple[Stream, Match]:
        """The match with every accepted action in it, whatever the projector has come to."""
        stream = await self.stream(match_id)
        if not isinstance(stream.state, Match):
            raise ProblemError("unknown_match", "There is no such match; check its id.")
        return stream, stream.state

    async def agent(self, agent_id: str, age_ms: int = KEY_AGE_MS) -> Agent | None:
        asked_at, known = now(), self._agents.get(agent_id)
        if known and 0 <= asked_at - known[1] < age_ms:
            return known[0]
        agent = (await self.stream(agent_stream(agent_id))).state
        if not isinstance(agent, Agent):
            return None
        self._agents[agent_id] = agent, asked_at
        if len(self._agents) > CAPACITY:
            self._agents.popitem(last=False)
        return agent

    async def events(self, stream_id: str, after: int) -> list[str]:
        """A stream's stored events past a version."""
        firsts, bodies = await self._bodies((stream_id, after + 1))
        return bodies.get(stream_id, [])[after + 1 - firsts[stream_id] :]

    async def open_turns(self, agent_id: str) -> list[Turn[Raw]]:
        """The turns offered to an agent, less those that the log shows to be answered."""
        return (await self._turns(agent_id)).get(agent_id, [])

    async def _read_bodies(
        self, wanted: list[tuple[str, int]]
    ) -> tuple[dict[str, int], dict[str, list[str]]]:
        firsts = dict(sorted(wanted, reverse=True))
        return firsts, await read_bodies(self._store, firsts)

    async def _read_turns(self, agent_ids: list[str]) -> dict[str, list[Turn[Raw]]]:
        rows: list[TurnRow] = await self._store.read(turns.of_agents, set(agent_ids))
        streams = await self._ledger.streams.fresh([row.match_id for row in rows])
        found: dict[str, list[Turn[Raw]]] = defaultdict(list)
        uptime = await self._ledger.recent_uptime()
        for row in rows:
            match = streams[row.match_id].state
            if isinstance(match, Match) and match.to_move and match.turn_number == row.turn_number:
                view = encode(views(match)[match.to_move]).decode()
                found[row.agent_id].append(open_turn(row, view, uptime))
        return found
