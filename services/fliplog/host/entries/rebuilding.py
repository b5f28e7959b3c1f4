"""Building a stored tournament's programs again, from the stored sources or from new files."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from fliplog.domain.match.state import Match
from fliplog.domain.tournament.state import Tournament, seats
from fliplog.errors import UsageError
from fliplog.features.tournaments.setups import Setup, unpack
from fliplog.host.entries.building import Builder
from fliplog.host.entries.entering import Lineup, refuse_failures
from fliplog.host.entries.finding import (
    LoadedEntry,
    Say,
    read_listed,
    read_path,
)
from fliplog.host.entries.stored import Entry, StoredPrograms, load_programs
from fliplog.host.handins import read_linked
from fliplog.ledger.execute import Ledger

_UNCHANGED = "Nothing was changed."


async def rebuild_lineup(
    ledger: Ledger,
    tournament_id: str,
    state: Tournament,
    given: Setup,
    work: Path,
    say: Say,
    resubmitted: str | None = None,
) -> Lineup:
    """Build a tournament's programs, to resume it or to rerun an entrant. Nothing is stored.

    The `given` options replace the stored ones. An entrants file or hand-ins are read only if they
    are given, but the `resubmitted` entrant is read again from where it came, if that still exists.

    Raises UsageError if the resubmitted program cannot play, or if one that used to work no longer
    does, since its opponents would then win by forfeit.
    """
    stored = await ledger.store.read(load_programs, tournament_id)
    setup = _merge_setups(stored.setup, given) if stored else given
    old = _unpacked(stored) if stored else {}
    found = _read(given, state.terms.size, say)
    known = [each.entry for each in old.values()] or _entries_from_terms(found, state)
    new, late = _match_to_entries(found, known)
    if resubmitted in old and resubmitted not in new:
        new[resubmitted] = _read_again(old[resubmitted], given, state, say)
    linked = unpack(stored.linked) if stored else {}
    if given.link and any(not each.entry.command for each in (old | new).values()):
        linked = read_linked([*map(Path, given.link)])
    if state.ended and not resubmitted and stored:
        changed = {id_ for id_, each in new.items() if _differs(each.entry, old.get(id_))}
        return Lineup(setup, linked, list(old.values()), late, changed)

    needed = set() if state.ended and not resubmitted else {*state.terms.hosted}
    if missing := sorted(needed - {*old, *new, *state.disqualified}):
        raise UsageError(
            "Give --entrants FILE or --submissions FOLDER, with the programs that play "
            f"{', '.join(missing[:10])}."
        )
    builder = Builder(setup, linked, work, say)
    playing = [each for id_, each in (old | new).items() if id_ not in state.disqualified]
    built = {each.entry.agent_id: each for each in await builder.build_all(playing)}
    movers = await _players_that_moved(ledger, state)
    for id_ in built.keys() & {*movers, resubmitted}:
        built[id_] = await builder.trial_run(built[id_], state.terms.size)
    if resubmitted in built:
        refuse_failures([built[resubmitted].entry], f"{_UNCHANGED} Its results stand.", say)
    once_worked = {id_ for id_, each in old.items() if not each.entry.failure}
    once_worked = once_worked if stored else movers | _all_if_none_builds(built)
    broken = [id_ for id_ in built if id_ in once_worked and built[id_].entry.failure]
    earlier = [old[id_] for id_ in broken if id_ in old and _differs(built[id_].entry, old[id_])]
    for each in await builder.build_all(earlier):
        say(f"Warning: {each.entry.name} plays on as it was handed in before.")
        built[each.entry.agent_id] = each
    for entry in (built[id_].entry for id_ in broken):
        advice = "Give the options that it was first run with, such as --link."
        if entry.command:
            advice = "It has played before: mend it, or disqualify it."
        refuse_failures([entry], f"{advice} {_UNCHANGED}", say)
    return Lineup(setup, linked, list((old | new | built).values()), late)


def _unpacked(stored: StoredPrograms) -> dict[str, LoadedEntry]:
    sources = {agent_id: unpack(data) for agent_id, data in stored.sources.items()}
    return {
        entry.agent_id: LoadedEntry(entry, sources.get(entry.agent_id, {}))
        for entry in stored.entries
    }


def _merge_setups(stored: Setup, given: Setup) -> Setup:
    changes = {key: value for key, value in asdict(given).items() if value not in (None, ())}
    if given.cflags == ():
        changes["cflags"] = ()
    replaced = [stored.submissions] if stored.submissions and given.submissions else []
    changes["hidden"] = tuple(dict.fromkeys((*stored.hidden, *replaced, *given.hidden)))
    return replace(stored, **changes)


def _read(setup: Setup, size: int, say: Say) -> list[LoadedEntry]:
    return [each for each in read_listed(setup, size, say) if isinstance(each, LoadedEntry)]


def _entries_from_terms(found: Sequence[LoadedEntry], state: Tournament) -> list[Entry]:
    """The entries that play in a tournament of which no programs are stored, with their ids."""
    hosted = {name.lower(): name for name in state.terms.hosted}
    entries = (each.entry for each in found if each.entry.name.lower() in hosted)
    return [replace(entry, agent_id=hosted[entry.name.lower()]) for entry in entries]


def _match_to_entries(
    found: Sequence[LoadedEntry], known: Sequence[Entry]
) -> tuple[dict[str, LoadedEntry], list[Entry]]:
    """Match programs to the tournament's entries, by agent id. Also returns those left over.

    A student is matched by their id, or by a file that the teacher has named after them.
    """
    listed, keys = [e for e in known if e.source != "path"], {each.entry.key for each in found}
    by_key = {each.key: each for each in listed}
    by_name = {each.name.lower(): each for each in listed if each.key not in keys}
    names, matched, late = {each.name.lower() for each in known}, {}, []
    for candidate in found:
        entry = candidate.entry
        namesake = None if entry.author else by_name.get(entry.name.lower())
        if earlier := by_key.get(entry.key, namesake):
            matched[earlier.agent_id] = _in_place_of(earlier, candidate)
        elif entry.name.lower() in names:
            late.append(replace(entry, name=f"{entry.name}-late"))  # Its report is another file.
        else:
            late.append(entry)
    return matched, late


def _in_place_of(earlier: Entry, candidate: LoadedEntry) -> LoadedEntry:
    return candidate.with_entry(agent_id=earlier.agent_id, name=earlier.name, author=earlier.author)


def _read_again(stored: LoadedEntry, given: Setup, state: Tournament, say: Say) -> LoadedEntry:
    """One entrant's program as it is now where it came from; or as stored, if that is gone."""
    entry = stored.entry
    if not (place := getattr(given, entry.source, None)):
        place = entry.place
        if not os.path.exists(place):
            say(f"Warning: {place} is gone, so {entry.name} plays as it was stored.")
            return stored
        if entry.source == "path":
            cwd = Path(entry.command.cwd) if entry.command else Path.cwd()
            return _in_place_of(entry, read_path(Path(place), cwd))
        found = _read(replace(Setup(), **{entry.source: place}), state.terms.size, say)
        if again := _match_to_entries(found, [entry])[0].get(entry.agent_id):
            return again
    raise UsageError(f"There is no program of {entry.name} in {place}. {_UNCHANGED}")


def _differs(entry: Entry, earlier: LoadedEntry | None) -> bool:
    """Whether a hand-in differs from the stored one. A command has no stored copy to compare."""
    return bool(earlier and not entry.command and entry.digest != earlier.entry.digest)


async def _players_that_moved(ledger: Ledger, state: Tournament) -> set[str]:
    """The players that have moved, and so once worked."""
    played = (result for result in state.sheet.results() if result.match_id)
    ids = {name for each in played for mark, name in seats(each).items() if mark not in each.idle}
    for stream in (await ledger.streams.fresh(list(state.live.values()))).values():
        if isinstance(match := stream.state, Match):
            ids.update(match.players[mark] for mark in match.movers)
    return ids


def _all_if_none_builds(built: Mapping[str, LoadedEntry]) -> set[str]:
    """The ids of all hand-ins if none builds, which suggests a missing option such as --link."""
    handins = {id_: each.entry for id_, each in built.items() if each.entry.build}
    return {*handins} if len(handins) > 1 and all(e.failure for e in handins.values()) else set()
