"""All that an entry's author may know of it. Only its agent and operators may read this."""

from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from fliplog.domain.match.state import Match
from fliplog.domain.tournament.entries import Entry
from fliplog.domain.tournament.state import Tournament
from fliplog.features.entry_reports import versions
from fliplog.features.entry_reports.faults import EntrantFault, read_faults
from fliplog.features.entry_reports.versions import VersionRecord
from fliplog.features.matches.replay import replay
from fliplog.features.tournaments.season import hosts, uploads
from fliplog.features.tournaments.season.uploads import UploadBuild
from fliplog.runtime.clock import now
from fliplog.store.contract import Store

MAX_QUALIFYING_GAMES_SHOWN, MAX_LOSSES_SHOWN = 20, 3


class EntryDetails(NamedTuple):
    """An entry with its build, its qualifying matches by id, its faults and its record.

    `place` is that in the queue of uploads, from 1, once the agent's earlier entries are judged.
    The `faults` are those of the qualifying games, and of the latest games `lost_by_fault`.
    """

    entry: Entry
    place: int | None
    has_host: bool
    build: UploadBuild | None
    qualifying: dict[str, Match]
    faults: list[EntrantFault]
    lost_by_fault: int
    record: VersionRecord | None


def entries_page(
    state: Tournament, agent_id: str | None, after: int, size: int, version: int | None = None
) -> tuple[list[Entry], int | None]:
    """One agent's entries or everyone's, oldest first, and the `after` of the next page."""
    if not state.entries:
        return [], None
    listed = state.entries.of(agent_id) if agent_id else state.entries
    wanted = (e for e in listed if e.number > after and version in (None, e.version))
    later = sorted(wanted, key=lambda each: each.number)
    return later[:size], later[size - 1].number if len(later) > size else None


async def read_details(
    store: Store, tournament_id: str, state: Tournament, wanted: Sequence[Entry]
) -> AsyncIterator[EntryDetails]:
    """Yield the details of some of a tournament's entries."""
    entries = state.entries
    if not (entries and wanted):
        return
    ids = [each.submission.entry_id for each in wanted]
    builds = await store.read(uploads.read_builds, tournament_id, ids)
    has_host = bool(await store.read(hosts.with_sandbox, now()))
    in_line = (each for each in entries.queue.values() if each.is_upload)
    places = {each.number: place for place, each in enumerate(in_line, 1)}
    records: dict[str, dict[int, VersionRecord]] = {}
    for entry in wanted:
        name, lost = entry.agent_id, versions.LostByFault(0, [])
        if entry.status in ("current", "replaced"):
            if name not in records:
                records[name] = await store.read(
                    versions.read_records, tournament_id, entries.of(name)
                )
            lost = await store.read(versions.lost_by_fault, tournament_id, entry, MAX_LOSSES_SHOWN)
        qualifying, faults = {}, []
        for match_id in (*_qualifying_matches(state, entry), *lost.latest):
            if frames := await replay(store, match_id):
                faults += await read_faults(store, match_id, frames, name, whole=False)
                if match_id not in lost.latest:
                    qualifying[match_id] = frames[-1].match
        build, record = (
            builds.get(entry.submission.entry_id),
            records.get(name, {}).get(entry.version),
        )
        place = places.get(entry.number)
        yield EntryDetails(entry, place, has_host, build, qualifying, faults, lost.games, record)


def _qualifying_matches(state: Tournament, entry: Entry) -> Sequence[str]:
    matches: Sequence[str] = entry.matches
    if state.entries and state.entries.queue.get(entry.agent_id) == entry:
        by_bot = state.qualifying_results(entry.agent_id).values()
        matches = [each.match_id for results in by_bot for each in results if each.match_id]
    return matches[:MAX_QUALIFYING_GAMES_SHOWN]
