import pytest
from msgspec.structs import replace

from fliplog.bot.scheduler import TurnScheduler, think_ms
from fliplog.domain import instants
from fliplog.domain.events import MatchCreated, Origin, Seat
from fliplog.domain.match.state import Result, begin
from fliplog.domain.match.view import Placement, views
from fliplog.protocol.messages import Turn
from fliplog.runtime.clock import now
from tests.support.arena import both_stores, until

SEATS = {"B": Seat("classic"), "W": Seat("bob")}
VIEW = views(begin(MatchCreated(8, SEATS, None, None, Origin("operator"))))["B"]
HOUR = 3_600_000


def turn(match="m", number=0, left_ms=HOUR, bank_ms=None):
    deadline = instants.to_text(now() + left_ms)
    return Turn(
        match, "classic", replace(VIEW, turn_number=number), deadline, None, bank_ms, None, left_ms
    )


async def test_a_turn_whose_time_is_up_is_answered_without_thought():
    scheduler = TurnScheduler(1)
    scheduler.queue(scheduler.admit(turn(left_ms=0), "1"))
    assert (await scheduler.next())[1] == 1


@pytest.mark.parametrize("skew_ms", [-HOUR, HOUR])
async def test_the_time_to_think_does_not_depend_on_the_workers_clock(skew_ms):
    scheduler = TurnScheduler(1)
    skewed = replace(turn(left_ms=1000), deadline=instants.to_text(now() + skew_ms))
    scheduler.queue(scheduler.admit(skewed, "1"))
    assert 100 < (await scheduler.next())[1] < 1000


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
    assert [pending.turn.match_id for pending, _ in served] == ["near", "between", "far"]
    assert served[0][1] < served[1][1] < served[2][1] == 1000


class Simulation:
    """Opponents who reply at once, and one thinker that takes all its time, on a clock of ours."""

    def __init__(self):
        self.scheduler, self.at = TurnScheduler(1, clock=lambda: self.at), 0
        self.unanswered, self.waits, self._games = {}, {}, {}

    def offer(self, match, opponent, clock_ms, number=1):
        moves = [Placement(opponent, "W", 0, 0, [])] if opponent else []
        view = replace(VIEW, turn_number=number, recent_moves=moves)
        offered = Turn(
            match, "classic", view, instants.to_text(self.at + clock_ms), None, left_ms=clock_ms
        )
        self.scheduler.queue(self.scheduler.admit(offered, "1"))
        self._games[match], self.unanswered[match] = (opponent, clock_ms), self.at

    async def run(self, ms, least_ms=2):
        ends = self.at + ms
        while self.at < ends:
            pending, thought = await self.scheduler.next()
            self.at += thought + least_ms
            match = pending.turn.match_id
            self.waits.setdefault(match, []).append(self.at - self.unanswered[match])
            self.offer(match, *self._games[match], pending.turn.view.turn_number + 2)

    def longest_wait(self, match):
        return max([*self.waits.get(match, ()), self.at - self.unanswered[match]])


@pytest.mark.parametrize(
    ("crowd", "player"),
    [(["hog"] * 30, "bob"), ([""] * 30, ""), ([f"hog{n}" for n in range(30)], "bob")],
    ids=["one agent", "before anyone is named", "thirty agents"],
)
async def test_thirty_short_clocks_starve_no_one_and_are_all_met(crowd, player):
    games = Simulation()
    for number, opponent in enumerate(crowd):
        games.offer(f"m{number}", opponent, 10_000)
    games.offer("patient", player, 600_000)
    await games.run(60_000)
    assert games.longest_wait("patient") < 5000
    assert max(games.longest_wait(f"m{number}") for number in range(30)) < 10_000


@pytest.mark.parametrize(("clock_ms", "within_ms"), [(600_000, 5000), (1000, 1000)])
async def test_one_agent_that_overloads_the_bots_delays_only_itself(clock_ms, within_ms):
    games = Simulation()
    for number in range(300):
        games.offer(f"m{number}", "hog", 30_000)
    games.offer("other", "bob", clock_ms)
    await games.run(60_000, least_ms=40)
    assert games.longest_wait("other") < within_ms
    assert 10_000 < max(games.longest_wait(f"m{number}") for number in range(300)) < 30_000


@pytest.mark.parametrize(("left_ms", "bank_ms", "most"), [(500, None, 400), (9000, 9000, 300)])
def test_thinking_leaves_a_margin_on_either_clock(left_ms, bank_ms, most):
    assert most / 2 < think_ms(turn(bank_ms=bank_ms), left_ms, rounds=1) <= most


@both_stores
async def test_house_bots_play_to_the_end_through_the_services(arena):
    async with arena.running():
        match = await arena.match("positional", "random", size=6)
        assert (await until(lambda: arena.result(match))).reason == "completed"
    assert not await arena.sql("SELECT * FROM receipts WHERE code IS NOT NULL")
