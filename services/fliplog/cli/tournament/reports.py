"""What a class is told: a report for each student, a check's verdict, and the CSV's marks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console

from fliplog.application import tournaments
from fliplog.application.database import Database
from fliplog.application.entrant_records import EntrantRecord, Fault, read_records
from fliplog.cli.tournament.programs import Entry
from fliplog.display.board import draw
from fliplog.display.note_text import note_details, quoted
from fliplog.display.terminal import aligned, printable
from fliplog.domain.clock import Clock
from fliplog.domain.events import GameEnded
from fliplog.domain.match.view import views
from fliplog.domain.tournament.state import points
from fliplog.protocol.notes import FAULT_KINDS
from fliplog.rules import Mark, other
from fliplog.standings.history import history_lines
from fliplog.standings.report import TournamentReport, fraction
from fliplog.standings.table import Standing

TITLE = "Fliplog report for "
_OUTCOMES = {1.0: "won", 0.5: "drew", 0.0: "lost"}
_PLAIN = Console(color_system=None)


@dataclass(frozen=True)
class Student:
    """All that is known of one entry. One that was left out has no `standing`.

    `digest` is that of the program that played last, which the hand-in may no longer be.
    """

    entry: Entry
    standing: Standing | None
    record: EntrantRecord
    digest: str | None

    @property
    def name(self) -> str:
        return self.standing.agent_id if self.standing else self.entry.name

    @property
    def passed(self) -> bool:
        return bool(self.standing and self.standing.qualified)


async def read_students(
    database: Database, shown: TournamentReport, entries: Sequence[Entry]
) -> list[Student]:
    _, state = await tournaments.standing(database.ledger, shown.tournament_id)
    played = [entry.name for entry in entries if not entry.left_out]
    records = await read_records(database.store, state, played)
    rows = {row.agent_id.lower(): row for row in shown.standings}
    students = []
    for entry in entries:
        if entry.left_out:
            students.append(Student(entry, None, EntrantRecord(), entry.digest))
        else:
            row, record = rows[entry.name.lower()], records[entry.name.lower()]
            digest = state.digests.get(row.agent_id, entry.digest)
            students.append(Student(entry, row, record, digest))
    return students


def marks(students: Iterable[Student]) -> dict[str, dict[str, object]]:
    """The columns that the standings' CSV gains for marking, by agent id."""
    return {student.name: _marks(student) for student in students}


def _marks(student: Student) -> dict[str, object]:
    entry, record = student.entry, student.record
    counts = record.fault_counts()
    return {
        "file": printable(entry.file),
        "build": entry.build,
        "leftOut": entry.left_out and printable(entry.left_out),
        **{f"faults:{kind}": counts[kind] for kind in FAULT_KINDS},
        "slowestMoveMs": record.slowest and record.slowest.charged_ms,
        "digest": student.digest,
    }


def report_text(student: Student, shown: TournamentReport, checking: bool) -> str:
    """A student's page. A check's games are not kept, so it does not say how to replay them."""
    entry, record = student.entry, student.record
    lines = [f"{TITLE}{student.name}", "", *_heading(student, shown, checking)]
    if entry.build:
        lines += _section("Build", _build(entry))
    if entry.left_out:
        lines += _section("Not entered", [entry.left_out])
        return _text(lines)
    if shown.qualify:
        games = _games(student.name, record.qualifying)
        lines += _section("Qualifying", [_qualifying(student, shown), "", *games])
    if record.ring:
        games = _games(student.name, record.ring)
        lines += _section("Results", [_results(student, shown), "", *games])
    if changes := list(history_lines(shown.history, student.name)):
        lines += _section("History", changes)
    lines += _section("Slowest move", [_slowest(record)])
    lines += _section("Faults", _faults(record, record.faults))
    if not checking:
        lines += ["", "To replay a game: fliplog replay MATCH, or /matches/MATCH on the arena."]
    return _text(lines)


