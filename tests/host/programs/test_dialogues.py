import asyncio
import os
import re
from dataclasses import replace

import pytest

from fliplog.domain.match.view import View
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.history import History
from fliplog.host.programs.seat import Entrant, Seat
from fliplog.host.programs.supervisors import Program
from fliplog.protocol.notes import CUT, MAX_TEXT_LENGTH, Note
from fliplog.rules import Board, Square, parse_transcript
from tests.host.programs.scripted import EXAMPLES, compiled, gone, lab_game, python, replying, shell
from tests.support.arena import until

D3 = '{"type":"move","row":2,"col":3}'
START = History.starting(Board.start(8))
# After these, Black has no move and White goes again.
SKIP = "d3c3b3b2f5a3a1c1"


def after(moves):
    return START.then(*parse_transcript(moves))


def view_of(history):
    board, mark = history.board, history.to_move
    counts, legal = {"B": board.count("B"), "W": board.count("W")}, board.legal_moves(mark)
    position = (len(history.moves), board.rows(), board.size, "board", True, legal, counts)
    return View("reversi", "board", mark, *position, None, [], False, False)


def told(seat):
    return [line[2:] for line in seat.transcript() if line.startswith(">")]


@pytest.fixture
def seated():
    seats = []
    yield lambda entrant: seats.append(Seat(entrant)) or seats[-1]
    for seat in seats:
        seat.stop()


async def test_a_gtp_engine_is_told_only_what_it_lacks(seated):
    script = """while read word rest; do case "$word $rest" in
        "genmove white") printf 'thinking\\r\\n= %s\\r\\n\\r\\n' ${next:-D6}; next=d3;;
        *) printf '=\\n\\n';; esac; done"""
    seat = seated(shell(script, "gtp"))
    assert str(await seat.choose(after("f5"))) == "d6"
    assert str(await seat.choose(after("f5d6c3"))) == "d3"
    assert told(seat) == [
        *("boardsize 8", "clear_board", "play black f5", "genmove white"),
        *("play black c3", "genmove white"),
    ]
    with pytest.raises(ProgramError, match="played d3"):
        await seat.choose(after("d3"))
    assert told(seat)[-3:] == ["clear_board", "play black d3", "genmove white"]


@pytest.mark.parametrize("answer", ["=== E3/-1.5/0.1", "=== e3 -1.5 0.1"])
async def test_an_nboard_engine_gets_the_game_with_its_passes(seated, tmp_path, answer):
    script = f"""tee {tmp_path}/heard | while read word rest; do case $word in
        ping) echo "=== A8"; echo "pong $rest";; go) echo status; echo "{answer}";; esac; done"""
    assert await seated(shell(script, "nboard", depth=3)).choose(after(SKIP)) == Square(2, 4)
    await until(lambda: (tmp_path / "heard").read_text().endswith("go\n"))
    hello, depth, game, _, _ = (tmp_path / "heard").read_text().splitlines()
    assert (hello, depth) == ("nboard 2", "set depth 3")
    assert "-------- ---O*--- ---*O--- --------" in game
    assert game.endswith(" *]B[D3]W[C3]B[B3]W[B2]B[F5]W[A3]B[A1]W[C1]B[PA];)")


async def test_a_lab_program_resumes_a_game_only_by_repeating_its_moves(seated, tmp_path):
    entrant = Entrant(Program([lab_game(tmp_path)]), "lab")
    seat, history = seated(entrant), History.starting(Board.start(26))
    for _ in range(3):
        history = history.then(await seat.choose(history))
        history = history.then(history.board.legal_moves("W")[-1])
    assert await seated(entrant).choose(history) == await seat.choose(history)
    with pytest.raises(ProgramError, match="chose cd where the match has ef"):
        await seated(entrant).choose(after("f5d6"))
    with pytest.raises(ProgramError, match="lab protocol, which cannot take an opening"):
        await seated(entrant).choose(replace(after("d3"), opening=1))


async def test_a_bare_make_move_sees_the_board_and_may_print(seated, tmp_path):
    (tmp_path / "bot.c").write_text("""#include <stdio.h>
        int makeMove(const char board[][26], int n, char turn, int *row, int *col) {
            printf("%d %c %.4s\\n", n, turn, &board[12][11]);
            return *row = 11, *col = 12; }""")
    bot = compiled(tmp_path, EXAMPLES / "main.c", tmp_path / "bot.c")
    seat = seated(Entrant(Program([bot]), "jsonl"))
    assert await seat.choose(view_of(History.starting(Board.start(26)))) == (11, 12)
    assert "! 26 B UWBU" in seat.transcript()


