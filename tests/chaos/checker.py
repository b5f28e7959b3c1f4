"""What the clients saw, held against the log. It uses none of the product's code."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

EFFECTS = ("MatchCreated", "DiscPlaced", "PlayerResigned")
"""An accepted command leaves one of these; a skip or an ending only follows from it."""


@dataclass
class Seen:
    """`sent` and `receipts` are by agent and commandId; `results` are by match."""

    sent: dict = field(default_factory=dict)
    receipts: dict = field(default_factory=lambda: defaultdict(list))
    results: dict = field(default_factory=dict)
    surprises: list = field(default_factory=list)

    def count(self, status):
        return sum(heard[0]["status"] == status for heard in self.receipts.values())


def check(seen, events):
    """Every broken promise, as a sentence."""
    return [*seen.surprises, *_check_commands(seen, events), *_check_matches(seen, events)]


def waits_ms(events):
    """The time between each event of a match and the next, outages included."""
    times = defaultdict(list)
    for event in events:
        if ":" not in event["streamId"]:
            times[event["streamId"]].append(datetime.fromisoformat(event["at"]).timestamp())
    return [1000 * (later - at) for each in times.values() for at, later in pairwise(each)]


def _check_commands(seen, events):
    effects = defaultdict(list)
    for event in events:
        if event["type"] in EFFECTS:
            effects[event["actor"], event["commandId"]].append(event)
    clients = {agent_id for agent_id, _ in seen.sent}
    for key in sorted(seen.sent.keys() | effects.keys()):
        name, logged, heard = "{}'s command {}".format(*key), effects[key], seen.receipts.get(key)
        if len(logged) > 1:
            yield f"{name} is in the log {len(logged)} times"
        if key not in seen.sent:
            if key[0] in clients:
                yield f"{name} is in the log but was never sent"
        elif heard:
            yield from (f"{name} {wrong}" for wrong in _judge(seen.sent[key], heard, logged))
        else:
            yield f"{name} never got a receipt"


def _judge(action, heard, logged):
    statuses = {receipt["status"] for receipt in heard}
    if other := next((receipt for receipt in heard if receipt != heard[0]), None):
        yield f"got two different receipts: {heard[0]} and {other}"
    if "accepted" in statuses and not logged:
        yield "was accepted but is not in the log"
    if "rejected" in statuses and logged:
        yield "was rejected but is in the log"
    for event in logged:
        squares = [(each.get("row"), each.get("col")) for each in (action, event["data"])]
        if squares[0] != squares[1] or event["streamId"] != heard[0]["matchId"]:
            yield f"is in the log as something else: {event}"


def _check_matches(seen, events):
    endings = {e["streamId"]: e["data"] for e in events if e["type"] == "MatchEnded"}
    for match_id in (e["streamId"] for e in events if e["type"] == "MatchCreated"):
        ending, told = endings.get(match_id), seen.results.get(match_id)
        if ending is None:
            yield f"match {match_id} did not finish"
        elif ending["reason"] == "timeout":
            yield f"match {match_id} was lost on time: {ending}"
        elif not told:
            yield f"match {match_id} ended, but no player was told"
        elif any(ending[key] != value for result in told for key, value in result.items()):
            yield f"match {match_id} ended as {ending}, but its players were told {told}"
