"""Each kind of hand-in is built, and asked for a move."""

import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from msgspec.structs import asdict, replace

from fliplog.client import View
from fliplog.errors import UsageError
from fliplog.host.handins import build, building, find_handins
from fliplog.host.harnesses.strategy import search_seconds
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.history import History
from fliplog.host.programs.sandbox import Sandbox, check_sandbox
from fliplog.host.programs.seat import Seat
from fliplog.rules import Board
from tests.host.programs.test_dialogues import view_of

START = History.starting(Board.start(8))
D3 = (2, 3)
MOVE = "int makeMove(const char board[][26], int n, char turn, int *row, int *col)"
BARE = f"{MOVE} {{\n  *row = 2; *col = 3; return 0; }}\n"
MAIN = '#include <stdio.h>\nint main(void) { puts("my own game"); }\n'
CHOOSE = "def choose(view):\n    return view.valid_moves[0]\n"


def view(seconds=60):
    deadline = datetime.now(UTC) + timedelta(seconds=seconds)
    return View(**asdict(view_of(START)), match_id="m1", deadline=deadline)


def strategy(body, flags="pass", more=""):
    method = f"def best_strategy(self, board, player, best_move, running{more})"
    return {"ann.py": f"class Strategy:\n  {flags}\n  {method}:\n    {body}\n"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


@pytest.fixture
def built(tmp_path):
    async def build_files(files, link=(), sandbox=None):
        (handin,) = find_handins(write(tmp_path / "class", files))
        return await build(handin, tmp_path / "work", sandbox, link)

    return build_files


async def move_of(made, seconds=60):
    assert made.ok, made.log
    seat = Seat(made.entrant)
    try:
        return await seat.choose(START if made.kind == "lab" else view(seconds)), seat.take_notes()
    finally:
        seat.stop()


LAB = """#include <stdio.h>
void makeMove(char board[][26], int n, int row, int col, char colour) {}
/* int makeMove(char b[][26], int n, char t, int *row, int *col) { */
int main(void) { int n; char c; scanf("%d %c", &n, &c); puts("Computer places B at cd.");
  scanf(" %c", &c); }"""
TALKATIVE = """#include <stdio.h>
#include <math.h>
int makeMove(char board[26][26], int n, char turn, int *row, int *col) {
  printf("Your move?"); if (scanf("%d", row) == EOF) *row = cbrt(n) + 0.1; *col = 3; }"""
GUARDED = f"{BARE}#ifndef TESTER_P2\nint absent(void);\nint main() {{ absent(); }}\n#endif\n"
SOUND = {
    "bare": ("makeMove", {"ann.c": BARE}),
    "own main": ("makeMove", {"ann.c": BARE + MAIN}),
    "printf, scanf and libm": ("makeMove", {"-a b.C": TALKATIVE}),
    "guarded main": ("makeMove", {"ann.c": GUARDED}),
    "utf-16": ("makeMove", {"ann.c": BARE.replace("\n", "\r\n").encode("utf-16")}),
    "bom": ("makeMove", {"ann.c": BARE.encode("utf-8-sig")}),
    "several files": (
        "makeMove",
        {
            "ann/src/a.c": '#include "b.h"\n#include "c.c"\n' + BARE.replace("= 2", "= two()"),
            "ann/src/b.h": "int two(void);",
            "ann/src/b.c": "int two(void) { return 2; }",
            "ann/src/c.c": "int included_once = 1;",
            "ann/report.pdf": b"%PDF",
        },
    ),
    "an earlier part": ("makeMove", {"ann/part1.c": MAIN, "ann/part2.c": BARE + MAIN}),
    "lab": ("lab", {"ann.c": LAB}),
    "choose": ("choose", {"ann.py": CHOOSE.encode("utf-16")}),
    "async": ("choose", {"ann/random.py": f"import random\nasync {CHOOSE}"}),
    "run": (
        "choose",
        {"ann.py": "from fliplog.client import run\nrun(lambda v: 'd3', games=1)[0].won"},
    ),
    "modules": ("choose", {"ann/main.py": "from a import *\nchoose = choose", "ann/a.py": CHOOSE}),
    "8 by 8": (
        "Strategy",
        strategy("best_move.value = board.index('o' + player) - 8 * (time > 1)", more=", time"),
    ),
    "10 by 10": (
        "Strategy",
        strategy(
            "best_move.value = board.index('ox') - 10", "uses_10x10_board = uses_10x10_moves = True"
        ),
    ),
    "older": ("Strategy", strategy("best_move.value = board.index('o' + '@') - 10")),
}


@pytest.mark.parametrize("case", SOUND)
async def test_a_sound_handin_is_built_and_moves(built, case):
    kind, files = SOUND[case]
    made = await built(files)
    assert (await move_of(made))[0] == D3
    assert made.kind == kind


@pytest.fixture(scope="module")
def sandbox():
    try:
        check_sandbox()
    except UsageError as error:
        pytest.skip(str(error))
    return Sandbox()


@pytest.mark.parametrize("case", ["own main", "lab", "run", "8 by 8"])
async def test_each_kind_is_built_and_moves_in_the_sandbox(built, sandbox, case):
    assert (await move_of(await built(SOUND[case][1], sandbox=sandbox)))[0] == D3


async def test_python_is_imported_with_its_folder_read_only_as_in_play(built, sandbox):
    made = await built({"ann.py": f"open('log.txt', 'w')\n{CHOOSE}"}, sandbox=sandbox)
    assert "Read-only file system" in made.log


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"ann.c": BARE.replace("= 3;", "= three;")}, "three"),
        ({"ann.c": "int helper;"}, "makeMove"),
        ({"ann.c": "#error \x1b[2J"}, "error"),
        ({"ann.py": "def choose(view)\n"}, "SyntaxError"),
        ({"ann.py": f"import absent\n{CHOOSE}"}, "No module named 'absent'"),
        ({"ann.py": "print(1)"}, "no function choose"),
        ({"ann.py": f"{CHOOSE}raise SystemExit"}, "exits when it is imported"),
        ({"ann/a.py": CHOOSE, "ann/b.py": CHOOSE}, "call that one main.py"),
        ({"ann.zip": b"PK\x03\x04"}, "no C or Python source (.c or .py), only ann.zip"),
        ({"ann/.keep": ""}, "no files"),
    ],
)
async def test_a_failed_build_is_a_fault_that_says_why(built, files, words):
    made = await built(files)
    assert (made.ok, made.entrant.fault.kind) == (False, "build_failed")
    assert words in made.log
    assert words in str(made.entrant.fault)
    assert "\x1b" not in made.log


