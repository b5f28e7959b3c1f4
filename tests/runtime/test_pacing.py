import asyncio

import pytest

from fliplog.gateway.http.cache import AnswerCache
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.http.reads import CostlyReads
from fliplog.runtime import pacing
from fliplog.runtime.pacing import ActivityTracker, Gate, Throttle


class FakeTime:
    """A clock that only work and rests advance."""

    def __init__(self):
        self.at, self.rests = 100.0, []

    def work(self, seconds):
        self.at += seconds

    def __call__(self):
        return self.at

    async def sleep(self, seconds):
        if seconds:
            self.rests.append(round(seconds, 6))
            self.work(seconds)


@pytest.fixture
def clock():
    return FakeTime()


@pytest.mark.parametrize(("is_played", "rests"), [(True, [0.012] * 5), (False, [])])
async def test_each_slice_rests_four_times_its_cost_but_only_beside_play(clock, is_played, rests):
    gate = Gate(play := ActivityTracker(clock), sleep=clock.sleep)
    if is_played:
        play.notice()
    async with gate.enter("reader"):
        assert len(await gate.collect(clock.work(0.0015) for _ in range(10))) == 10
    assert clock.rests == rests


async def test_what_follows_the_block_at_once_is_charged_to_the_next_reader(clock):
    gate = Gate(play := ActivityTracker(clock), sleep=clock.sleep)
    play.notice()
    async with gate.enter("one"):
        clock.work(0.01)
    clock.work(0.01)
    async with gate.enter("another"):
        assert clock.rests == [0.08]


def test_short_rests_add_up_a_long_one_is_cut_and_none_is_owed_once_play_is_over(clock):
    pace = Throttle(ActivityTracker(clock))

    def owed_after(seconds):
        pace.begin()
        clock.work(seconds)
        pace.activity.notice()
        pace.end()
        return pace.owed

    assert [owed_after(0.0002) for _ in range(3)] == [0, 0, pytest.approx(0.0024)]
    assert owed_after(30) == pytest.approx(pacing.MAX_REST_SECONDS)
    clock.work(pacing.MAX_REST_SECONDS)
    pace.begin()
    clock.work(1)
    pace.end()
    assert pace.owed == 0


async def test_callers_take_turns_however_many_reads_one_has_waiting():
    gate, served = Gate(ActivityTracker()), []

    async def read(caller):
        async with gate.enter(caller):
            served.append(caller)

    await asyncio.gather(*map(read, ["crowd"] * 50 + ["visitor"]))
    assert served.index("visitor") == 1


async def test_a_stalled_download_holds_nothing_and_its_next_piece_waits_its_turn():
    costly, made = CostlyReads(ActivityTracker(), AnswerCache(0)), []

    async def pieces():
        for piece in "abc":
            made.append(piece)
            yield piece

    download = costly.paced("slow", pieces())
    assert await anext(download) == b"a"
    async with costly.admitted("slow"):
        resumed = asyncio.ensure_future(anext(download))
        for _ in range(20):
            await asyncio.sleep(0)
        assert made == ["a"]
    assert await resumed == b"b"
    await download.aclose()


async def read_nothing(costly, caller):
    async with costly.admitted(caller):
        pass


async def test_a_long_job_lets_a_short_one_through_but_only_a_few_jobs_are_under_way():
    gate, slices = Gate(ActivityTracker(), max_jobs=2), []

    async def job(caller, length):
        async with gate.enter(caller):
            for _ in range(length):
                slices.append(caller)
                await gate.pause()

    await asyncio.gather(job("long", 50), job("short", 3), job("third", 1))
    assert slices[:6] == ["long", "short"] * 3
    assert 6 <= slices.index("third") < 12


async def test_one_caller_cannot_fill_the_queue_of_reads():
    costly = CostlyReads(ActivityTracker(), AnswerCache(0), max_waiting=8)
    async with costly.gate.enter("first"):
        callers = ["crowd"] * 3 + [f"visitor {number}" for number in range(7)]
        reads = asyncio.gather(*(read_nothing(costly, c) for c in callers), return_exceptions=True)
        await asyncio.sleep(0)
    refused = [caller for caller, failure in zip(callers, await reads, strict=True) if failure]
    assert refused == ["crowd", "visitor 6"]


async def test_a_read_that_waits_too_long_is_refused_and_leaves_the_gate_usable():
    costly = CostlyReads(ActivityTracker(), AnswerCache(0), max_wait_seconds=0.01)
    async with costly.gate.enter("first"):
        with pytest.raises(ProblemError, match="Too many reads are waiting") as refused:
            await asyncio.create_task(read_nothing(costly, "second"))
    assert refused.value.problem.status == 503
    async with costly.gate.enter("second", seconds=30):
        pass
