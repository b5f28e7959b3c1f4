"""Each kind of hand-in is built, and asked for a move."""

import subprocess
from pathlib import Path

import pytest

from fliplog.errors import UsageError
from fliplog.features.tournaments.setups import pack, unpack
from fliplog.host.handins import BuildOptions, HandIn, build, read_handin, read_linked
from fliplog.host.handins.languages.workspace import MAX_LOG_LINES
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.seat import Seat
from tests.host.handins.samples import (
    BARE,
    CHOOSE,
    D3,
    JAVA,
    JAVA_MOVE,
    MAIN,
    MOVE,
    START,
    move_of,
    strategy,
    view,
    write,
    zipped,
)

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
GUARDED_INCLUDE = f"#ifndef TESTER_P1\n#include <stdbool.h>\n#endif\nbool flag;\n{BARE}"
# An optimiser takes the variable to have the only value that it is ever given.
UNSET = f"{MOVE} {{ int lost; if (n == 5) lost = 1; *row = 2 + lost; *col = 3; return 0; }}"
GLOBALS = """#include <iostream>
#include <vector>
using namespace std;
vector<int> best = {2, 3};
int makeMove(char board[26][26], int n, char turn, int *row, int *col) {
  cout << "thinking" << endl; *row = best.at(0); *col = best.at(1); return 0; }
int main() { cout << "my own game"; }"""
PACKAGED = """package edu.example.lab8;
import java.util.Scanner;
/* public class Old { */
class Helper { public static class Inner {} }
public final class Reversi {
  private final int row = 2; // Caf\xe9
  int[] makeMove(char[][] board, int n, char turn) {
    System.out.println("thinking");
    boolean sound = board[3][3] == 'W' && board[0][0] == 'U' && n == 8 && turn == 'B';
    return sound && !new Scanner(System.in).hasNext() ? new int[] {row, 3} : null; }
  public static void main(String[] arguments) { System.exit(3); } }"""
