import asyncio
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from fliplog.client import RESIGN, ClientError, run, run_async
from fliplog.client.session import Session
from tests.support.arena import until

README = Path(__file__).parents[2] / "README.md"


def first(view):
    return view.valid_moves[0]


def program(source, access):
    env = {**os.environ, "FLIPLOG_URL": access["url"], "FLIPLOG_TOKEN": access["token"]}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", source], env=env, text=True, **pipes)


def test_the_readmes_agent_has_at_most_ten_lines_and_plays_a_whole_game(server):
    source = re.search(r"```python\n(.*?)```", README.read_text(), re.DOTALL)[1]
    assert len(source.splitlines()) <= 10
    name, access = server.agent()
    with program(source, access) as agent:
        out, err = agent.communicate()
    assert (agent.returncode, err) == (0, "")
    assert re.fullmatch(rf"\w+: {name} \w+ \d+-\d+ as Black \(completed\)\n", out)


def test_ctrl_c_ends_an_agent_cleanly_in_mid_thought(server):
    source = """
import signal, threading
from fliplog.client import run
signal.signal(signal.SIGINT, signal.default_int_handler)
def choose(view):
    print("thinking", flush=True)
    threading.Event().wait()
print(run(choose, opponent="random"))
"""
    with program(source, server.agent()[1]) as agent:
        assert agent.stdout.readline() == "thinking\n"
        agent.send_signal(signal.SIGINT)
        assert agent.communicate() == ("[]\n", "")
    assert agent.returncode == 0


def test_many_matches_are_played_at_once_and_no_more_are_started_than_asked_for(server):
    name, access = server.agent()
    seated = server.match(name, "random")
    all_begun = threading.Barrier(20, timeout=60)

    def choose(view):
        if view.turn_number == 0:
            all_begun.wait()
        return first(view)

    options = {"games": 20, "at_once": 20, "concurrency": 20, "size": 4}
    results = run(choose, opponent="random", **options, **access)
    assert [result.reason for result in results] == ["completed"] * 20
    listed = {match["matchId"] for match in server.ask(f"matches?agent={name}")["matches"]}
    assert seated in listed == {result.match_id for result in results}


def test_an_exception_and_an_illegal_move_are_reported_and_the_turn_is_tried_again(server, caplog):
    mistakes = [lambda: next(iter([])), lambda: "a1"]

    def choose(view):
        return mistakes.pop(0)() if mistakes else first(view)

    [result] = run(choose, opponent="random", size=4, games=1, **server.agent()[1])
    assert result.reason == "completed"
    assert "StopIteration" in caplog.text and "in choose" in caplog.text
    assert "(no_flips)" in caplog.text and caplog.text.count("Legal moves: b1") == 2


async def test_a_turn_that_always_fails_is_given_up_and_stops_no_other_match(server, caplog):
    name, access = server.agent()
    broken, sound, failures = server.match(name, "random"), server.match(name, "random"), []

    async def choose(view):
        if view.match_id == broken:
            return failures.append(view.turn_number)
        await until(lambda: "no legal move in 3 attempts" in caplog.text)
        return first(view)

    [result] = await run_async(choose, games=1, **access)
    assert (result.match_id, failures) == (sound, [0, 0, 0])
    assert "choose returned None" in caplog.text


async def test_thinking_is_dropped_when_the_opponent_resigns(server):
    (black, ours), (white, theirs) = server.agent(), server.agent()
    match_id, dropped = server.match(black, white), asyncio.Event()
    other = server.match(black, "random")

    async def choose(view):
        if view.match_id == other:
            await dropped.wait()
            return RESIGN
        try:
            await opponent.act(match_id, {"type": "resign"}, None)
            await asyncio.Event().wait()
        finally:
            dropped.set()

    async with Session(**theirs) as opponent:
        results = await run_async(choose, games=2, **ours)
    assert [(r.won, r.reason) for r in results] == [(True, "resignation"), (False, "resignation")]


@pytest.mark.slow
async def test_a_server_that_is_killed_for_longer_than_the_clock_costs_no_one_the_game(server):
    per_move_ms, reached, killed = 4000, asyncio.Event(), asyncio.Event()

    async def choose(view):
        if view.turn_number == 3:
            reached.set()
            await killed.wait()
        return first(view)

    terms = {"seek": True, "size": 6, "clock": {"perMoveMs": per_move_ms}, "games": 1}
    both = asyncio.gather(*(run_async(choose, **terms, **server.agent()[1]) for _ in "BW"))
    await reached.wait()
    server.kill()
    overdue = time.monotonic() + per_move_ms / 1000
    killed.set()
    await until(lambda: time.monotonic() > overdue)
    await asyncio.to_thread(server.start)
    [one], [two] = await both
    assert one.match_id == two.match_id
    assert one.reason == two.reason == "completed"


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        ({"token": None}, "Set FLIPLOG_TOKEN"),
        ({"token": "secret\n"}, "not a Fliplog token"),
        ({"url": "localhost:8000"}, "must look like"),
        ({"opponent": "nobody"}, "nobody"),
        ({"size": 7}, "size"),
        ({"clock": {"seconds": 1}}, "perMoveMs"),
        ({"games": 0}, "games must be"),
    ],
)
def test_a_mistake_in_the_arguments_is_named(server, mistake, told):
    with pytest.raises(ClientError, match=told):
        run(first, **server.agent()[1] | mistake)
