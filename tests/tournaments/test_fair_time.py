"""Starting is off the clock, and a busy machine's time-outs are told and played again."""

import asyncio
import os
import signal
import sys
import time
from contextlib import closing, nullcontext
from pathlib import Path

import pytest
from fliplog.arena.fairness import MOST_EXCUSES, FairTime
from fliplog.arena.lobby import Lobby
from fliplog.host.programs.scheduling import CoreTime, awaits_input, core_times, starvation
from fliplog.host.programs.stalls import Stalls
from msgspec.structs import replace

from fliplog.application import tournaments
from fliplog.arena import host, lobby
from fliplog.arena.director import MOST_REPLAYS, Director, TimeOut
from fliplog.bootstrap import SERVICES
from fliplog.domain.clock import Clock
from fliplog.domain.commands import StartGame
from fliplog.domain.match.view import View
from fliplog.domain.tournament.state import begin
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.player import TurnTime
from fliplog.host.programs.seat import Entrant, Seat
from fliplog.host.programs.supervisors import Program
from fliplog.runtime.wallclock import now
from fliplog.store.queries import instances
from fliplog.store.queries.annulments import annulments
from tests.support.arena import until
from tests.tournaments.holding import create, events, terms

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")

GATE = "until [ -e go ]; do sleep 0.02; done; "
READY = """echo '{"ready": true}'; """
SILENT = "while read line; do :; done"
GREETINGS = {
    "jsonl": SILENT,
    "lab": SILENT,
    "gtp": "while read line; do echo =; done",
    "nboard": 'while read word n; do echo "pong $n"; done',
}
QUICK = Clock(per_move_ms=100)


def shell(script, folder=None, protocol="jsonl", **more):
    return Entrant(Program(("sh", "-c", script), cwd=folder), protocol, **more)


async def admitted(waiting, state):
    async def games():
        return waiting.admit(state, ())

    return await until(games)


@pytest.mark.parametrize("protocol", [*GREETINGS, "announced"])
async def test_a_game_waits_for_its_program_and_holds_up_no_other(protocol, tmp_path, monkeypatch):
    monkeypatch.setattr(lobby, "SLOW_SECONDS", 0.3)
    slow = shell(GATE + READY + SILENT, tmp_path, announces_ready=True)
    if protocol in GREETINGS:
        slow = shell(GATE + GREETINGS[protocol], tmp_path, protocol)
    state = begin(terms("greedy", "slow", "random", format="gauntlet", concurrency=1))
    with closing(Lobby({"slow": slow})) as waiting:
        assert await admitted(waiting, state) == [3]
        (tmp_path / "go").touch()
        assert await admitted(waiting, replace(state, unplayed=0b110)) == [1]
        assert waiting.take("slow", "a match").running


async def test_a_program_that_is_never_ready_has_not_started(monkeypatch):
    monkeypatch.setattr(lobby, "START_SECONDS", 0.2)
    state = begin(terms("mute", "greedy", clock=QUICK, concurrency=1))
    with closing(Lobby({"mute": shell(SILENT, announces_ready=True)})) as waiting:
        await admitted(waiting, state)
        with pytest.raises(ProgramError, match=r"not ready within 0\.2 s") as raised:
            await waiting.take("mute", "a match").choose(View)
    assert raised.value.kind == "not_started"


async def test_a_class_of_300_has_few_processes_waiting(monkeypatch):
    monkeypatch.setattr(lobby, "MOST_IDLE", 4)
    names = [f"s{n}" for n in range(300)]
    state = begin(terms(*names, concurrency=1))
    with closing(Lobby(dict.fromkeys(names, shell(READY + SILENT, announces_ready=True)))) as room:
        for game in range(1, 20, 2):
            await admitted(room, replace(state, unplayed=1 << game))
        seats = [seat for name in names if (seat := room.take(name, "a match"))]
    for seat in seats:
        seat.stop()
    assert len(seats) == 4 + 2


async def test_a_frozen_program_is_not_ready_and_its_children_are_measured():
    child = await asyncio.create_subprocess_exec("sh", "-c", "cat; :", stdin=-1)

    async def reading():
        return awaits_input(child.pid)

    await until(reading)
    (cat,) = {int(path.name) for path in core_times(child.pid)} - {child.pid}

    async def frozen():
        return not await reading()

    os.kill(cat, signal.SIGSTOP)
    try:
        await until(frozen)
    finally:
        os.kill(cat, signal.SIGCONT)
        await child.communicate(b"")


def test_waiting_for_a_core_is_excused_unless_behind_its_own_children():
    parent, child = Path("1"), Path("2")
    before, after = {parent: CoreTime(5, 5)}, {parent: CoreTime(5.5, 5.5)}
    assert starvation(before, after, 1) == 0.5
    assert starvation(before, after | {child: CoreTime(0.5, 0.5)}, 1) == 0


