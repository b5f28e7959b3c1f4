"""A stored tournament's programs, for a resumption or a rerun: as stored, or as given anew."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from fliplog.domain.tournament.state import Tournament, seats
from fliplog.errors import UsageError
from fliplog.features.tournaments import programs
from fliplog.features.tournaments.programs import Entry, Setup
from fliplog.host.entries.building import Builder
from fliplog.host.entries.entering import Lineup, refuse_failures
from fliplog.host.entries.finding import (
    Candidate,
    Say,
    read_listed,
    read_path,
)
from fliplog.host.handins import read_linked, unpack
from fliplog.ledger.execute import Ledger

_UNCHANGED = "Nothing was changed."


async def lineup_again(
    ledger: Ledger,
    tournament_id: str,
    state: Tournament,
    given: Setup,
    work: Path,
    say: Say,
    resubmitted: str | None = None,
) -> Lineup:
    """Build a tournament's programs. Nothing is stored.

    The `given` options replace the stored ones. An entrants file or hand-ins are read only if they
    are given, except that the `resubmitted` entrant is always read again. Raises UsageError if that
    one cannot play, or if any that once could now cannot: its opponents would win for nothing.
    """
    stored = await ledger.store.read(programs.load, tournament_id)
    setup = _merged(stored.setup, given) if stored else given
    old = {
        entry.agent_id: Candidate(entry, unpack(data) if data else {})
        for entry in (stored.entries if stored else ())
        for data in [stored and stored.sources.get(entry.agent_id)]
    }
    new, late = _matched(_read(given, state.terms.size, say), old, state)
    if resubmitted in old and resubmitted not in new:
        new[resubmitted] = _read_again(old[resubmitted].entry, setup, given, state, say)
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
    if resubmitted in built:
        refuse_failures([built[resubmitted].entry], f"{_UNCHANGED} Its results stand.")
    once_worked = {id_ for id_, each in old.items() if not each.entry.failure}
    once_worked = once_worked if stored else _have_moved(state)
    broken = [id_ for id_ in built if id_ in once_worked and built[id_].entry.failure]
    earlier = [old[id_] for id_ in broken if id_ in old and _differs(built[id_].entry, old[id_])]
    for each in await builder.build_all(earlier):
        say(f"Warning: {each.entry.name} plays on as it was handed in before.")
        built[each.entry.agent_id] = each
    advice = f"It has worked before: give the options that it needs, such as --link. {_UNCHANGED}"
    refuse_failures((built[id_].entry for id_ in broken), advice)
    return Lineup(setup, linked, list((old | new | built).values()), late)


def _merged(stored: Setup, given: Setup) -> Setup:
    changes = {key: value for key, value in asdict(given).items() if value not in (None, ())}
    if given.cflags == ():
        changes["cflags"] = ()
    changes["hidden"] = tuple(dict.fromkeys((*stored.hidden, *given.hidden)))
    return replace(stored, **changes)


def _read(setup: Setup, size: int, say: Say) -> list[Candidate]:
    return [each for each in read_listed(setup, size, say) if isinstance(each, Candidate)]


def _matched(
    found: Sequence[Candidate], old: dict[str, Candidate], state: Tournament
) -> tuple[dict[str, Candidate], list[Entry]]:
    """The programs that are the tournament's, by agent id; and the entries that are not."""
    by_key = {each.entry.key: each.entry for each in old.values()}
    by_name = {} if old else {name.lower(): name for name in state.terms.hosted}
    matched, late = {}, []
    for candidate in found:
        entry = candidate.entry
        if (known := by_key.get(entry.key)) and known.source != "path":
            matched[known.agent_id] = candidate.but(agent_id=known.agent_id, name=known.name)
        elif agent_id := by_name.get(entry.name.lower()):
            matched[agent_id] = candidate.but(agent_id=agent_id)
        else:
            late.append(entry)
    return matched, late


def _read_again(entry: Entry, setup: Setup, given: Setup, state: Tournament, say: Say) -> Candidate:
    """One entrant's program as it is now, at the place that it came from."""
    if entry.path:
        cwd = Path(entry.command.cwd) if entry.command else Path.cwd()
        return read_path(Path(entry.path), cwd).but(agent_id=entry.agent_id, name=entry.name)
    place = getattr(setup, entry.source)
    if not getattr(given, entry.source):
        for found in _read(Setup(**{entry.source: place}), state.terms.size, say):
            if found.entry.key == entry.key:
                return found.but(agent_id=entry.agent_id, name=entry.name)
    raise UsageError(f"There is no program of {entry.name} in {place}. {_UNCHANGED}")


def _differs(entry: Entry, earlier: Candidate | None) -> bool:
    """Whether a hand-in is another than the stored one. Of a command, no copy is stored."""
    return bool(earlier and not entry.command and entry.digest != earlier.entry.digest)


def _have_moved(state: Tournament) -> set[str]:
    played = (result for result in state.sheet.results() if result.match_id)
    return {name for each in played for mark, name in seats(each).items() if mark not in each.idle}
