import os
import pty
import re
import select
import subprocess
import termios

import pytest

from fliplog.client import View
from tests.support.arena import both_stores, move
from tests.support.command_line import PROGRAM, fliplog, on_terminal


@pytest.fixture
async def match_id(arena):
    return await arena.match(opening="d3c3")


def test_a_piped_replay_is_plain_and_marks_the_move_and_its_flips(match_id):
    shown = fliplog("replay", match_id).out
    assert "\x1b" not in shown
    assert " 3  .  .  . [B] .  .  .  . \n 4  .  .  . (B) B  .  .  . " in shown
    assert "bob (White) plays c3 (opening), flipping d4." in shown


def test_a_replay_on_a_terminal_is_coloured(match_id):
    shown = on_terminal("replay", match_id, "--at", 1)
    assert "\x1b[" in shown and shown.count("●") == 5


def test_a_replay_as_a_player_gives_its_view_of_each_turn(match_id):
    views = fliplog("replay", match_id, "--as", "bob", "--json").json_lines()
    assert [(view["you"], view["turnNumber"]) for view in views] == [("bob", n) for n in range(3)]
    assert [view["validMoves"] for view in views] == [[], [[2, 2], [2, 4], [4, 2]], []]


def test_a_replayed_view_loads_for_a_python_agent(match_id):
    view = View.from_dict(fliplog("replay", match_id, "--as", "bob", "--at", 1, "--json").json())
    assert view.valid_moves[0] in view.position.legal_moves("W") and view.last_move.row == 2


@both_stores
async def test_a_move_shows_its_time_and_the_rejected_tries_before_it(arena):
    match = await arena.match()
    for square in [(0, 0)] * 12 + [(2, 3)]:
        await arena.send("alice", match, move(*square))
    *_, tried, more, played, took = (
        fliplog("replay", match, "--at", 1).out.split("\n\n")[0].split("\n")
    )
    assert tried.startswith("alice was rejected (no_flips)") and "2 more" in more
    assert "plays d3" in played and took == "The move took 0 ms."


def test_a_replay_at_a_speed_plays_to_the_end(match_id):
    assert re.findall(r"Turn (\d)", on_terminal("replay", match_id, "--speed", 50)) == list("012")


def test_keys_step_through_a_replay_and_the_terminal_is_left_as_it_was(match_id, fliplog_home):
    screen, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    place = {"env": os.environ | {"TERM": "xterm"}, "cwd": fliplog_home}
    steps = {b"": 0, b"\x1b[C": 1, b"\x1b[F": 2, b"\x1b[D": 1, b"\x1b[H": 0, b" ": 2}
    process = subprocess.Popen([*PROGRAM, "replay", match_id], **ends, **place)
    try:
        for key, turn in steps.items():
            os.write(screen, key)
            shown = b""
            while f"{turn}/2 ".encode() not in shown:
                assert select.select([screen], [], [], 60)[0], shown
                shown += os.read(screen, 65536)
        os.write(screen, b"q")
        while process.poll() is None:
            if select.select([screen], [], [], 0.05)[0]:
                os.read(screen, 65536)
        assert (process.returncode, termios.tcgetattr(terminal)) == (0, before)
    finally:
        process.kill()
        os.close(screen)
        os.close(terminal)
