"""What anyone may know of an open tournament's season and its current entries."""

from typing import Literal

from fliplog.domain.events import EntrySubmitted
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.state import Tournament


class PublicEntry(JsonStruct, frozen=True):
    """An entry as the log has it. Only an upload has a `digest`."""

    agent_id: str
    version: int
    digest: str | None
    label: str | None
    submitted_at: str
    late: bool


class SeasonReport(JsonStruct, frozen=True):
    """An open tournament's season. It is `closed` once an operator has begun to finalize it.

    `entries` counts all versions, of which some are still `checking`.
    """

    closes_at: str | None
    late_until: str | None
    closed: bool
    entries_per_day: int
    entries: int
    checking: int
    ranked_by: Literal["rating", "points"]
    current: list[PublicEntry]


def public_entry(sent: EntrySubmitted) -> PublicEntry:
    return PublicEntry(
        sent.agent_id, sent.version, sent.digest, sent.label, sent.submitted_at, sent.late
    )


def season_sentence(closes_at: str | None, late_until: str | None) -> str:
    """Until when a season that is not closed takes entries."""
    if not closes_at:
        return "It takes entries until it is finalized."
    late = f" Until {late_until} they are taken, and marked as late." if late_until else ""
    return f"Entries are due by {closes_at}.{late}"


def season_report(state: Tournament, by_rating: bool) -> SeasonReport | None:
    season, entries = state.terms.season, state.entries
    if not (season and entries):
        return None
    return SeasonReport(
        closes_at=season.closes_at,
        late_until=season.late_until,
        closed=entries.closed or bool(state.ended),
        entries_per_day=season.entries_per_day,
        entries=entries.count,
        checking=sum(len(entries.of(name)) + 1 - e.version for name, e in entries.queue.items()),
        ranked_by="rating" if by_rating else "points",
        current=[public_entry(entry.submission) for _, entry in sorted(entries.current.items())],
    )
