"""Checking a page of whole streams against their columns, receipts and projections."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from fliplog.audit.keyring import Keyring
from fliplog.audit.queries import StreamPage
from fliplog.audit.referee import Referee
from fliplog.audit.report import Fault, FaultError, Report
from fliplog.audit.tournaments import check_tournament
from fliplog.domain.agent import Agent
from fliplog.domain.events import Event
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import NewerEventError
from fliplog.ledger.streams import DAMAGE, Stream
from fliplog.projections.rows import match_row
from fliplog.protocol.envelope import Envelope, UnreadableEventError, read_event
from fliplog.protocol.partitions import partition_of
from fliplog.store.contract import Store
from fliplog.store.queries import receipts
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.receipts import ReceiptKey
from fliplog.store.rows import MatchRow, ReceiptRow

EventOrError = Envelope[Event] | UnreadableEventError


async def check_page(
    store: Store, page: StreamPage, log: Identity, keyring: Keyring, report: Report
) -> None:
    """Check each stream. A mirror has no receipts, so there the commands are inferred."""
    read = [(row, try_read(row[-1])) for row in page.events]
    used = {(e.actor, e.command_id) for _, e in read if isinstance(e, Envelope)}
    accepted = {(row[0], row[1]): ReceiptRow._make(row) for row in page.accepted}
    # A receipt commits with its events and never changes, so a later moment will do for these.
    by_command = None if log.is_mirror else accepted
    if by_command is not None and (others := used - accepted.keys()):
        by_command = accepted | await store.read(receipts.find, others)
    rows, ends, signable = dict(page.rows), {}, []
    for stream_id, group in groupby(read, lambda each: each[0][0]):
        partition = partition_of(stream_id, log.partitions)
        row, projected = rows.pop(stream_id, None), page.projected.get(partition, 0)
        events = list(group)
        referee = _check_stream(events, by_command, partition, projected, row, report)
        if not referee.fault and isinstance(referee.stream.state, Tournament):
            sound = [event for _, event in events if isinstance(event, Envelope)]
            await check_tournament(store, sound, by_command, report)
        if not referee.fault and isinstance(referee.stream.state, Match | Agent):
            signable.append([event for _, event in events if isinstance(event, Envelope)])
        ends[stream_id] = None if referee.fault else referee.stream.version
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


def _check_stream(
    events: Sequence[tuple[Any, EventOrError]],
    by_command: Mapping[ReceiptKey, ReceiptRow] | None,
    due_partition: int,
    projected: int,
    row: MatchRow | None,
    report: Report,
) -> Referee:
    referee, reached, due = Referee(events[0][0][0], by_command), 0, 0
    at_row, row_version = None, row.version if row else 0
    for (stream_id, version, kind, partition, position, body), event in events:
        if isinstance(event, UnreadableEventError):
            referee.stop(event, referee.stream.version + 1)
        elif stream_id != event.stream_id or version != event.version or kind != event.type:
            cause = f"its body says {event.type}, version {event.version} of {event.stream_id}"
            referee.stop(FaultError("column", cause), version)
        elif partition != due_partition:
            cause = f"it is in partition {partition}, and belongs in {due_partition}"
            referee.stop(FaultError("column", cause), version)
        elif position <= reached:
            referee.stop(FaultError("position", f"position {position} is out of order"), version)
        else:
            referee.follow(event, body)
        if referee.fault:
            break
        reached = position
        if position <= projected:
            due = version
        if version == row_version:
            at_row = referee.stream
    referee.finish(report)
    if not referee.fault and (row or isinstance(referee.stream.state, Match)):
        cause_of_row = _row_fault(row, at_row, due_partition, due)
        if cause_of_row:
            report.add(Fault("projection", cause_of_row, referee.stream_id, row_version or due))
    return referee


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
