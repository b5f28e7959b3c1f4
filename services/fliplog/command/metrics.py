"""Counting and logging what became of commands, once a batch."""

import logging
from collections import Counter
from collections.abc import Sequence

from fliplog.ledger.execute import Answered, Incoming, Outcome
from fliplog.protocol.messages import Receipt
from fliplog.runtime.clock import now
from fliplog.runtime.logs import RateLimitedLog, log
from fliplog.runtime.metrics import COMMAND_SECONDS, COMMANDS, TIMEOUTS

_ACCEPTED, _REPEATED = COMMANDS.labels("accepted", ""), COMMANDS.labels("repeated", "")
# Apart, so that a flood of rejections hides no time-out.
_rejections, _timeouts = RateLimitedLog("command rejected"), RateLimitedLog("match lost on time")


def record_commands(entries: Sequence[Incoming], outcomes: Sequence[Outcome]) -> None:
    """Count a batch. Call it once the receipts are out: before that, it may be executed twice."""
    answered = [e.entered_at for e, o in zip(entries, outcomes, strict=True) if type(o) is Answered]
    if not answered:
        return
    COMMAND_SECONDS.observe(answered, now())
    fresh = _fresh_receipts(outcomes)
    rejected = [receipt for receipt in fresh if receipt.code]
    _ACCEPTED.inc(len(fresh) - len(rejected))
    if len(fresh) < len(answered):
        _REPEATED.inc(len(answered) - len(fresh))
    if rejected:
        _note_rejections(rejected)
    if log.is_enabled_for(logging.DEBUG):
        for receipt in fresh:
            if not receipt.code:
                log.debug("command accepted", **_names(receipt))


def record_timeouts(outcomes: Sequence[Outcome]) -> None:
    """Count the outcomes of the clock's own commands."""
    for receipt in _fresh_receipts(outcomes):
        if not receipt.code:
            TIMEOUTS.inc()
            _timeouts.info(**_names(receipt))


def _note_rejections(rejected: Sequence[Receipt]) -> None:
    for code, count in Counter(receipt.code for receipt in rejected).items():
        COMMANDS.labels("rejected", code).inc(count)
    for receipt in rejected:
        _rejections.info(**_names(receipt), code=receipt.code)


def _fresh_receipts(outcomes: Sequence[Outcome]) -> list[Receipt]:
    return [each.receipt for each in outcomes if type(each) is Answered and not each.repeated]


def _names(receipt: Receipt) -> dict[str, object]:
    return {
        "matchId": receipt.match_id,
        "commandId": receipt.command_id,
        "agentId": receipt.agent_id,
        "turnNumber": receipt.turn_number,
    }
