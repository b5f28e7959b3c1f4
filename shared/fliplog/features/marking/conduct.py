"""Entrants' faults and slowest moves, counted by the database without replaying a match."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import JSON, Connection, cast, func, select, type_coerce

from fliplog.domain.events import GameEnded
from fliplog.domain.tournament.entries import Entries, Entry
from fliplog.domain.tournament.state import Tournament
from fliplog.features.notes import failed_tries
from fliplog.features.notes.reading import ending_kind
from fliplog.protocol.notes import FAULT_KINDS
from fliplog.store.contract import Store
from fliplog.store.dialect import on_sqlite
from fliplog.store.tables import events, matches, notes

_MATCHES_PER_READ = 200


@dataclass
class Conduct:
    """An entrant's faults by kind, and its slowest accepted move.

    In its `unstarted` games neither program could start, so there is no match to hold the fault.
    """

    faults: Counter[str] = field(default_factory=Counter)
    slowest_ms: int | None = None
    unstarted: int = 0

    def fault_counts(self, build: object) -> Counter[str]:
        """All the faults of an entrant whose program's `build` went so."""
        kind = "build_failed" if build == "failed" else "not_started"
        return self.faults + Counter({kind: self.unstarted})

    def cells(self, build: object) -> dict[str, object]:
        """Its columns in a table of marks."""
        counts = self.fault_counts(build)
        faults = {f"faults:{kind}": counts[kind] for kind in FAULT_KINDS}
        return {**faults, "slowestMoveMs": self.slowest_ms}


def marked_entries(entries: Entries) -> list[Entry]:
    """Each entrant's current version, or else its latest."""
    return [entries.current.get(name, own[-1]) for name, own in entries.by_agent.items()]


async def read_conduct(store: Store, state: Tournament) -> defaultdict[str, Conduct]:
    """The conduct in the games that stand. In an open tournament, that of the marked versions."""
    results: Sequence[GameEnded] = list(state.sheet.results())
    qualifying: list[str] = []
    if entries := state.entries:
        results = [each for each in results if each.game in state.schedule.main.games]
        qualifying = [match_id for entry in marked_entries(entries) for match_id in entry.matches]
    match_ids = [each.match_id for each in results if each.match_id] + qualifying
    found = defaultdict[str, Conduct](Conduct)
    for result in results:
        if result.idle and not result.match_id:
            found[result.black].unstarted += 1
            found[result.white].unstarted += 1
    for first in range(0, len(match_ids), _MATCHES_PER_READ):
        some = match_ids[first : first + _MATCHES_PER_READ]
        for name, kinds in (await store.read(_faults, some)).items():
            found[name].faults += kinds
        for name, ms in await store.read(_slowest, some):
            found[name].slowest_ms = max(ms, found[name].slowest_ms or 0)
    return found


def _faults(connection: Connection, match_ids: Sequence[str]) -> dict[str, Counter[str]]:
    n, m = notes.c, matches.c
    found, fatal, tried = defaultdict[str, Counter[str]](Counter), set(), set()
    key = n.match_id, n.agent_id, n.fault_kind, n.fatal
    noted = select(*key, func.count()).where(n.match_id.in_(match_ids), n.fault_kind.is_not(None))
    for match_id, name, kind, is_fatal, count in connection.execute(noted.group_by(*key)):
        found[name][kind] += count
        if is_fatal:
            fatal.add((match_id, name))
    for each in failed_tries.of_matches(connection, match_ids):
        if each.turn_number is not None:
            found[each.agent_id][each.kind] += each.tries
            tried.add((each.match_id, each.agent_id, each.kind))
    ended = select(m.match_id, m.black, m.white, m.winner_mark, m.reason)
    for row in connection.execute(ended.where(m.match_id.in_(match_ids))):
        loser, kind = (
            row.white if row.winner_mark == "B" else row.black,
            ending_kind(row.reason, None),
        )
        is_counted = (row.match_id, loser) in fatal or (row.match_id, loser, kind) in tried
        if kind and row.winner_mark and not is_counted:
            found[loser][kind] += 1
    return found


def _slowest(connection: Connection, match_ids: Sequence[str]) -> list[tuple[str, int]]:
    e, m = events.c, matches.c
    seated = select(m.match_id, m.black, m.white).where(m.match_id.in_(match_ids))
    names = {id_: {"B": b, "W": w} for id_, b, w in connection.execute(seated)}
    body = type_coerce(e.body, JSON) if on_sqlite(connection) else cast(e.body, JSON)
    mark, ms = body["data", "mark"].as_string(), body["data", "chargedMs"].as_integer()
    query = select(e.stream_id, mark.label("side"), func.max(ms)).where(
        e.stream_id.in_(names), e.type == "DiscPlaced", ~e.body.contains('"opening":true')
    )
    rows = connection.execute(query.group_by(e.stream_id, "side"))
    return [(names[stream][side], slowest) for stream, side, slowest in rows]
