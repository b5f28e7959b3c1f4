"""A Strategy is run as on TJHSST's server, within a turn of 1 s by its own time."""

import os
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from fliplog.host.harnesses.strategy import search_seconds
from fliplog.host.programs.seat import Seat
from tests.host.handins.samples import D3, move_of, strategy, view

IMPORTS = "import multiprocessing, os, time\nfrom time import perf_counter"
VALID = {
    "integer limit": "for _ in range(limit): best_move.value = 19 * (limit == 1)",
    "starts at -1": "if best_move.value == -1: best_move.value = 19",
    "takes the lock": "with best_move.get_lock(), running.get_lock(): best_move.value = 19",
    "keeps the lock": "best_move.acquire()\nwhile True: best_move.value = 19",
    "until stopped": "while running.value: pass\nbest_move.value = 19",
    "uses its grace": (
        "best_move.value = 0\nwhile running.value: pass\ntime.sleep(0.03)\nbest_move.value = 19"
    ),
    "trusts its limit": (
        "best_move.value, end = 0, perf_counter() + limit\n"
        "while perf_counter() < end: pass\nbest_move.value = 19"
    ),
    "sleeps out its limit": "best_move.value = 0\ntime.sleep(limit)\nbest_move.value = 19",
    "raises after a move": "best_move.value = 19\n1 / 0",
}


def timed(body):
    return strategy(body, more=", limit", top=IMPORTS)


@pytest.mark.parametrize("case", VALID)
async def test_a_valid_strategy_moves_in_the_sandbox(built, sandbox, case):
    assert (await move_of(await built(timed(VALID[case]), sandbox), seconds=1))[0] == D3


async def test_a_search_that_ends_is_not_waited_for(built):
    """Its 30 s are longer than the seat waits."""
    made = await built(timed("best_move.value = 19"))
    seat = Seat(replace(made.entrant, max_think_ms=10_000))
    try:
        assert await seat.choose(view(60)) == D3
    finally:
        seat.stop()


async def test_the_limit_is_the_turns_whole_seconds(built):
    made = await built(timed("best_move.value = 19 * (limit == 5)"))
    assert (await move_of(made, seconds=5))[0] == D3


async def test_a_fifth_parameter_that_is_not_for_the_time_keeps_its_default(built):
    made = await built(strategy("best_move.value = book['start']", more=", book={'start': 19}"))
    assert (await move_of(made))[0] == D3


async def test_the_lock_holds_among_a_searchs_own_processes(built):
    body = """def add():
  for _ in range(500):
    with best_move.get_lock(): best_move.value += 1
best_move.value = 19 - 1000
workers = [multiprocessing.Process(target=add) for _ in range(2)]
for each in workers: each.start()
for each in workers: each.join()"""
    assert (await move_of(await built(timed(body))))[0] == D3


async def test_a_stopped_searchs_workers_are_stopped_too(built, tmp_path):
    body = f"""if os.path.exists({str(tmp_path / "pid")!r}):
  stat = "/proc/" + open({str(tmp_path / "pid")!r}).read() + "/stat"
  best_move.value = 19 * (not os.path.exists(stat) or ") Z" in open(stat).read())
  return
worker = multiprocessing.Process(target=time.sleep, args=[60])
worker.start()
print(worker.pid, end="", file=open({str(tmp_path / "pid")!r}, "w"), flush=True)
best_move.value = 19
worker.join()"""
    seat = Seat((await built(timed(body))).entrant)
    try:
        assert [await seat.choose(view(0.4)) for _ in range(2)] == [D3, D3]
    finally:
        seat.stop()


@pytest.fixture
def crowded_core():
    """A core on which three other processes spin."""
    core = max(os.sched_getaffinity(0))
    spin = f"import os, time\nos.sched_setaffinity(0, [{core}])\nend = time.time() + 60\n"
    spin += "while time.time() < end: pass"
    spinners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(3)]
    yield core
    for spinner in spinners:
        spinner.kill()
        spinner.wait()


@pytest.mark.parametrize("until", ["not running.value", "time.time() > start + limit"])
async def test_a_search_gets_its_time_and_its_grace_on_a_crowded_core(built, crowded_core, until):
    body = f"""os.sched_setaffinity(0, [{crowded_core}])
used = lambda: time.clock_gettime(time.CLOCK_PROCESS_CPUTIME_ID)
best_move.value, start = 0, time.time()
while not ({until}): pass
stopped = used()
while used() < stopped + 0.025: pass
print(stopped)
best_move.value = 19"""
    square, (note,) = await move_of(await built(timed(body)), seconds=1)
    assert square == D3
    assert 0.55 < float(note.text) < 0.9


def test_a_search_keeps_a_margin_and_shares_out_a_bank():
    def turn(seconds, **more):
        deadline = (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()
        return {"deadline": deadline, "size": 8, "pieceCounts": {"B": 2, "W": 2}, **more}

    assert search_seconds(turn(1)) <= 0.75
    assert search_seconds(turn(62, bankMs=62_000)) == 1.5
    assert search_seconds({"deadline": None}) == 5
