"""Publishing what the projector has stored: turns, signed for their agents, and the event feed."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence

from msgspec import UNSET, Raw

from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.domain.events import InboxOpened, MatchCreated
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Uptime
from fliplog.ledger.streams import StreamCache
from fliplog.projections.follow import EVENTS_PER_PAGE, LogFollower, Step
from fliplog.projections.rows import final_turns, open_turn
from fliplog.protocol import signatures
from fliplog.protocol.envelope import read_event
from fliplog.protocol.messages import Turn, encode
from fliplog.queue.contract import Delivery, Message, Queue
from fliplog.runtime.clock import now
from fliplog.runtime.isolation import isolated
from fliplog.runtime.pacing import ActivityTracker, Throttle
from fliplog.store.contract import Store
from fliplog.store.queries import turns
from fliplog.store.queries.identity import Identity
from fliplog.store.rows import LoggedEvent, TurnRow

REOFFER_MS = 10_000
EVENTS_PER_PAGE_DURING_PLAY = 100
# Being behind is an outage too. Without a rest, each sweep of many turns would cause the next.
_REST_MS_PER_TURN = 1
# By then every projector has read the agent again, and copies its turns.
_INBOX_KNOWN_MS = 1000
_AGENT_CHANGES = ("KeyRotated", "SigningKeySet", "SigningKeyReset", "InboxOpened")


class Publisher:
    """The publisher for some partitions. Its cursors move only once the broker acknowledges.

    It repeats turns from what the `follower` of those partitions remembers, or else from the log.
    The `throttle` paces the feed's backlog.
    """

    def __init__(
        self,
        store: Store,
        queue: Queue,
        secret: str,
        log: Identity,
        published: Mapping[int, int],
        follower: LogFollower | None = None,
        throttle: Throttle | None = None,
    ) -> None:
        self._store, self._queue, self._secret, self._log = store, queue, secret, log
        self.published = dict(published)
        self._follower = follower or LogFollower(store, {})
        self._agents = StreamCache(store)
        self._fresh_agents: set[str] = set()
        self._throttle = throttle or Throttle(ActivityTracker())
        self._projected_before: Mapping[int, int] = {}
        self._last_recovery = -1
        self._swept_at = self._rested_at = 0
        self._new_inboxes: dict[str, int] = {}
        self._undelivered_endings: deque[tuple[Delivery, dict[int, int]]] = deque()

    @property
    def delivered(self) -> dict[int, int]:
        """The cursors to store: `published`, but before any final turn that an inbox still lacks.

        No one waits for an inbox. So after a crash, it is from here that the turn is sent again.
        """
        waiting = self._undelivered_endings
        while waiting and not waiting[0][0].pending:
            waiting.popleft()
        return waiting[0][1] if waiting else self.published

    async def announce(self, step: Step, uptime: Uptime) -> None:
        """Publish a step: first its turns, then its events where the feed is not behind."""
        if any(event.type in _AGENT_CHANGES for event in step.events):
            self.expire_tokens()
            await self._offer_to(self._note_new_inboxes(step.events), uptime)
        if step.offers:
            self._throttle.activity.notice()
        outgoing = _open_turns(step.offers, step.seeds, uptime)
        await self._publish_turns(outgoing + _final_turns(step.endings))
        firsts = {event.partition: event.position for event in reversed(step.events)}
        level = {p for p, first in firsts.items() if first == self.published[p] + 1}
        await self._publish_events([event for event in step.events if event.partition in level])

    async def catch_up(self, projected: Mapping[int, int]) -> float | None:
        """Publish a page of what was projected but never announced, unless it must rest for play.

        Returns the seconds until the next page is due, or None if the feed was not behind.
        """
        lags = {p: projected[p] - at for p, at in self.published.items() if at < projected[p]}
        if not lags:
            return None
        if not self._throttle.owed:
            # The nearest first: once a partition is level, its live events go out as they happen.
            partition = min(lags, key=lags.__getitem__)
            # A page also covers the partition's growth, so that the feed gains on any rate of play.
            grown = projected[partition] - (self._projected_before or projected)[partition]
            size = EVENTS_PER_PAGE
            if self._throttle.activity.is_on:
                size = min(size, EVENTS_PER_PAGE_DURING_PLAY + grown)
            self._projected_before = dict(projected)
            self._throttle.begin()
            await self._publish_page(partition, min(size, lags[partition]))
            self._throttle.end()
        return self._throttle.owed

    async def _publish_page(self, partition: int, size: int) -> None:
        page = await self._store.log({partition: self.published[partition]}, size)
        self._note_new_inboxes(page)
        ended = {e.stream_id for e in page if e.type == "MatchEnded"}
        streams = await StreamCache(self._store).fresh(ended)
        endings = {
            id_: each.state for id_, each in streams.items() if isinstance(each.state, Match)
        }
        await self._publish_turns(_final_turns(endings))
        await self._publish_events(page)

    async def offer_again(self, uptime: Uptime) -> None:
        """Repeat open turns: at the first call, after each outage, and every ten seconds.

        A repeat restarts no clock.
        """
        began = now()
        known = [id_ for id_, at in self._new_inboxes.items() if began - at >= _INBOX_KNOWN_MS]
        await self._offer_to(known, uptime)
        for agent_id in known:
            del self._new_inboxes[agent_id]
        if uptime.last_recovery > self._last_recovery and began >= self._rested_at:
            self._last_recovery, before = uptime.last_recovery, began + 1
        elif began - self._swept_at >= REOFFER_MS:
            # The answer to a turn offered past the watermark may be waiting in the queue.
            before = min(began, uptime.consumed_to) - REOFFER_MS // 2
        else:
            return
        after_id, count, partitions = "", 0, list(self.published)
        while page := await self._store.read(turns.waiting, partitions, before, after_id):
            await self._repeat(page, uptime)
            after_id, count = page[-1].match_id, count + len(page)
        self._swept_at = now()
        self._rested_at = self._swept_at + _REST_MS_PER_TURN * count

    def _note_new_inboxes(self, events: Sequence[LoggedEvent]) -> list[str]:
        """The agents whose inbox these events open. `offer_again` will repeat their open turns."""
        opened = (read_event(event.body).data for event in events if event.type == "InboxOpened")
        agent_ids = [each.agent_id for each in opened if isinstance(each, InboxOpened)]
        self._fresh_agents.difference_update(map(agent_stream, agent_ids))
        self._new_inboxes |= dict.fromkeys(agent_ids, now())
        return agent_ids

    async def _offer_to(self, agent_ids: Collection[str], uptime: Uptime) -> None:
        """Repeat some agents' open turns, whichever projector has their matches."""
        after_id = ""
        while agent_ids and (
            page := await self._store.read(turns.waiting_for, agent_ids, after_id)
        ):
            await self._repeat(page, uptime)
            after_id = page[-1].match_id

    async def _repeat(self, stored: Sequence[TurnRow], uptime: Uptime) -> None:
        offers = await self._follower.with_views(stored)
        await self._publish_turns(_open_turns(offers, await self._seeds(offers), uptime))

    async def _seeds(self, offers: Sequence[tuple[TurnRow, bytes]]) -> dict[str, int]:
        """The seeds for the house bots among stored turns, from each match's first event."""
        match_ids = [turn.match_id for turn, _ in offers if turn.agent_id in HOUSE_BOTS]
        if not match_ids:
            return {}
        seeds = {}
        for match_id, body in await self._store.read(turns.creations, match_ids):
            with isolated("seed left out", streamId=match_id):
                created = read_event(body).data
                if isinstance(created, MatchCreated) and created.seed is not UNSET:
                    seeds[match_id] = created.seed
        return seeds

    def expire_tokens(self) -> None:
        """Read each agent again before its next turn: any partition may hold its rotation."""
        self._fresh_agents.clear()

    async def _publish_turns(self, outgoing: Sequence[Turn[Raw]]) -> None:
        wanted = {agent_stream(turn.agent_id) for turn in outgoing}
        if unchecked := wanted - self._fresh_agents:
            await self._agents.fresh(unchecked)
            self._fresh_agents |= unchecked
        streams = await self._agents.get(wanted)
        credentials = {
            agent.agent_id: (signatures.token_of(self._secret, agent), agent.key, agent.inbox)
            for stream in streams.values()
            if isinstance(agent := stream.state, Agent)
        }
        messages, copies, ends_a_match = [], [], False
        ticket = signatures.issue_ticket(self._secret, now(), signatures.TURNS_TICKET)
        for turn in outgoing:
            if turn.agent_id in credentials:
                token, key, has_inbox = credentials[turn.agent_id]
                value = encode(turn)
                signature = signatures.sign(token, "turn", value)
                headers = {
                    "agent": turn.agent_id,
                    "signature": signature,
                    "epoch": self._log.epoch,
                    "log": self._log.log_id,
                    "ticket": ticket,
                }
                if key:
                    headers["key"] = key
                messages.append(Message(turn.match_id, value, headers))
                if has_inbox:
                    copies.append((turn.agent_id, messages[-1]))
                    ends_a_match |= turn.result is not None
        if copies:
            delivery = self._queue.copy_to_inboxes("turn", copies)
            if ends_a_match:
                self._undelivered_endings.append((delivery, dict(self.published)))
        await self._queue.publish("turns", messages)

    async def _publish_events(self, events: Sequence[LoggedEvent]) -> None:
        messages = []
        for event in events:
            place = {"partition": str(event.partition), "position": str(event.position)}
            headers = {"epoch": self._log.epoch, **place}
            messages.append(Message(event.stream_id, event.body.encode(), headers))
        await self._queue.publish("events", messages)
        self.published |= {event.partition: event.position for event in events}


def _open_turns(
    offers: Sequence[tuple[TurnRow, bytes]], seeds: Mapping[str, int], uptime: Uptime
) -> list[Turn[Raw]]:
    return [open_turn(turn, view, uptime, seeds.get(turn.match_id)) for turn, view in offers]


def _final_turns(endings: Mapping[str, Match]) -> list[Turn[Raw]]:
    outgoing = []
    for match_id, match in endings.items():
        with isolated("stream left out", streamId=match_id):
            outgoing += final_turns(match_id, match)
    return outgoing
