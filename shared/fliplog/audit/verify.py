"""Verifying a database. It only reads, in short transactions, and holds one page at a time."""

from collections.abc import Callable

from fliplog.audit import claims
from fliplog.audit.chains import check_partition
from fliplog.audit.checkpoint import Checkpoint, authenticate
from fliplog.audit.ranges import check_ranges
from fliplog.audit.report import Fault, FaultError, Report
from fliplog.audit.streams import check_page, events_gone, reading
from fliplog.audit.tournaments import matches_of
from fliplog.domain import dispatch
from fliplog.ledger.streams import read_bodies
from fliplog.protocol.envelope import Envelope
from fliplog.store.contract import Store
from fliplog.store.queries import audit
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.receipts import ReceiptKey
from fliplog.store.rows import ReceiptRow

LARGE = 200_000

Progress = Callable[[str, int, int], None]
"""Told a stage's name, how much more of it is done, and its total."""


def unwatched(stage: str, more: int, total: int) -> None:
    """The `Progress` of an audit that nobody watches."""


async def verify(
    store: Store,
    log: Identity,
    stream_id: str | None = None,
    checkpoint: Checkpoint | None = None,
    public_key: str | None = None,
    progress: Progress = unwatched,
    url: str | None = None,
) -> Report:
    """The whole log, or one stream: a match, or a tournament with all its matches.

    A checkpoint is always held against every partition. Given the store's `url`, a large log is
    refereed on several cores.
    """
    report, signed = Report(), {}
    if checkpoint:
        remembered = await store.read(audit.public_key)
        if authenticate(checkpoint, log, public_key, remembered, report):
            signed = {head.partition: head for head in checkpoint.heads}
    tips = await store.read(audit.tips)
    total = sum(tip.position for tip in tips.values())
    if checkpoint or stream_id is None:
        for lost in sorted({*range(log.partitions), *signed} - tips.keys()):
            report.add(Fault("position", "the partition has no head", partition=lost))
        for number, tip in tips.items():
            await check_partition(
                store,
                number,
                tip,
                signed.get(number),
                report,
                lambda n: progress("Hashes", n, total),
            )
    if stream_id is not None:
        page = await store.read(audit.one_stream, stream_id)
        await check_page(store, page, log.partitions, report)
        games = matches_of(reading(row[-1]) for row in page.events)
        for match_id in games:
            page = await store.read(audit.one_stream, match_id)
            await check_page(store, page, log.partitions, report)
            progress("Games", 1, len(games))
    else:
        async for part in check_ranges(store, log.partitions, url if total > LARGE else None):
            report.include(part)
            progress("Games", part.events, total)
        await _check_matchless_receipts(store, report)
    return report


async def _check_matchless_receipts(store: Store, report: Report) -> None:
    """What was accepted for no match must still be in the stream that it is about."""
    after: ReceiptKey | None = ("", "")
    while after:
        found, after = await store.read(audit.matchless_receipts, after)
        about = {receipt: subject for receipt in found if (subject := _subject(receipt, report))}
        bodies = await read_bodies(store, dict.fromkeys(about.values(), 1))
        events = (reading(body) for stream in bodies.values() for body in stream)
        used = {(e.actor, e.command_id) for e in events if isinstance(e, Envelope)}
        for receipt, subject in about.items():
            if (receipt.agent_id, receipt.command_id) not in used:
                report.add(events_gone(receipt, subject, len(bodies.get(subject, ())) + 1))


def _subject(receipt: ReceiptRow, report: Report) -> str:
    try:
        return dispatch.subject(claims.command_of(receipt))
    except FaultError as error:
        report.add(Fault("receipt", f"{receipt.agent_id}'s command {receipt.command_id}: {error}"))
        return ""
