"""Checking a page of whole streams against their columns, receipts and projections."""

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from fliplog.audit.keyring import Keyring
from fliplog.audit.queries import EventRow, StreamPage
from fliplog.audit.referee import Referee
from fliplog.audit.report import Fault, FaultError, Report
from fliplog.audit.tournaments import check_tournament
from fliplog.domain.agent import Agent
from fliplog.domain.events import Event
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import NewerEventError
from fliplog.ledger.streams import DAMAGE, Stream
from fliplog.projections import snapshots
from fliplog.projections.rows import match_row
from fliplog.protocol.envelope import Envelope, UnreadableEventError, read_event
from fliplog.protocol.partitions import partition_of
from fliplog.store.contract import Store
from fliplog.store.queries import receipts
from fliplog.store.queries.identity import Identity
from fliplog.store.rows import MatchRow, ReceiptRow

EventOrError = Envelope[Event] | UnreadableEventError


async def check_page(
    store: Store,
    page: StreamPage,
    digests: Sequence[bytes],
    log: Identity,
    keyring: Keyring,
    report: Report,
) -> None:
    """Check each stream. A mirror has no receipts, so there the commands are inferred.

    `digests` are the hashes of the page's events.
    """
    read = [try_read(row[5]) for row in page.events]
    used = {(e.actor, e.command_id) for e in read if isinstance(e, Envelope)}
    accepted = {(row[0], row[1]): ReceiptRow._make(row) for row in page.accepted}
    # A receipt commits with its events and never changes, so a later moment will do for these.
    by_command = None if log.is_mirror else accepted
    if by_command is not None and (others := used - accepted.keys()):
        by_command = accepted | await store.read(receipts.find, others)
    rows, ends, signable, start = dict(page.rows), {}, [], 0
    for stream_id, group in groupby(page.events, itemgetter(0)):
        stored, referee = list(group), Referee(stream_id, by_command)
        own, start = slice(start, start + len(stored)), start + len(stored)
        partition, row = partition_of(stream_id, log.partitions), rows.pop(stream_id, None)
        events, error = _check_columns(stored, read[own], partition)
        at_row = _follow(referee, events, digests[own], row)
        if error:
            referee.stop(*error)
        referee.finish(report)
        ends[stream_id] = None if referee.fault else referee.stream.version
        if referee.fault:
            continue
        if row or isinstance(referee.stream.state, Match):
            due = bisect(stored, page.projected.get(partition, 0), key=itemgetter(4))
            if cause := _row_fault(row, at_row, partition, due):
                report.add(Fault("projection", cause, stream_id, (row and row.version) or due))
        if isinstance(referee.stream.state, Tournament):
            await check_tournament(store, events, by_command, report)
            if false_at := await snapshots.false_version(store, stream_id):
                cause = "its snapshot is not what its events give"
                report.add(Fault("projection", cause, stream_id, false_at))
        if isinstance(referee.stream.state, Match | Agent):
            signable.append(events)
    await keyring.check(signable, report)
    for match_id, row in rows.items():
        report.add(Fault("projection", "it has a board but no events", match_id, row.version))
    # Accepted receipts with no events are reported once a match, unless it has a fault already.
    unused = sorted((accepted[key] for key in accepted.keys() - used), key=itemgetter(2, 7, 1))
    for match_id, (first, *more) in groupby(unused, itemgetter(2)):
        if (end := ends.get(match_id, 0)) is not None:
            report.add(events_gone(first, match_id, end + 1, len(more)))
    report.events += len(read)


def try_read(body: bytes | str) -> EventOrError:
    try:
        return read_event(body)
    except UnreadableEventError as error:
        return error
    except NewerEventError as error:
        # A forger could name an unknown type too, and must not stop the rest of the audit.
        return UnreadableEventError(str(error))


def _check_columns(
    stored: Sequence[EventRow], read: Sequence[EventOrError], due_partition: int
) -> tuple[list[Envelope[Event]], tuple[Exception, int] | None]:
    """A stream's events as far as they agree with their rows; and any error, with its version."""
    sound: list[Envelope[Event]] = []
    reached = 0
    for (stream_id, version, kind, partition, position, _, _), event in zip(
        stored, read, strict=True
    ):
        if not isinstance(event, Envelope):
            return sound, (event, len(sound) + 1)
        if stream_id != event.stream_id or version != event.version or kind != event.type:
            cause = f"its body says {event.type}, version {event.version} of {event.stream_id}"
            return sound, (FaultError("column", cause), version)
        if partition != due_partition:
            cause = f"it is in partition {partition}, and belongs in {due_partition}"
            return sound, (FaultError("column", cause), version)
        if position <= reached:
            return sound, (FaultError("position", f"position {position} is out of order"), version)
        reached = position
        sound.append(event)
    return sound, None


def _follow(
    referee: Referee,
    events: Sequence[Envelope[Event]],
    digests: Sequence[bytes],
    row: MatchRow | None,
) -> Stream | None:
    """Referee the events, and return the stream as it was at the version of its board, if ever."""
    cut = row.version if row and row.version in range(len(events) + 1) else 0
    referee.follow_all(events[:cut], digests[:cut])
    at_row = referee.stream if cut else None
    referee.follow_all(events[cut:], digests[cut : len(events)])
    return at_row


def _row_fault(row: MatchRow | None, at_row: Stream | None, partition: int, due: int) -> str | None:
    """Compare a board with `at_row`, the replay at its version. The projector has passed `due`."""
    if row is None:
        return "its board is missing" if due else None
    if at_row is None or not isinstance(at_row.state, Match):
        return "its board is of a version that the log does not have"
    if row.version < due:
        return f"its board is stale: version {due} has been projected"
    try:
        replayed = match_row(row.match_id, partition, at_row, at_row.state)
    except DAMAGE as error:
        return f"no board can be made of it: {error}"
    wrong = [name for name, a, b in zip(row._fields, row, replayed, strict=True) if a != b]
    return f"the replay disagrees with the stored {', '.join(wrong)}" if wrong else None


def events_gone(receipt: ReceiptRow, stream_id: str, version: int, more: int = 0) -> Fault:
    command = f"{receipt.agent_id}'s accepted command {receipt.command_id}"
    cause = f"the events of {command} are gone"
    cause += f", and those of {more} more" if more else ""
    return Fault("receipt", cause, stream_id, version)
