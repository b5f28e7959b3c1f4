import asyncio
import time

import pytest

from fliplog.domain.match.timing import SLOW_MS
from fliplog.errors import UnavailableError
from fliplog.runtime.clock import now
from fliplog.runtime.stalls import Stalls


class Time:
    at = 10_000

    def __call__(self):
        return self.at


async def test_a_blocked_loop_is_a_stall_even_before_the_watcher_runs_again():
    stalls = Stalls()
    watching = asyncio.create_task(stalls.watch())
    await asyncio.sleep(0)
    stalls.waited_since(now())
    began = now()
    time.sleep(0.05)
    ended = now()
    assert any(start <= began and ended <= end for start, end in stalls.recent())
    watching.cancel()


async def test_a_wait_is_a_stall_once_it_is_slow_and_is_stored_once():
    time, stored = Time(), []
    stalls = Stalls(time)

    async def record():
        async with stalls.recording() as spans:
            stored.extend(spans)

    with stalls.waiting():
        time.at += SLOW_MS
    with stalls.waiting():
        time.at += 300
        await record()
        time.at += 50
    await record()
    assert stored == [(10_100, 10_400), (10_400, 10_450)]


async def test_stalls_that_could_not_be_stored_are_given_again():
    stalls = Stalls(Time())
    stalls.add(9000, 9500)
    with pytest.raises(UnavailableError):
        async with stalls.recording():
            raise UnavailableError("no database")
    async with stalls.recording() as spans:
        assert spans == ((9000, 9500),)