SOUND = {
    "guarded include": ("makeMove", {"ann.c": GUARDED_INCLUDE}),
    "unset variable": ("makeMove", {"ann.c": UNSET}),
    "inline": (
        "makeMove",
        {"ann.c": "inline int two() { return 2; }" + BARE.replace("= 2", "= two()")},
    ),
    "static": ("makeMove", {"ann.c": f"static {BARE}{MAIN}"}),
    "typedefs": (
        "makeMove",
        {"ann.c": "typedef int *Out;" + BARE.replace("int *row, int *col", "Out row, Out col")},
    ),
    "a header named like the system's": (
        "makeMove",
        {"ann/a.c": f"#include <time.h>\nclock_t began;\n{BARE}", "ann/time.h": "int mine;"},
    ),
    "canvas": (
        "makeMove",
        {"ann_123_456_a-1.c": f'#include "util.h"\n{BARE}', "ann_123_457_util-2.h": ""},
    ),
    "zip": ("makeMove", {"ann.zip": zipped({"lab\\a.c": '#include "b.h"', "lab\\b.h": BARE})}),
    "c++": ("makeMove", {"ann.cpp": BARE}),
    "c++, extern C": ("makeMove", {"ann.cc": f'extern "C" {BARE}'}),
    "c++, globals and no const": ("makeMove", {"ann.cpp": GLOBALS}),
    "c++ with C": (
        "makeMove",
        {
            "ann/a.cpp": 'extern "C" int two();' + BARE.replace("= 2", "= two()"),
            "ann/b.c": "int two(void) { int new = 2; return new; }",
        },
    ),
    "c beside c++": ("makeMove", {"ann/a.c": BARE, "ann/old.cpp": "broken"}),
    "c++ lab with a method": ("lab", {"ann.cpp": f"struct Bot {{ {BARE} }};\n{LAB}"}),
    "c++ lab": ("lab", {"ann.cpp": f"#include <cstdio>\n{LAB}"}),
    "java": ("makeMove", {"ann_123_456_Bot-1.java": JAVA.encode("utf-8-sig")}),
    "java in a package": ("makeMove", {"ann.java": PACKAGED.encode("cp1252")}),
    "java project": (
        "makeMove",
        {
            "ann/src/Bot.java": JAVA,
            "ann/src/Rival.java": f"class Rival {{ {JAVA_MOVE.replace('2, 3', '0, 0')} }}",
            "ann/src/module-info.java": "module lab {}",
            "ann/test/BotTest.java": "import org.junit.Test;\nclass BotTest {}",
        },
    ),
    "the whole client": (
        "choose",
        {"ann.py": f"from fliplog.client import *\nplay_local\n{CHOOSE}"},
    ),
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


@pytest.mark.parametrize("case", ["own main", "lab", "run", "8 by 8", "c++", "java"])
async def test_each_kind_is_built_and_moves_in_the_sandbox(built, sandbox, case):
    assert (await move_of(await built(SOUND[case][1], sandbox=sandbox)))[0] == D3


async def test_python_is_imported_with_its_folder_read_only_as_in_play(built, sandbox):
    made = await built({"ann.py": f"open('log.txt', 'w')\n{CHOOSE}"}, sandbox=sandbox)
    assert "Read-only file system" in made.log


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"ann.c": BARE.replace("= 3;", "= three;")}, "three"),
        ({"ann.c": "int makeMoves();" + BARE.replace("= 2", "= makeMoves()")}, "undefined ref"),
        ({"ann.c": "int helper;"}, "neither makeMove nor main"),
        ({"ann.cpp": BARE.replace("makeMove", "makemove")}, "neither makeMove nor main"),
        ({"ann.c": "int makeMove(int n) { return 0; }"}, "makeMove(int n) cannot be called"),
        ({"ann.c": BARE.replace("[][26]", "[8][8]")}, "cannot be called"),
        ({"ann.c": BARE.replace("int n, char turn", "char turn, int n")}, "cannot be called"),
        ({"ann.cpp": BARE.replace("*", "&", 2).replace("*", "")}, "cannot be called"),
        ({"ann.cpp": f"class Bot {{ {BARE} }};"}, "must be a plain function"),
        ({"ann/a.c": BARE, "ann/b.c": BARE}, "Each of a.c, b.c has a makeMove"),
        ({"ann/a.cpp": BARE, "ann/b.cpp": BARE}, "Each of a.cpp, b.cpp has a makeMove"),
        ({"ann/a.c": MAIN, "ann/b.c": MAIN}, "Each of a.c, b.c has a main"),
        ({"ann.java": JAVA.replace("2, 3", "two, 3")}, "cannot find symbol"),
        ({"ann.java": JAVA.replace("char turn", "int turn")}, "no class with the method int[]"),
        ({"ann.java": f"class A {{ int x = 1 / 0; {JAVA_MOVE} }}"}, "ArithmeticException"),
        ({"ann.zip": zipped({"a.c": BARE, "a.c/b.c": ""})}, "cannot be unpacked"),
        ({"ann.zip": zipped({"a" * 300 + ".c": BARE})}, "cannot be unpacked"),
        ({"ann.c": "#error \x1b[2J"}, "error"),
        ({"ann.py": "def choose(view)\n"}, "SyntaxError"),
        ({"ann.py": f"import absent\n{CHOOSE}"}, "No module named 'absent'"),
        ({"ann.py": "print(1)"}, "no function choose"),
        ({"ann.py": f"{CHOOSE}raise SystemExit"}, "exits when it is imported"),
        ({"ann/a.py": CHOOSE, "ann/b.py": CHOOSE}, "call that one main.py"),
        ({"ann.rar": b"Rar!"}, "no source in C, C++, Java or Python, only ann.rar"),
        ({"ann/.keep": ""}, "no files"),
    ],
)
async def test_a_failed_build_is_a_fault_that_says_why(built, files, words):
    made = await built(files)
    assert (made.ok, made.entrant.fault.kind) == (False, "build_failed")
    assert words in made.log
    assert words in str(made.entrant.fault)
    assert "\x1b" not in made.log


async def test_a_build_is_bounded_in_time_and_in_output(built):
    made = await built({"ann.py": "for n in range(500): print(n)\n1 / 0"})
    assert len(made.log.splitlines()) == MAX_LOG_LINES + 1
    assert (
        "did not finish"
        in (await built({"ann.py": "import time; time.sleep(60)"}, max_seconds=0.2)).log
    )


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
        ({"ann.java": JAVA.replace("{2, 3}", "{board[n][n]}")}, "crashed"),
        ({"ann.java": JAVA.replace("new int[] {2, 3}", "null")}, "unreadable"),
        ({"ann.java": JAVA.replace("[] {2, 3}", "[1 << 30]")}, "out_of_memory"),
        (strategy("1 / 0"), "crashed"),
        (strategy("pass"), "unreadable"),
        (strategy("best_move.value = 0"), "illegal_move"),
    ],
)
async def test_a_handins_fault_in_play_has_its_own_kind(built, files, kind):
    with pytest.raises(ProgramError) as raised:
        await move_of(await built(files))
    assert raised.value.kind == kind


FIRST_LEGAL_IN_JAVA = """class Bot { static int[] makeMove(char[][] b, int n, char me) {
  for (int at = 0; at < n * n; at++) for (int way = 0; way < 9; way++) {
    int r = at / n, c = at % n, run = -1;
    if (b[r][c] != 'U') break;
    do { r += way / 3 - 1; c += way % 3 - 1; run++; }
    while (r >= 0 && r < n && c >= 0 && c < n && b[r][c] != 'U' && b[r][c] != me);
    if (run > 0 && r >= 0 && r < n && c >= 0 && c < n && b[r][c] == me)
      return new int[] {at / n, at % n}; }
  return null; } }"""


