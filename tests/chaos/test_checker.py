import pytest

from tests.chaos.checker import Seen, check
from tests.chaos.faults import schedule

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
        ("lost on time", {"events": [PLACED, ENDED | {"data": {"reason": "timeout"}}]}),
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


def test_a_seed_fixes_the_schedule():
    assert schedule(200, seed=1) == schedule(200, seed=1) != schedule(200, seed=2)
