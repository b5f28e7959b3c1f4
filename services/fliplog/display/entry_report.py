"""An entry of an open tournament, with its report as text. Only its agent and operators see it."""

from collections.abc import Iterator

from fliplog.display.note_text import quoted
from fliplog.display.report_text import (
    as_text,
    fault_lines,
    games_table,
    qualifying_points,
    section,
    successful_build_sentence,
)
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.entries import Entry, EntryStatus, Failure
from fliplog.domain.tournament.schedule import bots_to_beat
from fliplog.domain.tournament.state import Tournament
from fliplog.domain.wording import plural
from fliplog.features.entry_reports.details import EntryDetails
from fliplog.features.entry_reports.faults import EntrantFault
from fliplog.features.entry_reports.versions import Progress, VersionRecord
from fliplog.features.leaderboard.ranking import percent

MAX_FAULTS_SHOWN = 8
MAX_REPORT_LENGTH = 64 * 1024
SURE = 0.95

FAILURES: dict[Failure, str] = {
    "build": "It could not be built.",
    "qualifying": "It did not qualify.",
    "superseded": "A later version came before it had qualified.",
    "disqualified": "Its agent was disqualified.",
    "ended": "The tournament ended before it was checked.",
}


class ReportedEntry(JsonStruct, frozen=True):
    """One version of an entrant. An upload has a `digest`, and while it waits a `place` in line."""

    agent_id: str
    version: int
    digest: str | None
    label: str | None
    submitted_at: str
    late: bool
    status: EntryStatus
    report: str
    file: str | None
    place: int | None
    record: VersionRecord | None


def reported(state: Tournament, details: EntryDetails) -> ReportedEntry:
    entry, sent = details.entry, details.entry.submission
    text = as_text(_report_lines(state, details))
    if len(text) > MAX_REPORT_LENGTH:
        text = f"{text[:MAX_REPORT_LENGTH]}\n[The rest is left out.]\n"
    given = sent.agent_id, sent.version, sent.digest, sent.label, sent.submitted_at, sent.late
    file = details.build.file if details.build else None
    return ReportedEntry(*given, entry.status, text, file, details.place, details.record)


def status_sentence(state: Tournament, details: EntryDetails) -> str:
    """Where an entry stands, and what it waits for."""
    entry, entries = details.entry, state.entries
    assert entries
    if entry.failure:
        current = entries.current.get(entry.agent_id)
        plays_on = current and not (state.ended or entries.is_retired(current))
        plays_on = plays_on and entry.failure != "disqualified"
        playing = f" Version {current.version} plays." if current and plays_on else ""
        return FAILURES[entry.failure] + _losses_by_fault(details) + playing
    if entry.status == "replaced":
        return "A later version has taken its place."
    if entry.status == "current":
        if entries.is_retired(entry):
            return "Its results stand. It plays no more, since a later version was declared."
        return "It is the current version."
    if (first := entries.queue[entry.agent_id]).version < entry.version:
        return f"It waits for version {first.version} to be checked."
    if not entry.is_upload:
        return "It is checked while its agent is connected."
    stalled = "" if details.has_host else " No host is running now, but nothing is lost."
    is_built = entry.agent_id in entries.qualifying
    doing = "It is built, and plays its qualifying games" if is_built else "It waits to be built"
    return f"{doing}. Its place in the queue is {details.place}.{stalled}"


def _losses_by_fault(details: EntryDetails) -> str:
    if not (fatal := [fault.kind for fault in details.faults if fault.fatal]):
        return ""
    kinds = ", ".join(sorted(set(fatal)))
    return f" It lost {plural(len(fatal), 'game')} by a fault ({kinds}): see Faults."


def build_sentence(details: EntryDetails) -> str:
    """What came of an upload's build."""
    failure, kind = details.entry.failure, details.build and details.build.kind
    if failure == "build" or not kind:
        return "The build failed." if failure else "This arena cannot build it yet."
    return successful_build_sentence(kind)


def qualifying_sentence(state: Tournament, entry: Entry) -> str | None:
    """The points that an entry took from the bots, once it has been judged."""
    if not entry.points:
        return None
    taken = zip(bots_to_beat(state.terms), entry.points, strict=True)
    return f"It took {qualifying_points(taken, state.terms.games, entry.failure == 'qualifying')}"


def distinct_faults(details: EntryDetails) -> list[EntrantFault]:
    """An entry's faults, fatal ones first. Those of one kind in one turn are given once."""
    found: dict[tuple[str, int, str], EntrantFault] = {}
    for fault in sorted(details.faults, key=lambda fault: not fault.fatal):
        found.setdefault((fault.match_id, fault.position.turn_number, fault.kind), fault)
    return list(found.values())


def progress_sentence(progress: Progress) -> str:
    """Whether a version is better than the one before."""
    verdict = "It is too close to say whether it is better than"
    if max(progress.chance, 1 - progress.chance) >= SURE:
        verdict = "It is better than" if progress.chance > 0.5 else "It is worse than"
    return (
        f"{verdict} version {progress.version}: the chance that it is better is "
        f"{percent(progress.chance)}. Opponents that both met: {progress.opponents:,}. "
        f"Points gained on them: {progress.gained:g}, and lost: {progress.lost:g}."
    )


def _report_lines(state: Tournament, details: EntryDetails) -> Iterator[str]:
    entry, sent, build = details.entry, details.entry.submission, details.build
    label = f" ({sent.label})" if sent.label else ""
    yield f"{entry.agent_id}, version {entry.version}{label}: {entry.status}"
    yield status_sentence(state, details)
    yield ""
    yield f"Received: {sent.submitted_at}{', late' if sent.late else ''}"
    if sent.digest:
        yield f"Program:  {build.file if build else 'erased'}"
        yield f"Digest:   {sent.digest}"
    if build and build.build_log is not None:
        yield from section("Build", [build_sentence(details), *quoted(build.build_log)])
    if details.qualifying:
        yield from section("Qualifying", _qualifying(state, details))
    if details.record:
        yield from section("Results", _results(details.record))
    if details.qualifying or details.record:
        yield from section("Faults", _faults(details))


def _qualifying(state: Tournament, details: EntryDetails) -> Iterator[str]:
    entry = details.entry
    if points := qualifying_sentence(state, entry):
        yield from (points, "")
    played = ((id_, m.players, m.result) for id_, m in details.qualifying.items() if m.result)
    yield from games_table(entry.agent_id, played)


def _results(record: VersionRecord) -> Iterator[str]:
    if not record.games:
        yield "It has played no other entrant."
        return
    yield f"Won {record.wins:,}, drew {record.draws:,}, lost {record.losses:,}."
    if record.rating is not None:
        interval = f"{record.low:+} to {record.high:+}"
        yield f"Rating: {record.rating:+}, with a 95% interval of {interval}."
    if record.progress:
        yield progress_sentence(record.progress)


def _faults(details: EntryDetails) -> Iterator[str]:
    if details.lost_by_fault:
        yield f"Games of the main stage that it lost before their end: {details.lost_by_fault:,}."
    elif not details.faults:
        yield "None."
    faults = distinct_faults(details)
    for fault in faults[:MAX_FAULTS_SHOWN]:
        yield from fault_lines(fault)
    if more := len(faults[MAX_FAULTS_SHOWN:]):
        yield from ("", f"Further faults: {more:,}.")