def verdict_text(student: Student, shown: TournamentReport) -> str:
    """Whether an entry passes the check, and why not: its build, or its first fault of a kind."""
    entry, record = student.entry, student.record
    lines = [f"{student.name}: {'PASS' if student.passed else 'FAIL'}"]
    if entry.left_out:
        return _text([*lines, entry.left_out])
    if entry.build == "failed":
        return _text([*lines, *_build(entry)])
    lines += [_qualifying(student, shown), f"Slowest move: {_slowest(record)}"]
    if record.faults:
        first_of_each = {fault.kind: fault for fault in reversed(record.faults)}
        lines += _faults(record, first_of_each.values())
    return _text(lines)


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return ["", title, "-" * len(title), *lines]


def _heading(student: Student, shown: TournamentReport, checking: bool) -> Iterator[str]:
    if not checking:
        yield f"Tournament: {shown.tournament_id} {shown.name}".rstrip()
    if shown.status != "completed":
        yield f"Status:     {shown.status}, after {shown.played:,} of {shown.planned:,} games"
    if student.standing and student.standing.disqualified:
        yield f"Disqualified: {student.standing.disqualified}"
    yield f"Terms:      {shown.size}x{shown.size}, {_clock(shown.clock)}, seed {shown.seed}"
    yield f"Program:    {student.entry.file}"
    if student.digest:
        yield f"Digest:     {student.digest}"
    if student.entry.digest and student.entry.digest != student.digest:
        yield "The hand-in has changed since its games. The build below is of the new one."


def _clock(clock: Clock) -> str:
    limits = [f"{clock.per_move_ms:,} ms a move"] if clock.per_move_ms else []
    if clock.initial_ms:
        limits.append(f"{clock.initial_ms:,} ms a game plus {clock.increment_ms:,} ms a move")
    return " and ".join(limits)


def _build(entry: Entry) -> Iterator[str]:
    if entry.build == "ok":
        yield f"It was built as: {entry.kind}."
    else:
        yield "The build failed (build_failed), so it cannot play."
    yield from quoted(entry.log)


def _qualifying(student: Student, shown: TournamentReport) -> str:
    assert student.standing
    taken = student.standing.qualifying.items()
    scores = " and ".join(f"{fraction(n)} of {shown.games} points from {bot}" for bot, n in taken)
    verdicts = {True: "Qualified", False: "Did not qualify", None: "Not finished"}
    if student.standing.disqualified:
        return f"Disqualified: it had taken {scores}."
    verdict = verdicts[student.standing.qualified]
    needed = "" if student.passed else " It needs more than half from each."
    return f"{verdict}: it took {scores}.{needed}"


def _results(student: Student, shown: TournamentReport) -> str:
    row = student.standing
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
    def cells(game: GameEnded) -> Sequence[str]:
        mark: Mark = "B" if game.black == name else "W"
        opponent, colour = (game.white, "Black") if mark == "B" else (game.black, "White")
        score = f"{game.piece_counts[mark]}-{game.piece_counts[other(mark)]}"
        how = score if game.reason == "completed" else f"by {game.reason}"
        result = f"{_OUTCOMES[points(game, name)]} {how}"
        return opponent, colour, result, game.match_id or "not played"

    return aligned(("AGAINST", "AS", "RESULT", "MATCH"), map(cells, games))


def _slowest(record: EntrantRecord) -> str:
    if not (move := record.slowest):
        return "It made no move."
    late = " The turns on which it ran out of time are among the faults."
    where = f"{move.charged_ms:,} ms, on turn {move.turn_number} of match {move.match_id}."
    return where + late if record.fault_counts()["too_slow"] else where


def _faults(record: EntrantRecord, told: Iterable[Fault]) -> Iterator[str]:
    counts = sorted(record.fault_counts().items())
    yield f"In all: {', '.join(f'{n} {kind}' for kind, n in counts)}." if counts else "None."
    # A failed build is the same in every game, and has a section of its own.
    for fault in (each for each in told if each.kind != "build_failed"):
        position = fault.position
        outcome = "It lost the game" if fault.fatal else "Forgiven"
        yield ""
        yield f"{fault.kind} on turn {position.turn_number} of match {fault.match_id}. {outcome}."
        if mark := position.to_move:
            legal = position.board.legal_moves(mark)
            yield from map(
                str.rstrip, draw(views(position)[mark], _PLAIN, legal).plain.splitlines()
            )
            yield f"  {mark} could play (*): {', '.join(map(str, legal))}"
        if fault.note:
            yield from note_details(fault.note)
