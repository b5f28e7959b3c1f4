"""The text of each student's report and of a check's verdict, and the CSV's marking columns."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fliplog.display.note_text import quoted
from fliplog.display.report_text import (
    as_text,
    fault_lines,
    games_table,
    qualifying_points,
    section,
    successful_build_sentence,
)
from fliplog.display.terminal import printable
from fliplog.domain.clock import Clock
from fliplog.domain.events import GameEnded
from fliplog.domain.tournament.state import seats
from fliplog.features.database import Database
from fliplog.features.entry_reports.faults import EntrantFault
from fliplog.features.marking.conduct import Conduct, read_conduct
from fliplog.features.tournaments.loading import load_tournament
from fliplog.features.tournaments.standings.history import history_lines
from fliplog.features.tournaments.standings.report import TournamentReport, fraction
from fliplog.features.tournaments.standings.table import Standing
from fliplog.host.entries.entering import Lineup
from fliplog.host.entries.stored import Entry
from fliplog.host.reports.records import EntrantRecord, read_records

TITLE = "Fliplog report for "
TOO_LATE = "It was not among the entrants when the tournament began."


@dataclass(frozen=True)
class EntryReport:
    """The facts for one program's report. A hand-in that came too late has no `standing`.

    `digest` is that of the program that played last. `has_changed` is true if the hand-in now
    differs from it.
    """

    entry: Entry
    standing: Standing | None
    conduct: Conduct
    record: EntrantRecord
    digest: str | None
    has_changed: bool = False

    @property
    def agent_id(self) -> str:
        return self.entry.agent_id or self.entry.name

    @property
    def passed(self) -> bool:
        return bool(self.standing and self.standing.qualified)

    def fault_counts(self) -> Counter[str]:
        return self.conduct.fault_counts(self.entry.build)


async def read_reports(
    database: Database, shown: TournamentReport, lineup: Lineup, with_games: bool = True
) -> list[EntryReport]:
    """A report for each entrant's program, and for each hand-in that came too late.

    Only `with_games` is each match replayed for the `record`, which `marks` does without.
    """
    store, (_, state) = database.store, await load_tournament(database.ledger, shown.tournament_id)
    rows = {row.agent_id: row for row in shown.standings}
    entries = [entry for entry in lineup.entries if entry.agent_id in rows]
    conduct = await read_conduct(store, state)
    records = await read_records(store, state, [each.agent_id for each in entries if with_games])
    reports = []
    for entry in entries:
        id_, digest = entry.agent_id, state.digests.get(entry.agent_id, entry.digest)
        has_changed = id_ in lineup.changed or digest != entry.digest
        record = records.get(id_.lower(), EntrantRecord())
        reports.append(EntryReport(entry, rows[id_], conduct[id_], record, digest, has_changed))
    for entry in lineup.late:
        reports.append(EntryReport(entry, None, Conduct(), EntrantRecord(), entry.digest))
    return reports


def marks(reports: Iterable[EntryReport]) -> dict[str, dict[str, object]]:
    """The marking columns that are added to the standings' CSV, by agent id."""
    found: dict[str, dict[str, object]] = {}
    for report in reports:
        # A late hand-in has no id, and its name may be another entrant's id.
        found[report.agent_id + " (late)" * (report.agent_id in found)] = _marks(report)
    return found


def _marks(report: EntryReport) -> dict[str, object]:
    entry = report.entry
    return {
        "file": printable(entry.file),
        "build": entry.build,
        "leftOut": None if report.standing else TOO_LATE,
        **report.conduct.cells(entry.build),
        "digest": report.digest,
        **entry.name_columns,
    }


def report_text(report: EntryReport, shown: TournamentReport, checking: bool) -> str:
    """A student's page. A check's games are not kept, so it does not say how to replay them."""
    entry, record = report.entry, report.record
    lines = [f"{TITLE}{entry.label}", "", *_heading(report, shown, checking)]
    if entry.build:
        lines += section("Build", _build(entry))
    if not report.standing:
        lines += section("Not entered", [TOO_LATE])
        return as_text(lines)
    if shown.qualify:
        games = _games(report.agent_id, record.qualifying)
        lines += section("Qualifying", [_qualifying(report, shown), "", *games])
    if record.main_stage:
        games = _games(report.agent_id, record.main_stage)
        lines += section("Results", [_results(report, shown), "", *games])
    if changes := list(history_lines(shown.history, report.agent_id)):
        lines += section("History", changes)
    lines += section("Slowest move", [_slowest(report)])
    lines += section("Faults", _faults(report, record.faults))
    if not checking:
        lines += ["", "To replay a game: fliplog replay MATCH, or /matches/MATCH on the arena."]
    return as_text(lines)


