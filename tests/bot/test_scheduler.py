import pytest
from msgspec.structs import replace

from fliplog.bot.scheduler import TurnScheduler, think_ms
from fliplog.domain import instants
from fliplog.domain.events import MatchCreated, Origin, Seat
from fliplog.domain.match.state import Result, begin
from fliplog.domain.match.view import views
from fliplog.protocol.messages import Turn
from fliplog.runtime.wallclock import now
from tests.support.arena import both_stores, until

SEATS = {"B": Seat("classic"), "W": Seat("bob")}
VIEW = views(begin(MatchCreated(8, SEATS, None, None, Origin("operator"))))["B"]
HOUR = 3_600_000


def turn(match="m", number=0, left_ms=HOUR, bank_ms=None):
    deadline = instants.to_text(now() + left_ms)
    return Turn(match, "classic", replace(VIEW, turn_number=number), deadline, None, bank_ms)


def test_an_expired_turn_is_dropped_until_its_deadline_moves():
    scheduler = TurnScheduler(1)
    assert scheduler.admit(turn(left_ms=-1), "1") is None
    assert scheduler.admit(turn(), "1")


def test_a_later_turn_or_the_end_supersedes_a_turn():
    scheduler = TurnScheduler(1)
    first, second = scheduler.admit(turn(number=0), "1"), scheduler.admit(turn(number=2), "1")
    assert not scheduler.is_wanted(first)
    assert scheduler.admit(turn(number=0), "1") is None
    aborted = Result(None, None, "aborted", {"B": 2, "W": 2})
    scheduler.admit(replace(turn(number=2), deadline=None, result=aborted), "1")
    assert not scheduler.is_wanted(second)
    assert scheduler.admit(turn(number=2), "1") is None


def test_after_a_restore_an_earlier_turn_is_played_again():
    scheduler = TurnScheduler(1)
    scheduler.admit(turn(number=8), "1")
    assert scheduler.admit(turn(number=2), "2")


async def test_the_nearest_deadline_is_served_first_and_a_queue_shortens_thinking():
    scheduler = TurnScheduler(1)
    for match, hours in (("far", 3), ("near", 1), ("between", 2)):
        scheduler.queue(scheduler.admit(turn(match, left_ms=hours * HOUR), "1"))
    served = [await scheduler.next() for _ in range(3)]
    assert [task.turn.match_id for task, _ in served] == ["near", "between", "far"]
    assert served[0][1] < served[1][1] < served[2][1] == 1000


@pytest.mark.parametrize(("left_ms", "bank_ms", "most"), [(500, None, 400), (9000, 9000, 300)])
def test_thinking_leaves_a_margin_on_either_clock(left_ms, bank_ms, most):
    assert most / 2 < think_ms(turn(bank_ms=bank_ms), left_ms, rounds=1) <= most


@both_stores
async def test_house_bots_play_to_the_end_through_the_services(arena):
    async with arena.running():
        match = await arena.match("positional", "random", size=6)
        assert (await until(lambda: arena.result(match))).reason == "completed"
    assert not await arena.sql("SELECT * FROM receipts WHERE code IS NOT NULL")
