import re
import signal
import subprocess
from functools import partial

import pytest

from tests.support.command_line import PROGRAM, fliplog
from tests.support.outside import data_path

MUST_PASS = "XO" + "-" * 62
WIPE_OUT = "d3c3b3d2e1d6d7e3f4"


@pytest.mark.outside_data("endgames")
def test_the_quick_ffo_positions_are_solved_exactly():
    path = data_path("endgames", "fforum-1-19.obf")
    lines = path.read_text().lower().strip().splitlines()
    answers = fliplog("solve", path, "--json").json_lines()
    assert len(answers) == 19
    for line, answer in zip(lines, answers, strict=True):
        scores = {move: int(score) for move, score in re.findall(r"(\w\d):([-+]\d+)", line)}
        assert answer["score"] == max(scores.values()) == scores[answer["move"]]


def test_an_untidy_file_is_solved_and_its_bad_lines_are_named(tmp_path):
    lines = [
        "% a comment",
        f"  {MUST_PASS.lower()}\tx ; C1:+64; % and another",
        "",
        f"{MUST_PASS} White",
        f"{MUST_PASS[1:]} X;",
        "1. D3 C3  2. B3 D2  3. E1 D6  4. D7 E3  5. F4",
        "f5 f5",
        "\x1b[2J",
        f"{WIPE_OUT}a1",
        "4x4 -",
    ]
    path = tmp_path / "untidy.obf"
    path.write_bytes("\r\n".join(lines).encode("utf-16"))
    run = fliplog("solve", path, "--json", exits=1)
    *usual, smallest = run.json_lines()
    assert usual == [
        {"move": "c1", "score": 64},
        {"move": "pass", "score": -64},
        {"move": None, "score": 64},
    ]
    assert smallest["score"] == -10
    assert re.findall(r"untidy.obf: line (\d+)", run.err) == ["5", "7", "8", "9"]
    assert "White cannot play f5" in run.err and "\x1b" not in run.err


def test_stdin_is_read_and_what_needs_no_engine_does_not_load_it():
    run = fliplog("solve", "-", stdin=f"{WIPE_OUT}\n4x4 -\n", env={"PYTHONPROFILEIMPORTTIME": "1"})
    over, smallest = run.out.splitlines()
    assert over == "line 1: the game is over; Black has +64"
    assert re.fullmatch(r"line 2: Black plays \w\d for -10", smallest)
    assert "typer" in run.err and "numba" not in run.err


@pytest.mark.parametrize(("file", "cause"), [("-", "no position"), ("absent", "cannot be read")])
def test_a_file_with_nothing_to_solve_is_refused(file, cause):
    assert cause in fliplog("solve", file, exits=1).err


def test_a_hopeless_position_is_announced_and_ctrl_c_stops_it(tmp_path):
    (tmp_path / "early").write_text("f5d6")
    command = [*PROGRAM, "solve", tmp_path / "early"]
    # A shell's background job ignores SIGINT, and its children would inherit that.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as solving:
        try:
            assert "58 empty squares" in solving.stderr.readline()
            solving.send_signal(signal.SIGINT)
            assert "Traceback" not in solving.communicate(timeout=60)[1]
        finally:
            solving.kill()


def test_a_pasted_diagram_is_solved_and_one_without_a_mover_is_named():
    board = "  a b c d\n1 . . . .\n2 . O X .\n3 . X O .\n4 . . . .\n"
    run = fliplog("solve", "-", stdin=f"{board}Black to move\n{board}", exits=1)
    assert re.fullmatch(r"line 2: Black plays \w\d for -10", run.out)
    assert "line 8: the board has no mover" in run.err
