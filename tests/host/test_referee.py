"""The host's games: every protocol and fault, remote opponents, and other writers."""

import asyncio

import pytest

from fliplog.client.runner import play_turns
from fliplog.client.session import Session
from fliplog.domain.clock import Clock
from fliplog.domain.commands import AbortMatch, Move, SetPrograms
from fliplog.features.notes.reading import OPERATOR, read_fault, read_notes
from fliplog.features.tournaments.loading import find_tournament
from fliplog.host.programs.errors import HostingError, ProgramError
from fliplog.host.programs.sandbox.bubblewrap import Sandbox
from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.supervisors import Program
from tests.host.hosted import assert_provable, enter, host, loser, play, results
from tests.host.programs.scripted import gone, lab_game, python, shell
from tests.support.arena import both_stores, until
from tests.support.own_keys import KEY, set_key
from tests.support.servers import require
from tests.support.tournaments import create, events, finished

PLAYER = """
import json, os, sys, time
for line in sys.stdin:
    view = json.loads(line)
    row, col = view["validMoves"][0]
    {}
    print(json.dumps({{"type": "move", "row": row, "col": col}}), flush=True)
"""


def player(statement="pass", **options):
    return python(PLAYER.format(statement), **options)


def held_up(gate, turn=4):
    """A program that does not answer that turn or later ones until the file `gate` exists."""
    is_held = f"view['turnNumber'] >= {turn} and not os.path.exists({str(gate)!r})"
    return player(f"while {is_held}: time.sleep(0.01)")


async def live_match(arena, tournament_id, turn=4):
    async def reached():
        for match_id in (await find_tournament(arena.ledger, tournament_id)).live.values():
            if (await arena.state(match_id)).turn_number >= turn:
                return match_id
        return None

    return await until(reached)


@both_stores
async def test_each_way_to_lose_is_named_stored_and_passes_the_audit(arena):
    kinds = {
        "crashed": shell("read view; kill -SEGV $$"),
        "illegal_move": player("row = col = 0"),
        "unreadable": player("print('pardon', flush=True)"),
        "too_slow": shell("read view; exec sleep 60"),
        "not_started": Entrant(Program(["/no/such/bot"]), "jsonl"),
        "build_failed": shell("true", fault=ProgramError("build_failed", "did not compile")),
    }
    wishes = {"format": "gauntlet", "clock": Clock(300), "size": 6, "hosted": list(kinds)}
    for name in kinds:
        await arena.add(name)
    tournament_id = await create(arena, "greedy", *kinds, **wishes)
    await host(arena, tournament_id, kinds)
    for result in await results(arena, tournament_id):
        match_id = result["matchId"]
        fault = await read_fault(arena.store, match_id, await arena.state(match_id))
        assert fault.kind == fault.agent_id == loser(result)
    await assert_provable(arena, tournament_id)


async def test_illegal_moves_are_counted_by_the_match_and_asked_again(arena):
    programs = {
        "once": player("if view['turnNumber'] < 2 and 'rejected' not in view: row = col = 1"),
        "always": player("row = col = 1"),
    }
    wishes = {"max_illegal_moves": 3, "openings": ()}
    tournament_id = await enter(arena, programs, "greedy", **wishes)
    incidents = await host(arena, tournament_id, programs)
    for result in await results(arena, tournament_id):
        is_lost = "always" in (result["black"], result["white"])
        assert result["reason"] == ("forfeit" if is_lost else "completed")
    assert {each.agent_id for each in incidents} == {"always"}
    await assert_provable(arena, tournament_id)


async def test_engines_and_lab_programs_play_and_only_the_labs_games_lose_their_openings(
    arena, tmp_path
):
    programs = {
        "rhino": Entrant(Program([require("gtp-rhino", "grhino"), "-l", "1", "-b", "0"]), "gtp"),
        "lab": Entrant(Program([lab_game(tmp_path)]), "lab"),
    }
    tournament_id = await enter(arena, programs, "positional", size=8)
    await arena.order(SetPrograms(tournament_id, {"lab": "0" * 64}, ("lab",)))
    assert await host(arena, tournament_id, programs) == []
    for result in await results(arena, tournament_id):
        has_opening = (await arena.events(result["matchId"]))[1]["data"].get("opening", False)
        assert has_opening == ("lab" not in (result["black"], result["white"]))
        assert result["reason"] == "completed"
    await assert_provable(arena, tournament_id)


async def test_a_programs_standard_error_is_the_note_of_its_turn(arena):
    programs = {"alice": player("print(view['turnNumber'], file=sys.stderr)")}
    first, _ = await play(arena, programs, "greedy")
    notes = await read_notes(arena.store, first["matchId"], OPERATOR)
    assert len(notes) > 2 and all(note.text == str(note.turn_number) for note in notes)


async def test_a_house_bots_seeded_moves_are_those_of_the_bot_worker(arena):
    wishes = {"size": 6, "seed": 7, "concurrency": 2}
    hosted = await create(arena, "random", "positional", **wishes)
    await host(arena, hosted, {})
    served = await create(arena, "random", "positional", **wishes)
    async with arena.running("command", "bot", "projector", "arena"):
        await finished(arena, served)
    both = [await results(arena, each) for each in (hosted, served)]
    moves = [[await arena.events(result["matchId"]) for result in played] for played in both]
    assert [game[-1]["actor"] == "@host" for games in moves for game in games] == [1, 1, 0, 0]
    placed = [
        [(e["data"].get("row"), e["data"].get("col")) for g in games for e in g] for games in moves
    ]
    assert placed[0] == placed[1]


