"""Real programs in a real arena."""

import asyncio
import os
import signal
from contextlib import closing

import pytest

from fliplog.client.session import Session
from fliplog.domain.clock import Clock
from fliplog.host.programs.player import ProgramPlayer
from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.supervisors import Program
from tests.host.programs.scripted import EXAMPLES, compiled, gone, lab_game, replying, shell
from tests.support.arena import until
from tests.support.command_line import PROGRAM, fliplog
from tests.support.servers import require

GTP = ("boardsize", "clear_board", "genmove")
# After these, Black has no move and White goes again.
SKIP_OPENING = "d3c3b3b2f5a3a1c1"


@pytest.fixture
def connect(arena, url):
    surroundings = {"FLIPLOG_TOKEN": arena.tokens["alice"], "FLIPLOG_URL": url}
    return lambda *args, **how: asyncio.to_thread(
        fliplog, "connect", *args, env=surroundings, **how
    )


def rhino():
    return Entrant(Program([require("gtp-rhino", "grhino"), "-l", "1", "-b", "0"]), "gtp")


async def skips(arena, match_id):
    return [e["data"]["mark"] for e in await arena.events(match_id) if e["type"] == "TurnSkipped"]


@pytest.mark.server
async def test_gtp_rhino_plays_both_sides_of_a_whole_game_with_a_skip(arena, play):
    match_id = await arena.match(opening=SKIP_OPENING)
    for final, incidents in await asyncio.gather(play(rhino()), play(rhino(), "bob")):
        assert (final.result.reason, incidents) == ("completed", [])
    assert "B" in await skips(arena, match_id)


@pytest.mark.server
async def test_two_buffered_lab_programs_play_a_whole_game_with_a_skip(arena, play, tmp_path):
    match_id = await arena.match(size=6)
    lab = Entrant(Program([lab_game(tmp_path)]), "lab")
    for final, incidents in await asyncio.gather(play(lab), play(lab, "bob")):
        assert (final.result.reason, incidents) == ("completed", [])
    assert await skips(arena, match_id)


@pytest.mark.server
async def test_a_lab_program_refuses_an_opening_by_name(arena, play):
    await arena.match(opening="f5d6")
    final, [incident] = await play(shell("cat", "lab"))
    assert final.result.reason == "resignation"
    assert "lab protocol, which cannot take an opening" in str(incident)


@pytest.mark.server
async def test_a_bare_make_move_plays_house_bots_from_the_command_line(connect, tmp_path):
    bot = compiled(tmp_path, EXAMPLES / "main.c", EXAMPLES / "most_flips.c")
    run = await connect("--protocol=jsonl", "--opponent=greedy", "--games=2", "--size=6", "--", bot)
    assert len(run.out.splitlines()) == 2
    assert "program" not in run.err


@pytest.mark.server
async def test_an_engine_that_keeps_crashing_is_restarted_and_catches_up(arena, play):
    await arena.match("alice", "greedy", opening="f5")
    # The engine's input ends in place of each ninth question.
    fuse = "while read line; do case $line in genmove*) [ $((n += 1)) = 9 ] && exit;; esac"
    mortal = f"{{ {fuse}; echo $line; done; }} | {' '.join(rhino().program.command)}"
    final, incidents = await play(shell(mortal, "gtp"))
    assert final.result.reason == "completed"
    assert {(i.error.kind, i.outcome) for i in incidents} == {("crashed", "restarted")}


@pytest.mark.server
async def test_a_broken_program_resigns_and_its_owner_sees_what_it_said(connect):
    script = 'read view; echo "token [$FLIPLOG_TOKEN]" >&2; exit 7'
    seek = ("--protocol=jsonl", "--opponent=random", "--games=50")
    run = await connect(*seek, "--", "sh", "-c", script, exits=1)
    assert "exited with status 7 without answering. Starting it again." in run.err
    assert "exited with status 7 without answering. Resigning." in run.err
    assert "! token []" in run.err
    assert "failed in 3 matches in a row" in run.err


@pytest.mark.server
async def test_an_illegal_answer_resigns(arena, play):
    await arena.match()
    final, [incident] = await play(replying("gtp", dict.fromkeys(GTP, "= A1\n")))
    assert (final.result.reason, final.result.winner) == ("resignation", "bob")
    assert "played a1 (row 0, col 0), which flips nothing" in str(incident)
    assert "< = A1" in str(incident)


@pytest.mark.server
@pytest.mark.slow
async def test_a_program_that_hangs_past_its_deadline_is_stopped(arena, play, tmp_path):
    await arena.match(clock=Clock(per_move_ms=1500))
    script = f"sleep 600 & echo $$ $! > {tmp_path}/pids; echo pondering >&2; wait"
    final, [incident] = await play(shell(script))
    assert final.result.reason == "timeout"
    assert "when its time ran out" in str(incident)
    assert "! pondering" in str(incident)
    await until(lambda: gone((tmp_path / "pids").read_text().split()))


@pytest.mark.server
async def test_processes_are_bounded_by_stopping_the_one_idle_for_longest(arena, url, tmp_path):
    for _ in range(3):
        await arena.match()
    answer = '{"type":"move","row":2,"col":3}'
    entrant = shell(f"echo $$ >> {tmp_path}/pids; while read view; do echo '{answer}'; done")
    async with Session(url, arena.tokens["alice"]) as session:

        async def all_three():
            return turns if len(turns := await session.turns()) == 3 else None

        turns = await until(all_three)
        with closing(ProgramPlayer(entrant, session, print, asyncio.Semaphore(1), 2)) as player:
            for turn in turns:
                await player.answer(turn)
            pids = (tmp_path / "pids").read_text().split()
            assert [gone([pid]) for pid in pids] == [True, False, False]
    assert gone(pids)


@pytest.mark.server
@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
async def test_nothing_is_left_running_however_connect_ends(arena, url, tmp_path, ending):
    await arena.match()
    pids = tmp_path / "pids"
    script = f"trap '' INT TERM HUP; sleep 600 & echo $$ $! > {pids}; wait"
    process = await asyncio.create_subprocess_exec(
        *(*PROGRAM, "connect", "--protocol=gtp", f"--url={url}", "--", "sh", "-c", script),
        env=os.environ | {"FLIPLOG_TOKEN": arena.tokens["alice"]},
    )
    try:
        started = await until(lambda: pids.exists() and pids.read_text().split())
    finally:
        process.send_signal(ending)
    assert await process.wait() == (-ending if ending == signal.SIGKILL else 0)
    await until(lambda: gone(started))


def test_a_missing_program_is_named_before_any_match_is_sought():
    run = fliplog("connect", "--protocol=gtp", "--seek", "--", "no-such-engine", exits=1)
    assert "Cannot run no-such-engine" in run.err