def verdict_text(report: EntryReport, shown: TournamentReport) -> str:
    """A check's verdict on one program, with its build's log or its first fault of each kind."""
    entry, record = report.entry, report.record
    lines = [f"{entry.name}: {'PASS' if report.passed else 'FAIL'}"]
    if entry.build == "failed":
        return as_text([*lines, *_build(entry)])
    lines += [_qualifying(report, shown), f"Slowest move: {_slowest(report)}"]
    if report.fault_counts():
        first_of_each = {fault.kind: fault for fault in reversed(record.faults)}
        lines += _faults(report, first_of_each.values())
    return as_text(lines)


def _heading(report: EntryReport, shown: TournamentReport, checking: bool) -> Iterator[str]:
    if not checking:
        yield f"Tournament: {shown.tournament_id} {shown.name}".rstrip()
    if shown.status != "completed":
        yield f"Status:     {shown.status}, after {shown.played:,} of {shown.planned:,} games"
    if report.standing and report.standing.disqualified:
        yield f"Disqualified: {report.standing.disqualified}"
    seed = "" if shown.seed is None else f", seed {shown.seed}"
    yield f"Terms:      {shown.size}x{shown.size}, {_clock(shown.clock)}{seed}"
    yield f"Program:    {report.entry.file}"
    if report.digest:
        yield f"Digest:     {report.digest}"
    if report.standing and not checking and report.agent_id != report.entry.name:
        yield f"Plays as:   {report.agent_id}"
    if report.has_changed:
        yield "The hand-in has changed since its games."


def _clock(clock: Clock) -> str:
    limits = [f"{clock.per_move_ms:,} ms a move"] if clock.per_move_ms else []
    if clock.initial_ms:
        limits.append(f"{clock.initial_ms:,} ms a game plus {clock.increment_ms:,} ms a move")
    return " and ".join(limits)


def _build(entry: Entry) -> Iterator[str]:
    if entry.build == "ok":
        yield successful_build_sentence(entry.kind)
    else:
        yield "The build failed (build_failed), so it cannot play."
    yield from quoted(entry.log)


def _qualifying(report: EntryReport, shown: TournamentReport) -> str:
    assert report.standing
    taken = report.standing.qualifying.items()
    verdicts = {True: "Qualified", False: "Did not qualify", None: "Not finished"}
    if report.standing.disqualified:
        return f"Disqualified: it had taken {qualifying_points(taken, shown.games, False)}"
    verdict = verdicts[report.standing.qualified]
    return f"{verdict}: it took {qualifying_points(taken, shown.games, not report.passed)}"


def _results(report: EntryReport, shown: TournamentReport) -> str:
    row = report.standing
    assert row
    if row.disqualified:
        return "Disqualified, so these games count for no one."
    ranked = sum(each.rank is not None for each in shown.standings)
    out = [each.agent_id for each in shown.standings if each.disqualified]
    uncounted = f" Games against the disqualified do not count: {', '.join(out)}." if out else ""
    return (
        f"Rank {row.rank} of {ranked}. Points: {fraction(row.points)} of {row.games}. "
        f"Won {row.wins}, drew {row.draws}, lost {row.losses}. "
        f"Discs: {row.discs_for}-{row.discs_against}.{uncounted}"
    )


def _games(name: str, games: Iterable[GameEnded]) -> list[str]:
    return games_table(name, ((game.match_id, seats(game), game) for game in games))


def _slowest(report: EntryReport) -> str:
    if not (move := report.record.slowest):
        return "It made no move."
    late = " The turns on which it ran out of time are among the faults."
    where = f"{move.charged_ms:,} ms, on turn {move.turn_number} of match {move.match_id}."
    return where + late if report.fault_counts()["too_slow"] else where


def _faults(report: EntryReport, told: Iterable[EntrantFault]) -> Iterator[str]:
    counts = sorted(report.fault_counts().items())
    yield f"In all: {', '.join(f'{n} {kind}' for kind, n in counts)}." if counts else "None."
    # A failed build is the same in every game, and has a section of its own.
    for fault in (each for each in told if each.kind != "build_failed"):
        yield from fault_lines(fault)