async def test_the_host_service_plays_house_bots_games_beside_the_arena(arena):
    async with arena.running():
        await until(lambda: arena.sql("SELECT 1 FROM instances WHERE service = 'host'"))
        tournament_id = await create(arena, "random", "greedy", games=10)
        await finished(arena, tournament_id)
    started = await events(arena, tournament_id, "GameStarted")
    assert [each["hosted"] for each in started] == [["B", "W"]] * 10


@both_stores
async def test_a_program_meets_a_remote_agent_and_is_offered_no_turn(arena):
    programs, offered = {"alice": player()}, []

    async def answer(turn):
        offered.extend(await arena.sql("SELECT 1 FROM turns WHERE agent_id = 'alice'"))
        return Move(*turn.view.valid_moves[-1])

    tournament_id = await enter(arena, programs, "bob", size=6)
    async with arena.running() as url, Session(url, arena.tokens["bob"]) as session:
        await asyncio.gather(
            play_turns(session, answer, games=2), host(arena, tournament_id, programs)
        )
    assert [each["reason"] for each in await results(arena, tournament_id)] == ["completed"] * 2
    assert offered == []
    await assert_provable(arena, tournament_id)


@pytest.mark.slow
async def test_a_game_without_its_host_waits_while_a_remote_agent_still_loses_on_time(
    arena, tmp_path
):
    programs = {"alice": held_up(tmp_path / "go", turn=0)}
    tournament_id = await enter(arena, programs, "bob", clock=Clock(2000), openings=())
    hosting = asyncio.create_task(host(arena, tournament_id, programs))

    async def both_in_play():
        live = (await find_tournament(arena.ledger, tournament_id)).live
        return len(live) == 2 and live

    live = await until(both_in_play)
    hosting.cancel()
    async with arena.running():
        assert (await until(lambda: arena.result(live[2]))).winner == "alice"
    assert await arena.result(live[1]) is None


async def test_an_abort_stops_a_thinking_program_and_the_game_is_played_again(arena, tmp_path):
    pids = tmp_path / "pids"
    hang = f"print(os.getpid(), file=open({str(pids)!r}, 'w'), flush=True); time.sleep(600)"
    programs = {"alice": player(f"if not os.path.exists({str(pids)!r}): {hang}")}
    tournament_id = await enter(arena, programs, "greedy", concurrency=1, openings=())
    hosting = asyncio.create_task(host(arena, tournament_id, programs))
    match_id = await live_match(arena, tournament_id, turn=0)
    hung = await until(lambda: pids.exists() and pids.read_text().split())
    await arena.order(AbortMatch(), match_id)
    await hosting
    assert gone(hung)
    assert [each["reason"] for each in await results(arena, tournament_id)] == ["completed"] * 2


async def test_another_host_plays_on_from_the_last_committed_move(arena, tmp_path):
    programs = {"alice": held_up(tmp_path / "go")}
    tournament_id = await enter(arena, programs, "greedy", size=6, concurrency=1, openings=())
    hosting = asyncio.create_task(host(arena, tournament_id, programs))
    match_id = await live_match(arena, tournament_id)
    hosting.cancel()
    await set_key(arena, "alice", KEY)  # Its hosted moves are not held to a key set meanwhile.
    (tmp_path / "go").touch()
    await host(arena, tournament_id, programs)
    first, _ = await results(arena, tournament_id)
    assert (first["matchId"], first["reason"]) == (match_id, "completed")
    await assert_provable(arena, tournament_id)


async def test_a_lab_programs_interrupted_game_is_played_again(arena, tmp_path):
    programs = {
        "alice": Entrant(Program([lab_game(tmp_path)]), "lab"),
        "bob": held_up(tmp_path / "go", 3),
    }
    tournament_id = await enter(arena, programs, size=6, concurrency=1, openings=())
    hosting = asyncio.create_task(host(arena, tournament_id, programs))
    match_id = await live_match(arena, tournament_id, 3)
    hosting.cancel()
    (tmp_path / "go").touch()
    assert await host(arena, tournament_id, programs) == []
    assert (await arena.result(match_id)).reason == "aborted"
    assert [each["reason"] for each in await results(arena, tournament_id)] == ["completed"] * 2


@both_stores
async def test_two_hosts_at_once_play_each_game_once_and_mix_no_moves(arena):
    wanderer = player("row, col = __import__('random').choice(view['validMoves'])")
    programs = {"alice": wanderer, "bob": wanderer}
    tournament_id = await enter(arena, programs, games=20, max_illegal_moves=1)
    await asyncio.gather(*(host(arena, tournament_id, programs) for _ in range(2)))
    assert [each["reason"] for each in await results(arena, tournament_id)] == ["completed"] * 20
    await assert_provable(arena, tournament_id)


async def test_a_sandbox_that_cannot_start_costs_no_game(arena, tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\nexit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    programs = {"alice": Entrant(Program(["cat"], sandbox=Sandbox()), "jsonl")}
    tournament_id = await enter(arena, programs, "greedy")
    with pytest.raises(HostingError, match="its sandbox failed"):
        await host(arena, tournament_id, programs)
    assert await events(arena, tournament_id, "GameStarted") == []


async def test_a_sandbox_keeps_nothing_from_one_game_to_the_next(arena):
    require("bwrap", "bubblewrap")
    script = """ls -A /tmp /dev/shm | grep -q kept && exit; grep -qs sleep /proc/*/comm && exit
        read view; sleep 600 & test "${view#*'"yourMark":"B"'}" = "$view" || touch /dev/shm/kept
        echo '{"type":"resign"}'; cat"""
    programs = {"alice": Entrant(Program(["sh", "-c", script], sandbox=Sandbox()), "jsonl")}
    tournament_id = await enter(arena, programs, "greedy", games=8, concurrency=1)
    assert await host(arena, tournament_id, programs) == []
