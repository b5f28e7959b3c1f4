"""An open tournament's entries: each agent's versions, and which of them play now."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import or_
from typing import Literal

from msgspec import Struct, structs

from fliplog.domain import events
from fliplog.domain.tournament.schedule import Schedule, bots_to_beat, remote_players

EntryStatus = Literal["checking", "failed", "current", "replaced"]
Failure = events.EntryFailure | Literal["disqualified", "ended"]


class Entry(Struct, frozen=True):
    """One version of an entrant: an upload, or the agent itself. `number` orders all entries.

    A judged entry has its qualifying `matches`, and the `points` that it took from each bot.
    """

    number: int
    submission: events.EntrySubmitted
    status: EntryStatus = "checking"
    failure: Failure | None = None
    takes_openings: bool = True
    matches: tuple[str, ...] = ()
    points: tuple[float, ...] = ()

    @property
    def agent_id(self) -> str:
        return self.submission.agent_id

    @property
    def version(self) -> int:
        return self.submission.version

    @property
    def is_upload(self) -> bool:
        return self.submission.digest is not None


@dataclass(frozen=True)
class Entries:
    """All the entries of a tournament with this `schedule`, and what follows from them.

    An agent's entries are checked one at a time. `queue` has each agent's next one, and an agent
    joins its back again for a further entry, so that no one's many uploads hold up another's.
    `qualifying` has the openings of the agents whose next entry is playing its qualifying games.
    """

    terms: events.TournamentCreated
    schedule: Schedule
    by_agent: Mapping[str, tuple[Entry, ...]] = field(default_factory=dict)
    current: Mapping[str, Entry] = field(default_factory=dict)
    queue: Mapping[str, Entry] = field(default_factory=dict)
    qualifying: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    count: int = 0
    closed: bool = False

    def __iter__(self) -> Iterator[Entry]:
        return (entry for own in self.by_agent.values() for entry in own)

    def of(self, agent_id: str) -> tuple[Entry, ...]:
        return self.by_agent.get(agent_id, ())

    def playing(self, player: str, game: int) -> Entry | None:
        """The entry that plays a game for a player. A bot to beat has none."""
        return (self.current if game in self.schedule.main.games else self.queue).get(player)

    def has_successor(self, entry: Entry) -> bool:
        return len(self.of(entry.agent_id)) > entry.version

    def games_of(self, entry: Entry) -> int:
        """The set of games that a current or a qualifying entry plays."""
        stage = self.schedule.main if entry.status == "current" else self.schedule.qualifying
        return stage.of([entry.agent_id])

    def in_play(self) -> Iterator[Entry]:
        """The current entries, and those that are qualifying."""
        yield from self.current.values()
        yield from (self.queue[name] for name in self.qualifying)

    @cached_property
    def held(self) -> int:
        """The set of games that lack an entry, or whose entry may be about to be replaced."""
        resting = [name for name in self.by_agent if not self._plays_main_stage(name)]
        not_qualifying = self.by_agent.keys() - self.qualifying.keys()
        return self.schedule.main.of(resting) | self.schedule.qualifying.of(not_qualifying)

    @cached_property
    def program_games(self) -> int:
        """The set of games in which a hosted program plays."""
        games = self.schedule.of(self.terms.hosted)
        for entry in self.in_play():
            games |= self.games_of(entry) if entry.is_upload else 0
        return games

    @cached_property
    def remote_games(self) -> dict[str, int]:
        """For each player that connects by itself, the set of games in which it does."""
        bots = set(remote_players(self.terms)).intersection(bots_to_beat(self.terms))
        games = {bot: self.schedule.qualifying.of([bot]) for bot in bots}
        for entry in self.in_play():
            if not entry.is_upload:
                games[entry.agent_id] = games.get(entry.agent_id, 0) | self.games_of(entry)
        return games

    @cached_property
    def any_remote(self) -> int:
        """The set of games in which any player connects by itself."""
        return reduce(or_, self.remote_games.values(), 0)

    def is_retired(self, entry: Entry) -> bool:
        """Whether a remote agent has declared a later version, which is then what connects."""
        later = self.of(entry.agent_id)[entry.version :]
        return not entry.is_upload and any(not each.is_upload for each in later)

    def with_submission(self, event: events.EntrySubmitted) -> "Entries":
        name, entry = event.agent_id, Entry(self.count + 1, event)
        if event.version != len(self.of(name)) + 1:
            raise ValueError("an entry's version does not follow from the one before it")
        joined = self
        if name not in self.by_agent:
            terms = structs.replace(self.terms, entrants=(*self.terms.entrants, name))
            joined = replace(self, terms=terms, schedule=self.schedule.with_entrant(terms))
        return replace(
            joined,
            by_agent={**self.by_agent, name: (*self.of(name), entry)},
            queue=self.queue if name in self.queue else {**self.queue, name: entry},
            count=entry.number,
        )

    def with_qualifying(self, event: events.QualifyingStarted) -> "Entries":
        name = event.agent_id
        entry = structs.replace(self.queue[name], takes_openings=event.takes_openings)
        return replace(
            self._with(entry),
            queue={**self.queue, name: entry},
            qualifying={**self.qualifying, name: event.openings},
        )

    def with_verdict(self, judged: Entry) -> "Entries":
        """The entries once an agent's next one is current or has failed."""
        name, after = judged.agent_id, self._with(judged)
        if judged.status == "current":
            if earlier := self.current.get(name):
                after = after._with(structs.replace(earlier, status="replaced"))
            after = replace(after, current={**self.current, name: judged})
        queue = {other: entry for other, entry in self.queue.items() if other != name}
        if self.has_successor(judged):
            queue[name] = self.of(name)[judged.version]
        qualifying = {other: each for other, each in self.qualifying.items() if other != name}
        return replace(after, queue=queue, qualifying=qualifying)

    def without_waiting(self, name: str, failure: Failure) -> "Entries":
        """The entries once all that an agent has waiting have failed."""
        after = self
        while entry := after.queue.get(name):
            after = after.with_verdict(structs.replace(entry, status="failed", failure=failure))
        return after

    def _plays_main_stage(self, name: str) -> bool:
        entry = self.current.get(name)
        return bool(entry and name not in self.qualifying and not self.is_retired(entry))

    def _with(self, entry: Entry) -> "Entries":
        own = self.of(entry.agent_id)
        changed = (*own[: entry.version - 1], entry, *own[entry.version :])
        return replace(self, by_agent={**self.by_agent, entry.agent_id: changed})
