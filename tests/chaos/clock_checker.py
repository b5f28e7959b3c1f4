"""The clocks' promises, held against the log and the agents' own stopwatches."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

RECOVERY_MS = 2000
TOLERANCE_MS = 100
"""A command on Kafka is dated by markers, whose own journey is not credited."""
MAX_OVERTIME_MS = 5000


class Turn(NamedTuple):
    """A turn that an agent's move or a time-out closed. `thought_ms` is None if no one answered."""

    match_id: str
    number: int
    allowance_ms: int
    began: int
    ended: int
    thought_ms: float | None
    event: dict

    @property
    def is_lost(self):
        return self.event["type"] == "MatchEnded"

    @property
    def is_late(self):
        return self.thought_ms is not None and self.thought_ms > self.allowance_ms


def timed_turns(seen, events):
    matches = defaultdict(list)
    for event in events:
        if ":" not in event["streamId"]:
            matches[event["streamId"]].append(event)
    for match_id, (created, *later) in matches.items():
        allowance_ms, began, number = created["data"]["clock"]["perMoveMs"], created["at"], 0
        for event in later:
            thought_ms = seen.thought_ms.get((match_id, number))
            is_placed = event["type"] == "DiscPlaced"
            if (is_placed and thought_ms is not None) or event["data"].get("reason") == "timeout":
                times = _ms(began), _ms(event["at"])
                yield Turn(match_id, number, allowance_ms, *times, thought_ms, event)
            if is_placed:
                began, number = event["at"], number + 1


def credited(outages):
    """The spans in which a remote agent's clock stood still, from (cause, began, ended) in ms."""
    spans = []
    for began, ended in sorted(
        (began, ended + RECOVERY_MS * (cause != "a stall"))
        for cause, began, ended in outages
        if cause != "bot"
    ):
        if spans and began <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], ended)
        else:
            spans.append([began, ended])
    return spans


def credit_ms(spans, began, ended):
    return sum(max(0, min(ended, last) - max(began, first)) for first, last in spans)


def check_clocks(seen, turns, spans):
    """Each broken promise: its match, and a sentence."""
    for turn in turns:
        name, data = f"turn {turn.number} of match {turn.match_id}", turn.event["data"]
        if turn.match_id in seen.abandoned:
            if (over := turn.ended - _ms(data["deadline"])) > MAX_OVERTIME_MS:
                yield turn.match_id, f"{name} was abandoned, and ended {over} ms after its time"
        elif turn.is_lost and not turn.is_late:
            yield turn.match_id, f"{name} was lost on time after {turn.thought_ms} ms: {data}"
        elif not turn.is_lost:
            paid = min(data["chargedMs"], turn.allowance_ms)
            escaped = turn.thought_ms - paid - credit_ms(spans, turn.began, turn.ended)
            if escaped > TOLERANCE_MS:
                yield turn.match_id, f"{name} took {escaped:.0f} ms that no one paid or credited"


def check_calms(seen, turns, outages):
    """The second abandoned match of each calm has no outage to wait out, and must end in time.

    Stalls are taken off: a machine that is too slow for the load causes them without any fault.
    """
    stalls = credited(each for each in outages if each[0] == "a stall")
    for turn in turns:
        if turn.match_id in seen.abandoned[1::2]:
            took_ms = turn.ended - turn.began - credit_ms(stalls, turn.began, turn.ended)
            if took_ms > turn.allowance_ms + MAX_OVERTIME_MS:
                yield f"in a calm, an abandoned match took {took_ms} ms to end, apart from stalls"


def _ms(text):
    return round(1000 * datetime.fromisoformat(text).timestamp())
