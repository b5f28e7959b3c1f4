"""Showing an audit: its progress, and what it found."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as rich_progress

from fliplog.audit.report import Fault, Report
from fliplog.audit.verify import Progress
from fliplog.display.terminal import console, printable

_WHOSE = {
    "you": "the key that you gave",
    "database": "the key that this database names (--public-key takes your word instead)",
    None: "a key that nobody vouches for (say whose you expect with --public-key)",
}


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage, on a terminal only."""
    screen = console(stderr=True)
    stages: dict[str, rich_progress.TaskID] = {}
    with rich_progress.Progress(
        console=screen, transient=True, disable=not screen.is_terminal
    ) as bars:

        def advance(stage: str, more: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=total)
            bars.advance(stages[stage], more)

        yield advance


def print_report(report: Report) -> None:
    for fault in report.faults:
        print(printable(_line(fault)))
    if untold := report.fault_count - len(report.faults):
        print(f"...and {untold:,} more.")
    if signer := report.checkpoint:
        signed = f"The checkpoint of {signer.at} was signed by {signer.key}"
        print(f"{printable(signed)}, {_WHOSE[signer.expected_by]}.")
    verdict = "No faults" if report.ok else _counted(report.fault_count, "fault", "faults")
    events = _counted(report.events, "event", "events")
    matches = _counted(report.matches, "match", "matches")
    playing = f" ({report.in_play:,} in play)" if report.in_play else ""
    extends = " The log extends the checkpoint." if signer and report.ok else ""
    print(f"{verdict} in {events} and {matches}{playing}.{extends}")


def _line(fault: Fault) -> str:
    where = {
        "stream": fault.stream_id,
        "version": fault.version,
        "partition": fault.partition,
        "position": fault.position,
    }
    place = ", ".join(f"{name} {value}" for name, value in where.items() if value is not None)
    return ": ".join(filter(None, (place, fault.check, fault.cause)))


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
