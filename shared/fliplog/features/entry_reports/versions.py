"""An entrant's versions: each one's own record and rating, and how it compares with the last."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import erfc, sqrt
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, func, select

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.entries import Entry
from fliplog.features.tournaments.season.ratings import samples_of
from fliplog.store.tables import matches

_Opponent = tuple[str, int]
"""An agent and its version."""


class Progress(JsonStruct, frozen=True):
    """A version against the one that it replaced, on the `opponents` that both met unchanged.

    It took `gained` points more from some of them, and `lost` points fewer from others. `chance`
    is that of its being the better, by a sign test.
    """

    version: int
    opponents: int
    gained: float
    lost: float
    chance: float


class VersionRecord(JsonStruct, frozen=True):
    """A version's own games in the main stage, and its rating when it last played."""

    games: int
    wins: int
    draws: int
    losses: int
    rating: int | None
    low: int | None
    high: int | None
    progress: Progress | None


class LostByFault(NamedTuple):
    """How many games a version lost without playing them out, and the latest of their matches."""

    games: int
    latest: list[str]


def read_records(
    connection: Connection, tournament_id: str, own: Iterable[Entry]
) -> dict[int, VersionRecord]:
    """The records of those of one agent's entries that have been current, by version."""
    played = [entry for entry in own if entry.status in ("current", "replaced")]
    if not played:
        return {}
    agent_id = played[0].agent_id
    results = _results(connection, tournament_id, agent_id)
    ratings = {each.version: each for each in samples_of(connection, tournament_id, [agent_id])}
    records, earlier = {}, 0
    for version in (entry.version for entry in played):
        tally, rated = sum(results[version].values(), Counter[float]()), ratings.get(version)
        rating, low, high = (rated.rating + n * rated.margin if rated else None for n in (0, -1, 1))
        progress = _progress(results[version], results[earlier], earlier) if earlier else None
        counts = tally.total(), tally[1], tally[0.5], tally[0]
        records[version], earlier = VersionRecord(*counts, rating, low, high, progress), version
    return records


def lost_by_fault(
    connection: Connection, tournament_id: str, entry: Entry, limit: int
) -> LostByFault:
    m, name = matches.c, entry.agent_id
    as_black = and_(m.black == name, m.black_version == entry.version, m.winner_mark == "W")
    as_white = and_(m.white == name, m.white_version == entry.version, m.winner_mark == "B")
    query = select(m.match_id).where(_in_main_stage(tournament_id), as_black | as_white)
    lost = connection.scalars(
        query.where(m.reason != "completed").order_by(m.created_at.desc())
    ).all()
    return LostByFault(len(lost), list(lost[:limit]))


def _in_main_stage(tournament_id: str) -> ColumnElement[bool]:
    """Whether a match has a result between two entries. A bot to beat has no version."""
    m = matches.c
    # Joined to a text, so that the agent's index is used and not that of the whole tournament.
    is_ours = m.tournament_id + "" == tournament_id
    has_versions = and_(m.black_version.is_not(None), m.white_version.is_not(None))
    return and_(is_ours, has_versions, m.reason != "aborted", ~m.annulled)


def _results(
    connection: Connection, tournament_id: str, agent_id: str
) -> defaultdict[int, dict[_Opponent, Counter[float]]]:
    """For each version and each opponent, how often it took 0, ½ and 1 point."""
    m = matches.c
    found: defaultdict[int, dict[_Opponent, Counter[float]]] = defaultdict(dict)
    black, white = (m.black, m.black_version), (m.white, m.white_version)
    for mark, (own, version), opponent in (("B", black, white), ("W", white, black)):
        key = version, *opponent, m.winner_mark
        query = select(*key, func.count()).where(own == agent_id, _in_main_stage(tournament_id))
        for number, name, its_version, winner, games in connection.execute(query.group_by(*key)):
            points = 0.5 if winner is None else float(winner == mark)
            found[number].setdefault((name, its_version), Counter())[points] += games
    return found


def _progress(
    new: dict[_Opponent, Counter[float]], old: dict[_Opponent, Counter[float]], old_version: int
) -> Progress | None:
    def share(tally: Counter[float]) -> float:
        return sum(points * games for points, games in tally.items()) / tally.total()

    changes = [
        (share(new[each]) - share(old[each])) * min(new[each].total(), old[each].total())
        for each in new.keys() & old.keys()
    ]
    if not changes:
        return None
    gained, lost = (round(sum(max(0, sign * each) for each in changes), 1) for sign in (1, -1))
    chance = erfc((lost - gained) / sqrt(2 * (gained + lost + 1))) / 2
    return Progress(old_version, len(changes), gained, lost, round(chance, 3))
