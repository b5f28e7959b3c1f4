"""Gathering the players of a new tournament: named agents, an entrants file, hand-ins and paths."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from fliplog.domain.tournament.create import TournamentOptions
from fliplog.errors import UsageError
from fliplog.features.tournaments.setups import Setup, pack
from fliplog.host.entries.building import Builder
from fliplog.host.entries.finding import (
    LoadedEntry,
    Say,
    is_path,
    read_listed,
    read_paths,
)
from fliplog.host.entries.ids import with_ids
from fliplog.host.entries.stored import Entry, StoredPrograms, save_programs
from fliplog.host.handins import read_linked
from fliplog.host.programs.seat import Entrant
from fliplog.ledger.execute import Ledger


@dataclass
class Lineup:
    """A tournament's programs, with the options and the teacher's files that they are built with.

    `late` are the hand-ins that came after the tournament began. `changed` has the ids of the
    programs whose files now differ from those that played.
    """

    setup: Setup
    linked: Mapping[Path, bytes]
    candidates: list[LoadedEntry]
    late: list[Entry] = field(default_factory=list)
    changed: set[str] = field(default_factory=set)

    @property
    def entries(self) -> list[Entry]:
        return [each.entry for each in self.candidates]

    @property
    def programs(self) -> dict[str, Entrant]:
        """The built programs, by agent id."""
        return {each.entry.agent_id: each.entrant for each in self.candidates if each.entrant}

    @property
    def without_openings(self) -> list[str]:
        """The ids of the programs whose protocol cannot start from an opening."""
        return [id_ for id_, each in self.programs.items() if each.protocol == "lab"]

    async def store(self, ledger: Ledger, tournament_id: str) -> None:
        handins = (each for each in self.candidates if not each.entry.command)
        sources = {each.entry.agent_id: pack(each.contents) for each in handins}
        stored = StoredPrograms(self.setup, pack(self.linked), self.entries, sources)
        await ledger.store.write(save_programs, tournament_id, stored)


@dataclass(frozen=True)
class Roster:
    """The entrants of a new tournament and the bots that they must beat to qualify, by agent id.

    The `listed` ids come from files, and are registered if they are new.
    """

    lineup: Lineup
    entrants: tuple[str, ...]
    to_beat: tuple[str, ...]
    listed: frozenset[str]


async def gather_roster(
    ledger: Ledger, options: TournamentOptions, setup: Setup, work: Path, say: Say
) -> Roster:
    """Read and build the programs, and give them ids. Nothing is stored.

    The options name entrants and bots to beat by agent id, by a program's name or by path. Those
    entrants come first. Except in a comparison, the rest of the entrants file and the hand-ins
    follow.
    """
    named, to_beat = options.entrants, options.qualify_against
    listed = read_listed(setup, options.size, say)
    if options.format == "compare":
        listed = [each for each in listed if _name(each).lower() in map(str.lower, named)]
    paths = [each for each in (*named, *(b for b in to_beat if b not in named)) if is_path(each)]
    found = read_paths(paths, [*map(_name, listed)])
    found += [each for each in listed if isinstance(each, LoadedEntry)]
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
    return Roster(lineup, entrants, bots, frozenset([*lineup.programs, *remote]))


def _name(listed: LoadedEntry | str) -> str:
    return listed if isinstance(listed, str) else listed.entry.name


def refuse_failures(entries: Iterable[Entry], consequence: str, say: Say) -> None:
    """Raise UsageError, after showing the build's log, if any of these programs cannot play."""
    for entry in entries:
        if entry.failure:
            for line in entry.log.splitlines():
                say(f"  {line}")
            failure = entry.failure.rstrip("?")
            raise UsageError(f"{entry.name} ({entry.file}) {failure}. {consequence}")


async def _refuse_signers(ledger: Ledger, hosted: Iterable[str]) -> None:
    """Refuse to play for an agent that has its own key, since only its owner is meant to."""
    agents = [await ledger.agent(name) for name in hosted]
    if signers := [agent.agent_id for agent in agents if agent and agent.key]:
        raise UsageError(
            f"A hosted program cannot sign for an agent with its own key: {', '.join(signers[:10])}"
            ". Enter it without a command, to connect by itself; or run: fliplog agent reset-key"
        )
