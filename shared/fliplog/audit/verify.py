"""Verifying a database. It only reads, in short transactions, and holds one page at a time."""

from collections.abc import Callable

from fliplog.audit import claims
from fliplog.audit.chains import check_partition
from fliplog.audit.checkpoint import Checkpoint, authenticate
from fliplog.audit.report import Fault, FaultError, Report
from fliplog.audit.streams import check_page, events_gone, reading
from fliplog.domain import gate
from fliplog.ledger.cache import bodies_of
from fliplog.protocol.envelope import Envelope
from fliplog.store import evidence
from fliplog.store.contract import Store
from fliplog.store.identity import Identity
from fliplog.store.receipts import Key
from fliplog.store.rows import ReceiptRow

Progress = Callable[[str, int, int], None]
"""Told a stage's name, how much more of it is done, and its total."""


def unwatched(stage: str, more: int, total: int) -> None:
    """The `Progress` of an audit that nobody watches."""


async def verify(
    store: Store,
    log: Identity,
    match_id: str | None = None,
    checkpoint: Checkpoint | None = None,
    public_key: str | None = None,
    progress: Progress = unwatched,
) -> Report:
    """The whole log, or one match. A checkpoint is always held against every partition."""
    report, signed = Report(), {}
    if checkpoint:
        remembered = await store.read(evidence.public_key)
        if authenticate(checkpoint, log, public_key, remembered, report):
            signed = {head.partition: head for head in checkpoint.heads}
    tips = await store.read(evidence.tips)
    total = sum(tip.position for tip in tips.values())
    if checkpoint or match_id is None:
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
    if match_id is not None:
        page = await store.read(evidence.one_stream, match_id)
        await check_page(store, page, log.partitions, report)
    else:
        await _check_streams(store, log, report, lambda n: progress("Games", n, total))
        await _check_matchless_receipts(store, report)
    return report


async def _check_streams(
    store: Store, log: Identity, report: Report, done: Callable[[int], None]
) -> None:
    after = None
    while True:
        page = await store.read(evidence.streams_after, after)
        await check_page(store, page, log.partitions, report)
        done(len(page.events))
        if (after := page.last) is None:
            return


async def _check_matchless_receipts(store: Store, report: Report) -> None:
    """What was accepted for an agent or a seek must still be in the stream that it is about."""
    after: Key | None = ("", "")
    while after:
        found, after = await store.read(evidence.matchless_receipts, after)
        about = {receipt: subject for receipt in found if (subject := _subject(receipt, report))}
        bodies = await bodies_of(store, dict.fromkeys(about.values(), 1))
        events = (reading(body) for stream in bodies.values() for body in stream)
        used = {(e.actor, e.command_id) for e in events if isinstance(e, Envelope)}
        for receipt, subject in about.items():
            if (receipt.agent_id, receipt.command_id) not in used:
                report.add(events_gone(receipt, subject, len(bodies.get(subject, ())) + 1))


def _subject(receipt: ReceiptRow, report: Report) -> str:
    try:
        return gate.subject(claims.command_of(receipt))
    except FaultError as error:
        report.add(Fault("receipt", f"{receipt.agent_id}'s command {receipt.command_id}: {error}"))
        return ""
