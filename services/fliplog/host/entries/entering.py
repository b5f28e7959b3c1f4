"""Entering programs into a new tournament, and storing all that their builds depend on."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from fliplog.errors import UsageError
from fliplog.features.tournaments import programs
from fliplog.features.tournaments import reading as tournaments
from fliplog.features.tournaments.programs import Entry, Setup, Stored
from fliplog.features.tournaments.reading import TournamentDraft
from fliplog.features.tournaments.reruns import record_programs
from fliplog.host.entries.building import Builder
from fliplog.host.entries.finding import (
    Candidate,
    Say,
    is_path,
    read_listed,
    read_paths,
)
from fliplog.host.entries.ids import with_ids
from fliplog.host.handins import pack, read_linked
from fliplog.host.programs.seat import Entrant
from fliplog.ledger.execute import Ledger


@dataclass
class Lineup:
    """A tournament's programs, and the hand-ins that came too late to be among them.

    `changed` has the ids of those whose files now differ from what played.
    """

    setup: Setup
    linked: Mapping[Path, bytes]
    candidates: list[Candidate]
    late: list[Entry] = field(default_factory=list)
    changed: set[str] = field(default_factory=set)

    @property
    def entries(self) -> list[Entry]:
        return [each.entry for each in self.candidates]

    @property
    def programs(self) -> dict[str, Entrant]:
        """What plays, by agent id."""
        return {each.entry.agent_id: each.entrant for each in self.candidates if each.entrant}

    @property
    def without_openings(self) -> list[str]:
        """The ids of the programs whose dialogue cannot take an opening."""
        return [id_ for id_, each in self.programs.items() if each.protocol == "lab"]

    async def store(self, ledger: Ledger, tournament_id: str) -> None:
        handins = (each for each in self.candidates if not each.entry.command)
        sources = {each.entry.agent_id: pack(each.contents) for each in handins}
        stored = Stored(self.setup, pack(self.linked), self.entries, sources)
        await ledger.store.write(programs.save, tournament_id, stored)

    async def record(self, ledger: Ledger, tournament_id: str, say: Say) -> None:
        """Put into the log which programs play from now on, and tell of each that has changed."""
        digests = {agent_id: each.digest for agent_id, each in self.programs.items()}
        actor, plain = tournaments.ACTOR, self.without_openings
        for change in await record_programs(ledger, actor, tournament_id, digests, plain):
            say(programs.with_labels(change, self.entries))


@dataclass(frozen=True)
class Field:
    """The players of a new tournament, by agent id. The `listed` are registered if they are new."""

    lineup: Lineup
    entrants: tuple[str, ...]
    to_beat: tuple[str, ...]
    listed: frozenset[str]


async def gather_field(
    ledger: Ledger,
    named: Sequence[str],
    to_beat: Sequence[str],
    setup: Setup,
    size: int,
    work: Path,
    say: Say,
    only_named: bool = False,
) -> Field:
    """Read and build the programs, and give them ids. Nothing is stored.

    The `named` entrants and the bots `to_beat` are agents, programs' names or paths. The named come
    first, and then, unless `only_named`, the rest of the entrants file and the hand-ins.
    """
    listed = read_listed(setup, size, say)
    if only_named:
        listed = [each for each in listed if _name(each).lower() in map(str.lower, named)]
    paths = [each for each in (*named, *(b for b in to_beat if b not in named)) if is_path(each)]
    found = read_paths(paths, [*map(_name, listed)])
    found += [each for each in listed if isinstance(each, Candidate)]
    setup = replace(setup, hidden=(*setup.hidden, *map(os.path.abspath, paths)))
    has_builds = any(not each.entry.command for each in found)
    linked = read_linked([*map(Path, setup.link)]) if has_builds else {}
    built = await Builder(setup, linked, work, say).build_all(found)

    remote = [each for each in listed if isinstance(each, str)]
    agents = {*map(str.lower, (*named, *to_beat))} - {_name(each).lower() for each in listed}
    lineup = Lineup(setup, linked, await with_ids(ledger, built, [*agents, *remote]))
    await _refuse_signers(ledger, lineup.programs)
    path_ids = [each.agent_id for each in lineup.entries if each.source == "path"]
    listed_entries = [each for each in lineup.entries if each.source != "path"]
    listed_ids = {each.name: each.agent_id for each in listed_entries}
    # A hand-in's name stands for it, unless that is another agent's id.
    meant = {name.lower(): name for name in remote} | {
        each.name.lower(): each.agent_id
        for each in listed_entries
        if each.author or each.agent_id.lower() == each.name.lower()
    }
    in_order, by_path = iter(path_ids), dict(zip(paths, path_ids, strict=True))
    first = [next(in_order) if is_path(each) else meant.get(each.lower(), each) for each in named]
    bots = tuple(by_path.get(each) or meant.get(each.lower(), each) for each in to_beat)
    rest = (listed_ids.get(_name(each), _name(each)) for each in listed)
    entrants = *first, *(each for each in rest if each not in first and each not in bots)
    return Field(lineup, entrants, bots, frozenset([*lineup.programs, *remote]))


def _name(listed: Candidate | str) -> str:
    return listed if isinstance(listed, str) else listed.entry.name


def refuse_failures(entries: Iterable[Entry], consequence: str, say: Say) -> None:
    """Raise UsageError, after showing the build's log, if any of these programs cannot play."""
    for entry in entries:
        if entry.failure:
            for line in entry.log.splitlines():
                say(f"  {line}")
            failure = entry.failure.rstrip("?")
            raise UsageError(f"{entry.name} ({entry.file}) {failure}. {consequence}")


async def create(ledger: Ledger, draft: TournamentDraft, entered: Field, say: Say) -> None:
    """Store a tournament with its programs, and register the new agents."""
    lineup = entered.lineup
    await tournaments.check_players(ledger, draft, entered.listed)
    # Of two versions by one student, only the first has the alias that lasts.
    firsts = {each.key: each for each in reversed(lineup.entries)}
    new = [each for each in firsts.values() if not await ledger.agent(each.agent_id)]
    await ledger.store.write(programs.claim_ids, new)
    await tournaments.register_players(ledger, draft)
    if lineup.candidates:
        await lineup.store(ledger, draft.tournament_id)
    await tournaments.create_tournament(ledger, draft)
    await lineup.record(ledger, draft.tournament_id, say)


async def _refuse_signers(ledger: Ledger, hosted: Iterable[str]) -> None:
    """Refuse to play for an agent that has its own key, since only its owner is meant to."""
    agents = [await ledger.agent(name) for name in hosted]
    if signers := [agent.agent_id for agent in agents if agent and agent.key]:
        raise UsageError(
            f"A hosted program cannot sign for an agent with its own key: {', '.join(signers[:10])}"
            ". Enter it without a command, to connect by itself; or run: fliplog agent reset-key"
        )