async def test_java_plays_a_whole_game_in_the_sandbox(built, sandbox):
    seat, history = Seat((await built({"ann.java": FIRST_LEGAL_IN_JAVA}, sandbox)).entrant), START
    try:
        while legal := history.board.legal_moves(history.to_move):
            assert await seat.choose(view(1, history)) == legal[0]
            history = history.then(legal[0])
    finally:
        seat.stop()
    assert len(history.moves) == 60


@pytest.mark.parametrize("files", [{"ann.py": CHOOSE}, strategy("pass")])
async def test_python_starts_without_what_only_a_server_needs(built, files):
    listing = "\nimport sys\nprint({'concurrent', 'ssl', 'httpx'} & set(sys.modules))"
    assert (await built({"ann.py": files["ann.py"] + listing})).log == "set()"


async def test_a_long_python_file_is_not_compiled_again_for_each_game(built):
    cached = "import os\nassert os.path.exists(__spec__.cached)\n"
    assert (await built({"ann.py": cached + CHOOSE * 200})).ok


@pytest.mark.parametrize("name", ["ann.c", "ann.cpp"])
async def test_the_teachers_flags_replace_ours_and_spare_the_harness(built, name):
    source = BARE.replace("= 2", "= ROW").replace("const ", "")
    flags = ["-DROW=2", "-O2", "-Wall", "-Werror", "-pedantic"]
    flags += ["-std=c89"] if name == "ann.c" else ["-std=c++11"]
    assert (await move_of(await built({name: source}, cflags=flags)))[0] == D3
    assert not (await built({name: f"static int unused;\n{source}"}, cflags=flags)).ok
    with pytest.raises(UsageError, match="-fno-such-flag"):
        await built({}, cflags=["-fno-such-flag"])


async def test_a_stored_handin_builds_again_in_a_folder_that_names_no_one(tmp_path):
    first = read_handin(write(tmp_path, {"leeann_123_456_bot.c": BARE}) / "leeann_123_456_bot.c")
    again = HandIn(name=first.name, file=first.file, contents=unpack(pack(first.contents)))
    made = await build(again, tmp_path / "work", BuildOptions(None))
    assert (await move_of(made))[0] == D3
    assert made.entrant.digest == first.digest
    assert "leeann" not in str(made.entrant.program)


@pytest.mark.parametrize(
    "files",
    [
        {"ann/a.c": '#include "lib.h"\n' + BARE.replace("= 2", "= two()"), "ann/lib.c": "old"},
        {"ann/lib.c": '#include "lib.h"\n' + BARE.replace("= 2", "= two()")},
        {"ann.cpp": '#include "lib.h"\n' + BARE.replace("= 2", "= two()")},
        {"ann.java": JAVA.replace("{2,", "{Lib.TWO,")},
        {"ann.py": "from course.tools import choose"},
    ],
)
async def test_the_teachers_files_are_linked_and_replace_a_students_copies(built, tmp_path, files):
    given = {"lib.h": "int two();", "lib.c": "int two() { return 2; }", "course/tools.py": CHOOSE}
    given["Lib.java"] = "public class Lib { static final int TWO = 2; }"
    linked = read_linked(list(write(tmp_path / "given", given).iterdir()))
    assert (await move_of(await built(files, linked=linked)))[0] == D3


async def test_a_link_in_a_handin_brings_nothing_in(built, tmp_path):
    write(tmp_path, {"answer.h": BARE, "class/ann/a.c": '#include "answer.h"'})
    (tmp_path / "class/ann/answer.h").symlink_to(tmp_path / "answer.h")
    made = await built({})
    assert not made.ok
    assert made.log.startswith("Left out answer.h")


def test_a_missing_file_to_link_is_the_teachers_error(tmp_path):
    with pytest.raises(UsageError, match="Cannot link with"):
        read_linked([tmp_path / "absent.c"])


@pytest.mark.parametrize(
    ("files", "compiler", "advice"),
    [
        ({"ann.c": BARE}, "gcc", "Install gcc"),
        ({"ann.cpp": BARE}, "g++", r"Install g\+\+"),
        ({"ann.java": JAVA}, "javac", "Install a JDK"),
    ],
)
async def test_a_missing_or_broken_compiler_is_the_teachers_error(
    built, tmp_path, monkeypatch, files, compiler, advice
):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match=advice):
        await built(files)
    (write(tmp_path, {compiler: "#!/bin/sh\necho no assembler; exit 1"}) / compiler).chmod(0o755)
    with pytest.raises(UsageError, match="does not work:\nno assembler"):
        await built(files)


def test_the_documented_recipe_takes_a_file_with_its_own_main(tmp_path):
    harness = Path(__file__).parents[3] / "examples/c/main.c"
    write(tmp_path, {"ann.c": BARE + MAIN})
    subprocess.run(["cc", "-o", "bot", harness, "ann.c"], cwd=tmp_path, check=True)
    asked = b'{"yourMark":"B","size":4,"board":[' + b"null," * 16 + b"]}\n"
    answer = subprocess.check_output([tmp_path / "bot"], input=asked)
    assert answer == b'{"type":"move","row":2,"col":3}\n'