async def test_a_stall_is_known_before_its_watcher_wakes():
    stalls = Stalls()
    watching = asyncio.create_task(stalls.watch())
    await asyncio.sleep(0)
    began = time.monotonic()
    time.sleep(0.2)
    assert stalls.between(began, time.monotonic()) > 0.15
    watching.cancel()


def test_only_a_real_loss_of_time_is_excused_and_not_for_ever():
    said, spent = [], TurnTime(950, starved_ms=50)
    fair = FairTime(Lobby({}), lambda *turn: spent, said.append)
    assert fair.excuse(TimeOut(1, "own", "ada", 0, 1000, 0)) is None and not said
    spent = TurnTime(300, queued_ms=700)
    reasons = [fair.excuse(TimeOut(n, f"m{n}", "ada", 0, 1000, 0)) for n in range(9)]
    reason = "ada had only 300 of its 1000 ms: it waited 700 ms to be asked"
    assert reasons == [reason] * MOST_EXCUSES + [None] * (9 - MOST_EXCUSES)
    assert len(said) == 1 and "too busy" in said[0]


async def hosted_run(arena, monkeypatch, spent):
    """Two games that alice loses on time, each turn measured as `spent`, beside a full arena."""
    monkeypatch.setattr(host, "on_signals", lambda then: None)
    monkeypatch.setattr(host._Programs, "_measure", lambda *turn: spent)
    tournament_id = await create(arena, "alice", "bob", hosted=["alice", "bob"], clock=QUICK)
    said, programs = [], dict.fromkeys(("alice", "bob"), shell(SILENT))
    async with arena.running() as url:
        result = await host.host_tournament(
            arena.database, tournament_id, programs, lambda _: nullcontext(url), id, said.append
        )
    return result, "\n".join(said)


@pytest.mark.slow
async def test_a_busy_machine_is_named_and_its_replays_end(arena, monkeypatch):
    result, said = await hosted_run(arena, monkeypatch, TurnTime(10, starved_ms=90))
    assert (result.report.status, len(result.annulments)) == ("completed", 2 * MOST_REPLAYS)
    assert [loss.replayed for loss in result.unfair].count(False) == 2
    for each in result.annulments:
        assert each.reason.endswith("had only 10 of its 100 ms: it waited 90 ms for a core")
        assert f"({each.match_id[:8]}) was annulled: {each.reason}" in said
    assert (said.count("Warning: this machine"), said.count("stands, past the limit")) == (1, 2)
    assert "alice failed in 3" not in said


@pytest.mark.parametrize(
    ("has_left", "reason"), [(True, "had stopped"), (False, "had sent no heartbeat for")]
)
async def test_a_late_heartbeat_is_not_called_a_stop(arena, has_left, reason):
    tournament_id = await create(arena, "alice", "greedy", hosted=["alice"], clock=QUICK)
    late = instances.new_host(tournament_id, now() - 10_000)
    await arena.store.write(instances.announce, late)
    if has_left:
        await arena.store.write(instances.withdraw, late)
    match_id = (await arena.order(StartGame(tournament_id, 1, "alice", "greedy"))).match_id
    services = [name for name in SERVICES if name != "arena"]
    async with arena.running(*services):
        await until(lambda: arena.result(match_id))
    state = await tournaments.find(arena.ledger, tournament_id)
    await Director(arena.ledger).advance(tournament_id, state, None, {match_id: now()})
    (annulment,) = await arena.store.read(annulments, tournament_id)
    assert reason in annulment.reason


async def resigning_run(arena, monkeypatch, folder, start):
    """Two games of a program that resigns when asked, at one second a move."""
    monkeypatch.setattr(host, "on_signals", lambda then: None)
    clock = Clock(per_move_ms=1000)
    tournament_id = await create(arena, "alice", "greedy", hosted=["alice"], clock=clock)
    programs = {"alice": shell(start + """read line; echo '{"type":"resign"}'; cat""", folder)}
    async with arena.running() as url:
        result = await host.host_tournament(
            arena.database, tournament_id, programs, lambda _: nullcontext(url), id, id
        )
    ends = await events(arena, tournament_id, "GameEnded")
    assert [end["reason"] for end in ends] == ["resignation"] * 2
    return result


@pytest.mark.slow
async def test_a_program_may_take_longer_to_start_than_to_move(arena, monkeypatch, tmp_path):
    await resigning_run(arena, monkeypatch, tmp_path, "sleep 2; ")


@pytest.mark.slow
async def test_a_host_that_stands_still_costs_its_program_no_game(arena, monkeypatch, tmp_path):
    choose, frozen = Seat.choose, []

    async def freeze_once(seat, *question):
        if not frozen:
            frozen.append(seat)
            await asyncio.Event().wait()
        return await choose(seat, *question)

    monkeypatch.setattr(Seat, "choose", freeze_once)
    monkeypatch.setattr(Stalls, "between", lambda stalls, start, end: end - start)
    result = await resigning_run(arena, monkeypatch, tmp_path, "")
    assert any("stood still for" in each.reason for each in result.annulments)
