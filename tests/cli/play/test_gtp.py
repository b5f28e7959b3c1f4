from random import Random

import pytest

from fliplog.cli.play.gtp import GtpEngine
from fliplog.host.programs.dialogues import Gtp
from fliplog.host.programs.history import History
from fliplog.host.programs.process import Process
from fliplog.host.programs.supervisors import Program
from fliplog.rules import Board, parse_transcript
from tests.support.command_line import PROGRAM, fliplog

BLACK_MUST_PASS = "d3c3b3b2f5a3a1c1"


def session_after(moves):
    session = GtpEngine("greedy", 10, print)
    for mark, square in History.starting(Board.start()).then(*parse_transcript(moves)).moves:
        assert session.answer(f"play {mark} {square}") == "= "
    return session


@pytest.mark.slow
async def test_master_plays_whole_games_of_any_size_for_our_own_controller():
    process = Process(Program([*PROGRAM, "gtp", "--think-ms", "25"]))
    engine, random = Gtp(process), Random(0)
    try:
        for size in (8, 4):
            history = History.starting(Board.start(size))
            while moves := history.board.legal_moves(history.to_move):
                ours = history.to_move == "B"
                history = history.then(
                    random.choice(moves) if ours else await engine.choose(history)
                )
            assert history.board.count("W") > history.board.count("B")
    finally:
        process.stop()


@pytest.mark.parametrize("passing", [[], ["play black pass"], ["genmove b"], ["play B PA", "undo"]])
def test_a_pass_may_be_sent_asked_for_or_left_out(passing):
    session = session_after(BLACK_MUST_PASS)
    for command in passing:
        assert session.answer(command) in ("= ", "= pass")
    assert session.answer("play white e3") == "= "


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        ("dance", "unknown command"),
        ("play white a1", "illegal move"),
        ("play white z26", "illegal move"),
        ("play white pass", "illegal move: White can move"),
        ("genmove black", "illegal move: it is White's turn"),
        ("play red d3", "syntax error"),
        ("play white", "syntax error: write play colour vertex"),
        ("boardsize 7", "unacceptable size"),
        ("boardsize big", "syntax error"),
        ("time_left white soon 0", "syntax error"),
        ("final_score", "cannot score"),
    ],
)
def test_a_refused_command_says_why_and_changes_nothing(command, refusal):
    session = session_after("f5")
    before = session.answer("showboard")
    assert session.answer(f"7 {command}").startswith(f"?7 {refusal}")
    assert session.answer("showboard") == before


def test_a_finished_game_is_scored_and_can_be_taken_back():
    session = session_after("d3c3b3d2e1d6d7e3f4")
    assert session.answer("final_score") == "= B+64"
    assert [session.answer("undo") for _ in range(10)] == ["= "] * 9 + ["? cannot undo"]


def test_the_controllers_clock_shortens_thinking():
    given = []
    session = GtpEngine("classic", 1000, print)
    for command in ("time_settings 16 0 0", "time_left b 2 10", "time_settings 0 1 0"):
        session.answer(command)
        given.append(session.think_ms("B"))
    assert given == [500, 200, 1000]


@pytest.mark.timeout(60)
def test_a_move_is_made_within_the_controllers_clock():
    session = GtpEngine("classic", 3_600_000, print)
    session.answer("time_left b 1 10")
    assert session.answer("genmove b") in ("= d3", "= c4", "= f5", "= e6")


def test_a_dialogue_has_ids_and_comments_and_another_bot_needs_no_engine():
    script = f"# hello\n\n1 protocol_version\r\n{'x' * 9000}\n2 genmove b # go\nquit\nname\n"
    run = fliplog("gtp", "--bot", "classic", stdin=script, env={"PYTHONPROFILEIMPORTTIME": "1"})
    version, too_long, moved, goodbye = run.out.strip().split("\n\n")
    assert (version, goodbye) == ("=1 2", "=") and too_long.startswith("? the line is longer")
    assert moved in ("=2 d3", "=2 c4", "=2 f5", "=2 e6")
    assert "typer" in run.err and "numba" not in run.err


def test_an_unknown_bot_is_refused_with_the_choices():
    assert "greedy" in fliplog("gtp", "--bot", "nobody", exits=2).err
