"""Verifying a file of stored event lines, with no database."""

from codecs import BOM_UTF8
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path

from fliplog.audit.referee import Referee
from fliplog.audit.report import Fault, Report
from fliplog.audit.streams import try_read
from fliplog.audit.verify import OnProgress, no_progress
from fliplog.errors import UsageError
from fliplog.protocol.envelope import UnreadableEventError

MAX_LINE_LENGTH = 1 << 20
MAX_INTERLEAVED_STREAMS = 10_000


def verify_file(path: Path, prefix: str = "", progress: OnProgress = no_progress) -> Report:
    """Verify the hash chain and the game of each stream whose id begins with `prefix`."""
    report = Report()
    # No plain cache: a referee that is evicted must finish its report.
    referees: OrderedDict[str, Referee] = OrderedDict()
    for number, body in _lines(path, progress):
        event = try_read(body)
        if isinstance(event, UnreadableEventError):
            if number == 1 and not body.startswith(b'{"'):
                raise UsageError(f"{path} is not a file of event lines in UTF-8.")
            report.add(Fault("referee", f"line {number}: {event}"))
        elif (stream_id := event.stream_id).startswith(prefix):
            report.events += 1
            if stream_id not in referees:
                referees[stream_id] = Referee(stream_id)
            referees.move_to_end(stream_id)
            referees[stream_id].follow(event, body)
            if len(referees) > MAX_INTERLEAVED_STREAMS:
                referees.popitem(last=False)[1].finish(report)
    for referee in referees.values():
        referee.finish(report)
    if report.ok and not report.events:
        raise UsageError(f"{path} has no events{f' of {prefix}' if prefix else ''}.")
    return report


def _lines(path: Path, progress: OnProgress) -> Iterator[tuple[int, bytes]]:
    try:
        size, unreported = path.stat().st_size, 0
        with path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), b""), 1):
                if len(line) == MAX_LINE_LENGTH:
                    raise UsageError(f"Line {number} of {path} has over 1 MiB, so it is no event.")
                if (unreported := unreported + len(line)) > MAX_LINE_LENGTH:
                    progress("Games", unreported, size)
                    unreported = 0
                if body := line.removeprefix(BOM_UTF8).strip():
                    yield number, body
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
