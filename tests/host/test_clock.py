"""A hosted program is charged its own time, whatever else the machine does."""

import asyncio
import json
import os
import time

import pytest

from fliplog.domain.clock import Clock
from fliplog.host.programs.sandbox.bubblewrap import Sandbox
from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.supervisors import Program
from tests.host.clocked import build_paced, busy_loops
from tests.host.hosted import enter, host, loser, play, results
from tests.host.programs.scripted import shell
from tests.support.servers import require

CLOCK_MS = 250
# Four squares are left, so that a game is short.
LATE = {"clock": Clock(per_move_ms=CLOCK_MS), "openings": ("b1a1a2c1d1a3a4d2",)}
FIRST_MOVE = r"""while read view; do echo "$view" |
    sed -E 's/.*"validMoves":..([0-9]+),([0-9]+).*/{"type":"move","row":\1,"col":\2}/'; done"""


@pytest.fixture(scope="module")
def paced(tmp_path_factory):
    program = build_paced(tmp_path_factory.mktemp("paced"))

    def paced(how, share, *more, sandbox=None):
        command = [str(program), how, str(share * CLOCK_MS), *more]
        return Entrant(Program(command, cwd=program.parent, sandbox=sandbox), "jsonl")

    return paced


async def charged(arena, results, name):
    """What each of a player's moves cost it."""
    return [
        event["data"]["chargedMs"]
        for result in results
        for event in await arena.events(result["matchId"])
        if event["actor"] == "@host" and event["type"] == "DiscPlaced"
        if not event["data"].get("opening")
        if result["black" if event["data"]["mark"] == "B" else "white"] == name
    ]


@pytest.mark.slow
@pytest.mark.parametrize("how", ["compute", "sleep", "children", "threads"])
async def test_on_a_busy_machine_60_percent_of_the_clock_is_in_time(arena, paced, how):
    programs = {"steady": paced(how, 0.6), "spinner": paced("compute", 0, "ponder")}
    with busy_loops(4 * os.cpu_count()):
        played = await play(arena, programs, **LATE)
    assert [result["reason"] for result in played] == ["completed"] * 2
    assert max(await charged(arena, played, "steady")) > 0.3 * CLOCK_MS


@pytest.mark.slow
@pytest.mark.parametrize(("how", "share"), [("compute", 1.5), ("children", 1.5), ("sleep", 20)])
async def test_on_a_busy_machine_too_much_is_still_too_much(arena, paced, how, share):
    with busy_loops(4 * os.cpu_count()):
        played = await play(arena, {"slow": paced(how, share)}, "greedy", **LATE)
    assert [(result["reason"], loser(result)) for result in played] == [("timeout", "slow")] * 2


@pytest.mark.parametrize("sandbox", [None, Sandbox()], ids=["bare", "sandboxed"])
async def test_a_program_does_not_run_in_its_opponents_time(arena, paced, sandbox):
    require("bwrap", "bubblewrap")
    programs = {
        "spinner": paced("compute", 0, "ponder", sandbox=sandbox),
        "slow": paced("sleep", 3),
    }
    wishes = LATE | {"clock": Clock(per_move_ms=10_000), "concurrency": 1}
    first, _ = await play(arena, programs, **wishes)
    rows = await arena.sql(
        f"SELECT numbers FROM notes WHERE agent_id = 'spinner' AND match_id = '{first['matchId']}'"
    )
    spun = [json.loads(numbers)["spun"] for (numbers,) in rows]
    # Left to run, each of its four loops would get half a core for the 750 ms between two moves.
    assert len(spun) > 1 and max(spun) - min(spun) < 100


async def test_a_host_that_stands_still_costs_its_program_nothing(arena, tmp_path):
    asked, go = tmp_path / "asked", tmp_path / "go"
    script = f'read view; touch {asked}; read _ < {go}; echo \'{{"type":"resign"}}\'; cat'
    os.mkfifo(go)
    programs = {"alice": shell(script)}
    tournament_id = await enter(arena, programs, "greedy", clock=Clock(1000), concurrency=1)
    hosting = asyncio.create_task(host(arena, tournament_id, programs))
    for _ in range(2):
        while not asked.exists():
            await asyncio.sleep(0.005)
        asked.unlink()
        go.write_text("\n")
        time.sleep(1.2)  # The answer lies unread for longer than the clock allows.
    await hosting
    assert [each["reason"] for each in await results(arena, tournament_id)] == ["resignation"] * 2


async def test_starting_is_off_the_clock(arena):
    played = await play(arena, {"alice": shell(f"sleep 1; {FIRST_MOVE}")}, "greedy", **LATE)
    assert [result["reason"] for result in played] == ["completed"] * 2


async def test_a_program_that_is_never_ready_has_not_started(arena):
    programs = {"mute": shell("cat >/dev/null", announces_ready=True)}
    tournament_id = await enter(arena, programs, "greedy", games=6, **LATE)
    incidents = await host(arena, tournament_id, programs, start_seconds=0.3)
    assert {(each.error.kind, each.outcome) for each in incidents} == {("not_started", "resigned")}
    assert "was not ready within 0.3 s" in str(incidents[0])
    assert [loser(result) for result in await results(arena, tournament_id)] == ["mute"] * 6


async def test_a_bank_of_time_runs_out(arena, paced):
    programs = {"slow": paced("compute", 0.4)}
    played = await play(arena, programs, "greedy", clock=Clock(initial_ms=250), openings=())
    assert [(result["reason"], loser(result)) for result in played] == [("timeout", "slow")] * 2
    assert len(await charged(arena, played, "slow")) == 4