async def test_a_build_is_bounded_in_time_and_in_output(built, monkeypatch):
    made = await built({"ann.py": "for n in range(500): print(n)\n1 / 0"})
    assert len(made.log.splitlines()) == building.MOST_LOG_LINES + 1
    monkeypatch.setattr(building, "BUILD_SECONDS", 0.2)
    assert "did not finish" in (await built({"ann.py": "import time; time.sleep(60)"})).log


async def test_choose_gets_the_clients_view_and_its_words_become_a_note(built):
    source = """from fliplog.client import View
from fliplog.rules import Board
print("loading")
def choose(view):
    assert isinstance(view, View) and view.position == Board.start(8) and view.seconds_left < 61
    print("thinking in", view.match_id)
    return {"move": "d3", "note": {"text": "why", "numbers": {"eval": 2}}}"""
    square, (note,) = await move_of(await built({"ann.py": source}))
    assert (square, note.numbers) == (D3, {"eval": 2})
    assert note.text.startswith("why")
    assert note.text.endswith("thinking in m1")


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({"ann.py": "def choose(view): 1 / 0"}, "crashed"),
        ({"ann.py": "def choose(view): pass"}, "unreadable"),
        (strategy("1 / 0"), "crashed"),
        (strategy("pass"), "unreadable"),
        (strategy("best_move.value = 0"), "illegal_move"),
    ],
)
async def test_a_python_handins_fault_in_play_has_its_own_kind(built, files, kind):
    with pytest.raises(ProgramError) as raised:
        await move_of(await built(files))
    assert raised.value.kind == kind


async def test_a_search_that_never_ends_is_stopped_and_its_best_move_played(built):
    made = await built(strategy("while True: best_move.value = 19"))
    assert (await move_of(made, seconds=0.3))[0] == D3


def test_a_search_keeps_a_margin_and_shares_out_a_bank():
    assert search_seconds(view(1)) <= 0.75
    assert search_seconds(replace(view(62), bank_ms=62_000)) == 1.5
    assert search_seconds(replace(view(), deadline=None)) == 5


@pytest.mark.parametrize(
    "files",
    [
        {"ann/a.c": '#include "lib.h"\n' + BARE.replace("= 2", "= two()"), "ann/lib.c": "old"},
        {"ann/lib.c": '#include "lib.h"\n' + BARE.replace("= 2", "= two()")},
        {"ann.py": "from course.tools import choose"},
    ],
)
async def test_the_teachers_files_are_linked_and_replace_a_students_copies(built, tmp_path, files):
    given = {"lib.h": "int two();", "lib.c": "int two() { return 2; }", "course/tools.py": CHOOSE}
    link = list(write(tmp_path / "given", given).iterdir())
    assert (await move_of(await built(files, link)))[0] == D3


async def test_a_link_in_a_handin_brings_nothing_in(built, tmp_path):
    write(tmp_path, {"answer.h": BARE, "class/ann/a.c": '#include "answer.h"'})
    (tmp_path / "class/ann/answer.h").symlink_to(tmp_path / "answer.h")
    made = await built({})
    assert not made.ok
    assert made.log.startswith("Left out answer.h")


async def test_a_missing_file_or_compiler_is_the_teachers_error(built, tmp_path, monkeypatch):
    with pytest.raises(UsageError, match="Cannot link with"):
        await built({"ann.c": BARE}, [tmp_path / "absent.c"])
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="Install gcc"):
        await built({})
    (write(tmp_path, {"gcc": "#!/bin/sh\necho no assembler; exit 1"}) / "gcc").chmod(0o755)
    with pytest.raises(UsageError, match="does not work:\nno assembler"):
        await built({})


def test_the_documented_recipe_takes_a_file_with_its_own_main(tmp_path):
    harness = Path(__file__).parents[3] / "examples/c/main.c"
    write(tmp_path, {"ann.c": BARE + MAIN})
    subprocess.run(["cc", "-o", "bot", harness, "ann.c"], cwd=tmp_path, check=True)
    asked = b'{"yourMark":"B","size":4,"board":[' + b"null," * 16 + b"]}\n"
    answer = subprocess.check_output([tmp_path / "bot"], input=asked)
    assert answer == b'{"type":"move","row":2,"col":3}\n'
