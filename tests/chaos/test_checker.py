import asyncio

import pytest

from fliplog.audit.tree.merkle import leaf_hash
from tests.audit.tree.trees import ORIGIN, Tree
from tests.chaos.checker import Seen, check, check_tree
from tests.chaos.checkpoints import collect_checkpoints
from tests.chaos.faults import NEED_REPLICAS, schedule
from tests.chaos.journal import explain_timeouts
from tests.support.arena import until

KEY = ("ada", "c1")
RESULT = {"winner": "ada", "reason": "completed"}
ACCEPTED = {"status": "accepted", "matchId": "m"}
REJECTED = {"status": "rejected", "matchId": "m"}


def event(kind, actor, command_id, **data):
    return {"streamId": "m", "type": kind, "actor": actor, "commandId": command_id, "data": data}


CREATED = event("MatchCreated", "@test", "c0", origin={"kind": "operator"})
PLACED = event("DiscPlaced", *KEY, row=2, col=3)
ENDED = event("MatchEnded", *KEY, **RESULT)


def failures(receipts=(ACCEPTED,), events=(PLACED, ENDED), told=(RESULT,)):
    seen = Seen({KEY: {"type": "move", "row": 2, "col": 3}}, {KEY: receipts}, {"m": told})
    return check(seen, [CREATED, *events])


def test_a_log_that_agrees_with_the_clients_passes():
    assert failures(receipts=[ACCEPTED, ACCEPTED]) == []


@pytest.mark.parametrize(
    ("words", "case"),
    [
        ("accepted but is not in the log", {"events": [ENDED]}),
        ("in the log 2 times", {"events": [PLACED, PLACED, ENDED]}),
        ("rejected but is in the log", {"receipts": [REJECTED]}),
        ("two different receipts", {"receipts": [ACCEPTED, ACCEPTED | {"turnNumber": 9}]}),
        ("never got a receipt", {"receipts": []}),
        ("never sent", {"events": [PLACED, PLACED | {"commandId": "c2"}, ENDED]}),
        ("as something else", {"events": [PLACED | {"data": {"row": 3, "col": 2}}, ENDED]}),
        ("did not finish", {"events": [PLACED]}),
        ("no player was told", {"told": []}),
        ("its players were told", {"told": [RESULT | {"winner": "bob"}]}),
    ],
)
def test_each_broken_promise_is_named(words, case):
    [failure] = failures(**case)
    assert words in failure


@pytest.mark.parametrize(
    ("games", "points", "words"),
    [("12", 2, None), ("1", 1, "games [1]"), ("122", 2, "games [1, 2, 2]"), ("12", 1, "standings")],
)
def test_a_tournament_must_have_each_game_once(games, points, words):
    seen, log = Seen(tournaments={"t": {"planned": 2, "standings": [{"points": points}]}}), [ENDED]
    for n, game in enumerate(games):
        origin = {"kind": "tournament", "details": {"tournamentId": "t", "game": game}}
        log.append(event("MatchCreated", "@arena", f"c{n}", origin=origin))
    assert [words in failure for failure in check(seen, log)] == ([True] if words else [])


def checkpoint(letters, origin=ORIGIN):
    """The checkpoint of a tree that has a leaf for each letter."""
    return Tree([leaf_hash(letter.encode()) for letter in letters], origin).note


@pytest.mark.parametrize(
    ("earlier", "words"),
    [
        *((checkpoint("abcdefg"[:size]), None) for size in range(8)),
        (checkpoint("acb"), "3 leaves is not consistent"),
        (checkpoint("abcdefx"), "7 leaves is not consistent"),
        (checkpoint("abcdefgh"), "larger than the last"),
        (checkpoint("abc", "fliplog/abc/2"), "is of fliplog/abc/2"),
    ],
    ids=lambda value: "note" if "—" in str(value) else None,
)
def test_every_checkpoint_must_be_consistent_with_the_last(earlier, words):
    leaves = [letter.encode() for letter in "abcdefg"]
    seen = Seen(checkpoints=[earlier, checkpoint("abcdefg")], leaves=leaves)
    assert [words in failure for failure in check_tree(seen)] == ([True] if words else [])


def test_a_run_that_saw_no_checkpoint_fails():
    assert check_tree(Seen()) == ["no checkpoint of the results tree was seen"]


async def test_the_checkpoints_collected_from_a_gateway_pass(arena):
    seen, closing = Seen(), asyncio.Event()
    async with arena.running("gateway") as url:
        collecting = asyncio.create_task(collect_checkpoints([url], seen, closing))
        await until(lambda: seen.checkpoints)
        await arena.add("carol")
        closing.set()
        await collecting
    assert len(set(seen.checkpoints)) == 2
    assert (check_tree(seen), seen.surprises) == ([], [])


def test_a_seed_fixes_the_schedule():
    assert schedule(200, seed=1) == schedule(200, seed=1) != schedule(200, seed=2)


@pytest.mark.parametrize("replicated", [False, True])
def test_only_a_replicated_run_has_the_faults_that_need_replicas(replicated):
    drawn = {fault.strike for fault in schedule(200, 1, replicated)}
    assert [kind in drawn for kind in NEED_REPLICAS] == [replicated] * 3


def test_a_time_out_is_told_in_order_with_the_faults_and_outages_near_it():
    created = event("MatchCreated", "@test", "c0", seats={"B": "ada"})
    times = {"offeredAt": "1970-01-01T00:01:00Z", "deadline": "1970-01-01T00:01:08Z"}
    ended = event("MatchEnded", "@clock", "m:4", reason="timeout", winner="bob", creditedMs=0)
    ended |= {"at": "1970-01-01T00:01:09Z", "data": ended["data"] | times}
    outages, faults = [("bot", 1, 2), ("gateway", 50, 55)], [(3, "long ago"), (61, "a kill")]

    [story] = explain_timeouts([created, ended], {"m": [(62, "ada hears")]}, outages, faults)

    assert story.splitlines()[1:] == [
        "  00:00:50.000 outage of gateway until 00:00:55.000",
        "  00:01:00.000 THE TURN WAS OFFERED",
        "  00:01:01.000 a kill",
        "  00:01:02.000 ada hears",
        "  00:01:08.000 ITS DEADLINE, with 0 ms credited",
        "  00:01:09.000 THE TIME-OUT m:4 (match:turn), won by bob",
    ]
