"""Each partition from its first position to its head: no gap, and one unbroken running hash."""

from collections.abc import Callable

from fliplog.audit.checkpoint import Head
from fliplog.audit.report import Check, Fault, Report
from fliplog.protocol.envelope import FIRST_LOG_HASH, body_hash, log_hash
from fliplog.store.contract import Store
from fliplog.store.queries import audit
from fliplog.store.queries.audit import Tip


async def check_partition(
    store: Store,
    partition: int,
    tip: Tip,
    signed: Head | None,
    report: Report,
    done: Callable[[int], None],
) -> None:
    """After a fault it goes on from the stored hash, so that each fault is named once."""

    def fault(check: Check, cause: str, position: int) -> None:
        report.add(Fault(check, cause, partition=partition, position=position))

    reached, running = 0, FIRST_LOG_HASH
    promised, then = signed.position if signed else 0, FIRST_LOG_HASH
    while page := await store.read(audit.links, partition, reached, tip.position):
        for position, stream_id, version, body, stored in page:
            if position != reached + 1:
                fault("position", _missing(reached + 1, position - 1), reached + 1)
            elif log_hash(running, body_hash(body)) != stored:
                cause = "the event does not have the hash that the log recorded for it"
                report.add(Fault("hash", cause, stream_id, version, partition, position))
            reached, running = position, stored
            if position == promised:
                then = stored
        done(len(page))
    if reached < tip.position:
        fault("position", f"the tail is cut: {_missing(reached + 1, tip.position)}", reached + 1)
    elif running != tip.log_hash:
        fault("hash", "the head's hash is not that of its last event", reached)
    if tip.last_event > tip.position:
        fault("position", f"events go on past the head, to {tip.last_event}", tip.position + 1)
    if tip.projected > tip.position:
        fault("position", f"the head went back: {tip.projected} was projected", tip.position + 1)
    if promised > reached:
        fault("checkpoint", f"the checkpoint goes on to position {promised}", reached + 1)
    elif signed and then.hex() != signed.log_hash:
        fault("checkpoint", "history up to here is not what the checkpoint signed", promised)


def _missing(first: int, last: int) -> str:
    if first == last:
        return f"position {first} is missing"
    return f"positions {first} to {last} are missing"
