"""What the clients saw, held against the log. It uses none of the product's code."""

from base64 import b64decode
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256

EFFECTS = ("MatchCreated", "DiscPlaced", "PlayerResigned")
"""An accepted command leaves one of these; an opening, a skip or an ending only follows."""


@dataclass
class Seen:
    """`sent` and `receipts` are by agent and commandId; `results` and `steps` are by match.

    `thought_ms` is, by match and turn, how long an agent took from hearing to answering.
    `abandoned` are the matches in which no one moved.
    `checkpoints` are the results tree's, in order, and `leaves` are those of the last.
    """

    sent: dict = field(default_factory=dict)
    receipts: dict = field(default_factory=lambda: defaultdict(list))
    results: dict = field(default_factory=dict)
    tournaments: dict = field(default_factory=dict)
    surprises: list = field(default_factory=list)
    steps: dict = field(default_factory=lambda: defaultdict(list))
    checkpoints: list = field(default_factory=list)
    leaves: list = field(default_factory=list)
    thought_ms: dict = field(default_factory=dict)
    abandoned: list = field(default_factory=list)

    def count(self, status):
        return sum(heard[0]["status"] == status for heard in self.receipts.values())


def check(seen, events):
    """Every broken promise, as a sentence."""
    checks = _check_commands, _check_matches, _check_tournaments
    return [*seen.surprises, *(broken for each in checks for broken in each(seen, events))]


def check_tree(seen):
    """Each checkpoint that is not consistent with the last, as a sentence."""
    if not seen.checkpoints:
        return ["no checkpoint of the results tree was seen"]

    @cache
    def root(start, end):
        if end - start <= 1:
            return sha256(b"\0" + seen.leaves[start] if end > start else b"").digest()
        middle = start + 2 ** ((end - start - 1).bit_length() - 1)
        return sha256(b"\1" + root(start, middle) + root(middle, end)).digest()

    broken, last_origin = [], seen.checkpoints[-1].split("\n")[0]
    for checkpoint in dict.fromkeys(seen.checkpoints):
        origin, size, signed_root = checkpoint.split("\n")[:3]
        name = f"the checkpoint of {size} leaves"
        if origin != last_origin:
            broken.append(f"{name} is of {origin}, but the last is of {last_origin}")
        elif int(size) > len(seen.leaves):
            broken.append(f"{name} is larger than the last tree, of {len(seen.leaves)}")
        elif b64decode(signed_root) != root(0, int(size)):
            broken.append(f"{name} is not consistent with the last tree")
    return broken


def _check_commands(seen, events):
    effects = defaultdict(list)
    for event in events:
        if event["type"] in EFFECTS and not event["data"].get("opening"):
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
    for made in (e for e in events if e["type"] == "MatchCreated"):
        match_id, is_ours = made["streamId"], made["data"]["origin"]["kind"] != "tournament"
        ending, told = endings.get(match_id), seen.results.get(match_id, [])
        if ending is None:
            yield f"match {match_id} did not finish"
        elif is_ours and not told:
            yield f"match {match_id} ended, but no player was told"
        elif any(ending[key] != value for result in told for key, value in result.items()):
            yield f"match {match_id} ended as {ending}, but its players were told {told}"


def _check_tournaments(seen, events):
    games = defaultdict(list)
    for origin in (e["data"]["origin"] for e in events if e["type"] == "MatchCreated"):
        if origin["kind"] == "tournament":
            games[origin["details"]["tournamentId"]].append(int(origin["details"]["game"]))
    for tournament_id in sorted(games.keys() | seen.tournaments.keys()):
        shown, played = seen.tournaments.get(tournament_id), sorted(games[tournament_id])
        if not shown:
            yield f"tournament {tournament_id} was never seen to end"
        elif played != list(range(1, shown["planned"] + 1)):
            yield f"tournament {tournament_id} has matches for the games {played}"
        elif sum(row["points"] for row in shown["standings"]) != len(played):
            yield f"tournament {tournament_id} ended with the standings {shown['standings']}"