@pytest.mark.parametrize(
    ("entrant", "kind", "words"),
    [
        (shell("echo no book >&2; exit 3"), "crashed", "exited with status 3.*! no book"),
        (shell("kill -SEGV $$", "lab"), "crashed", "crashed: Segmentation fault"),
        (
            Entrant(Program(["/no/such/bot"]), "gtp"),
            "not_started",
            "could not be started: /no/such",
        ),
        (shell("read view; sleep 600 & exit 3"), "crashed", "exited with status 3"),
        (shell("read view; sleep 600 & exit 0"), "crashed", "exited with status 0"),
        (shell("sleep 600 & kill -SEGV $$", "lab"), "crashed", "Segmentation fault"),
        (shell("./no-such-bot"), "not_started", "status 127.*not found"),
        (python("bytearray(1 << 60)"), "out_of_memory", "ran out of memory.*! MemoryError"),
        (shell("echo std::bad_alloc >&2; kill -ABRT $$"), "out_of_memory", "crashed: Abort"),
        (shell("sleep 60", max_think_ms=100), "too_slow", "limit of 100 ms"),
        (shell("yes >&2", max_think_ms=100), "too_slow", "limit of 100 ms"),
        (shell("yes", "gtp"), "unreadable", "more than 1 MiB"),
        (shell("cat /dev/zero"), "unreadable", "more than 8 MiB"),
        (shell(r"printf '\033[2J\377\n'"), "unreadable", r"answered `\\x1b\[2J"),
        (shell("""echo '{"type":"move","row":"2","col":3}'"""), "unreadable", "Expected `int`"),
        (shell("""echo '{"type":"move","row":-1,"col":3}'"""), "illegal_move", "off the board"),
        (
            shell("echo Computer places B at dd.", "lab"),
            "illegal_move",
            "is taken; B could play d3",
        ),
        (shell("echo Enter move for colour W", "lab"), "illegal_move", "on its own turn"),
        (replying("nboard", {"ping": "pong $", "go": "=== PA"}), "illegal_move", "passed"),
        (replying("gtp", {"boardsize": "? too big\n"}), "not_started", "`boardsize 8`: too big"),
    ],
)
async def test_a_fault_is_named_in_bounded_printable_words(seated, entrant, kind, words):
    seat = seated(entrant)
    with pytest.raises(ProgramError) as fault:
        await seat.choose(view_of(START) if entrant.protocol == "jsonl" else START)
    said = " ".join([str(fault.value), *seat.transcript()])
    assert (fault.value.kind, seat.running, said.isprintable()) == (kind, seat.can_retry, True)
    assert len(said) < 4000
    assert re.search(words, said), said


@pytest.mark.parametrize(
    ("script", "hint"),
    [
        ("read view; read next", " (it was waiting for input: does it flush its output?)"),
        ("read view; printf {}; read next", "and its last line has no newline)"),
        ("while :; do :; done", " (it was still computing)"),
        ("read view; answer=$(sleep 600)", ""),
    ],
)
async def test_a_hint_is_given_only_where_it_fits(seated, script, hint):
    seat = seated(shell(f"echo up >&2; {script}"))
    question = asyncio.create_task(seat.choose(view_of(START)))
    await until(lambda: "! up" in seat.transcript())
    await until(lambda: seat.why_silent().endswith(hint) if hint else not seat.why_silent(), 20)
    question.cancel()


async def test_a_launcher_may_exit_and_leave_its_child_to_play(seated):
    child = f"while kill -0 $$; do sleep 0.01; done; read view; echo '{D3}'"
    seat = seated(shell(f"exec 3<&0; ({child}) <&3 2>/dev/null &"))
    assert str(await seat.choose(view_of(START))) == "d3"


async def test_a_lab_program_that_plays_both_sides_is_told_so(seated):
    moves = "echo Computer places B at cd.; echo I reply ec; echo Computer places B at fb."
    seat = seated(shell(f"read size; read colour; {moves}; sleep 600", "lab"))
    assert str(await seat.choose(START)) == "d3"
    with pytest.raises(ProgramError, match="plays both sides: it moved again") as fault:
        await seat.choose(after("d3c3"))
    assert fault.value.kind == "unreadable"
    seat = seated(shell("read n; read c; read m; echo Computer places B at aa.; read m", "lab"))
    with pytest.raises(ProgramError, match="plays both sides: it moved for B"):
        await seat.choose(after("d3"))


async def test_a_chatty_program_never_blocks_and_its_note_is_cut(seated, tmp_path):
    chat = "yes | head -c 600000 >&2"
    seat = seated(shell(f"read view; {chat}; echo '{D3}'; {chat}; touch {tmp_path}/done; read v"))
    await seat.choose(view_of(START))
    [note] = seat.take_notes()
    assert note.text.endswith(CUT) and len(note.text) == MAX_TEXT_LENGTH
    await until((tmp_path / "done").exists)
    assert seat.take_notes() == []


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("{'text': 'why', 'numbers': {'eval': 2}}", [Note("why\naside", {"eval": 2})]),
        ("{'text': 'why', 'public': True}", [Note("why", public=True), Note("aside")]),
        ("{'text': '\\ud800', 'numbers': {'eval': float('nan')}}", [Note("\ufffd\naside")]),
        ("[7]", [Note("aside")]),
        ("'x' * 2_000_000", [Note("x" * (MAX_TEXT_LENGTH - len(CUT)) + CUT)]),
    ],
    ids=["merged", "public", "mended", "unusable", "oversized"],
)
async def test_an_answers_note_joins_standard_error_and_costs_no_move(seated, note, expected):
    say = f"print('aside', file=sys.stderr); print(json.dumps({D3} | {{'note': {note}}}))"
    seat = seated(python(f"import json, sys; input(); {say}"))
    assert str(await seat.choose(view_of(START))) == "d3"
    assert seat.take_notes() == expected


async def test_a_cancelled_question_leaves_no_process_and_no_open_file(seated, tmp_path):
    pids, files = tmp_path / "pids", os.listdir("/proc/self/fd")
    seat = seated(shell(f"trap '' TERM HUP; sleep 60 & echo $$ $! > {pids}; wait", "lab"))
    question = asyncio.create_task(seat.choose(START))
    started = await until(lambda: pids.exists() and pids.read_text().split())
    question.cancel()
    await until(lambda: gone(started))
    assert len(os.listdir("/proc/self/fd")) <= len(files)


def test_no_setting_of_ours_reaches_a_program(monkeypatch):
    monkeypatch.setenv("FLIPLOG_TOKEN", "secret")
    assert "PATH" in Program(["bot"]).environment()
    assert "FLIPLOG_TOKEN" not in Program(["bot"]).environment()
    assert Program(["bot"], {"A": "1", "fliplog_secret": "2"}).environment() == {"A": "1"}
