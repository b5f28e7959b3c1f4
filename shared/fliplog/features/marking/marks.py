"""A tournament's marks as CSV, beside the columns of its entrants' rosters."""

import asyncio
from collections.abc import AsyncGenerator, Mapping, Sequence

from fliplog.domain.tournament.entries import Entries
from fliplog.domain.tournament.state import Tournament
from fliplog.features.accounts import rosters
from fliplog.features.accounts.rosters import Member
from fliplog.features.marking.conduct import Conduct, marked_entries, read_conduct
from fliplog.features.spreadsheets import as_csv, standings_table
from fliplog.features.tournaments.loading import load_tournament
from fliplog.features.tournaments.reading import read_report
from fliplog.features.tournaments.season import uploads
from fliplog.ledger.execute import Ledger
from fliplog.projections.follow import catch_up
from fliplog.store.contract import Store

Cells = dict[str, object]
_COLUMNS = (
    *("file", "build", "leftOut", *Conduct().cells(None)),
    *("digest", "name", "studentId", "version", "submittedAt", "late"),
)
_LEFT_OUT = {"checking": "still being checked", "failed": "no version passed"}


async def marks_csv(
    ledger: Ledger, tournament_id: str, handins: Mapping[str, Cells] | None = None
) -> AsyncGenerator[str]:
    """Yield a line for each student, and then for each entrant that is on no roster.

    `handins` has what is stored of a batch tournament's programs, by agent id.
    """
    store = ledger.store
    await catch_up(store)
    _, state = await load_tournament(ledger, tournament_id)
    shown, conduct = await read_report(ledger, tournament_id), await read_conduct(store, state)
    own = dict(handins or {})
    if state.entries:
        own = await _entry_cells(store, tournament_id, state.entries)
    extra = {}
    for name in state.terms.entrants:
        program = own.get(name, {})
        extra[name] = dict.fromkeys(_COLUMNS) | conduct[name].cells(program.get("build")) | program
    header, rows = await asyncio.to_thread(standings_table, shown, extra)
    # What a ruling adds comes before the marking columns, whose last three end the row.
    columns = [*(each for each in header if each not in _COLUMNS), *_COLUMNS]
    marks = {name: dict(zip(header, row, strict=True)) for name, row in rows.items()}
    members = await read_members(store, state)
    headings, listed = rosters.as_table(members)
    taken = {heading.casefold() for heading in headings}  # Spreadsheets' look-ups ignore case.
    yield as_csv([*headings, *(f"fliplog:{c}" if c.casefold() in taken else c for c in columns)])
    for member, cells in zip(members, listed, strict=True):
        yield as_csv([*cells, *map(_take_marks(member, marks).get, columns)])
    for left in marks.values():
        yield as_csv([*[""] * len(headings), *map(left.get, columns)])


async def read_members(store: Store, state: Tournament) -> list[Member]:
    """The students of the rosters that have an entrant in a tournament."""
    found = rosters.with_any_of(await store.read(rosters.read_rosters), state.terms.entrants)
    return rosters.members_of(found.values())


def _take_marks(member: Member, marks: dict[str, Cells]) -> Cells:
    """A student's cells, which leave `marks`. Of two agents, the later good hand-in counts."""
    student = member.student
    names = {"name": " ".join(student.values("name"))}
    names["studentId"] = "".join(student.values("id")[:1])
    entered: Sequence[str] = [agent for agent in member.agents if agent in marks]
    if not entered:
        why = "handed nothing in" if member.agents else "never joined"
        return {"agentId": " ".join(member.agents), "qualified": False, "leftOut": why, **names}
    best = max(entered, key=lambda a: (bool(marks[a]["qualified"]), str(marks[a]["submittedAt"])))
    for other in set(entered) - {best}:
        marks[other]["leftOut"] = f"the same student as {best}"
    return {**marks.pop(best), **names}


async def _entry_cells(store: Store, tournament_id: str, entries: Entries) -> dict[str, Cells]:
    marked = marked_entries(entries)
    ids = [entry.submission.entry_id for entry in marked]
    builds = await store.read(uploads.read_builds, tournament_id, ids)
    found: dict[str, Cells] = {}
    for entry in marked:
        sent, build = entry.submission, builds.get(entry.submission.entry_id)
        is_built = entry.is_upload and entry.status != "checking"
        found[entry.agent_id] = {
            "file": build and build.file,
            "build": ("failed" if entry.failure == "build" else "ok") if is_built else None,
            "leftOut": _LEFT_OUT.get(entry.status),
            "digest": sent.digest,
            "version": sent.version,
            "submittedAt": sent.submitted_at,
            "late": sent.late,
        }
    return found
