"""Uploads to an open tournament, through a real server, real hosts and real sandboxes."""

import shutil
import socket
import tempfile
from pathlib import Path

import pytest

from tests.host.course import Course, c_program, until
from tests.host.handins.samples import zipped
from tests.host.handins.test_building import FIRST_LEGAL_IN_JAVA

pytestmark = pytest.mark.slow

CHOOSE = "def choose(view):\n    return view.valid_moves[0]\n"
LAB_PROGRAM = (
    c_program().replace("makeMove", "pick")
    + r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    char b[26][26], me, turn = 'B', typed[3];
    int n, row, col;
    scanf("%d %c", &n, &me);
    memset(b, 'U', sizeof b);
    b[n / 2 - 1][n / 2 - 1] = b[n / 2][n / 2] = 'W';
    b[n / 2 - 1][n / 2] = b[n / 2][n / 2 - 1] = 'B';
    for (int passes = 0; passes < 2; turn ^= 'B' ^ 'W') {
        row = -1, pick(b, n, turn, &row, &col);
        if ((passes = row < 0 ? passes + 1 : 0)) continue;
        if (turn == me) printf("Computer places %c at %c%c.\n", me, 'a' + row, 'a' + col);
        else if (scanf("%2s", typed) == 1) row = typed[0] - 'a', col = typed[1] - 'a';
        fflush(stdout);
        b[row][col] = turn;
        for (int d = 0; d < 9; d++) {
            int dr = d / 3 - 1, dc = d % 3 - 1, r = row + dr, c = col + dc;
            for (; r >= 0 && r < n && c >= 0 && c < n && b[r][c] != 'U'; r += dr, c += dc)
                if (b[r][c] == turn) {
                    while (r != row || c != col) b[r -= dr][c -= dc] = turn;
                    break;
                }
        }
    }
}
"""
)


@pytest.fixture
def path_without():
    """Gives a PATH with all programs but some. Under root, the user nobody must reach it."""

    def link_all_but(*missing):
        for program in Path(shutil.which("bwrap")).parent.iterdir():
            if program.name not in missing:
                Path(folder, program.name).symlink_to(program)
        return folder

    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield link_all_but


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    with Course(tmp_path_factory.mktemp("course")) as course:
        (course.root / "lab.h").write_text("#define LAB 1\n")
        course.start("server")
        course.open("--size", 4, "--link", "lab.h", "--per-move-ms", 10000)
        yield course


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("header", "bot.c", '#include "lab.h"\n' + c_program("LAB")),
        ("cpp", "bot.cpp", c_program()),
        ("java", "Bot.java", FIRST_LEGAL_IN_JAVA),
        ("lab", "lab.c", LAB_PROGRAM),
        ("python", "bot.py", CHOOSE),
        ("zip", "bot.zip", zipped({"lab/bot.c": c_program(), "__MACOSX/._bot.c": "junk"})),
    ],
    ids=["header", "cpp", "java", "lab", "python", "zip"],
)
def test_a_hand_in_qualifies(course, name, file, content):
    course.enrol(name)
    course.upload(name, content, file)
    assert (entry := course.verdict(name))["status"] == "current", entry["report"]


def test_a_failed_version_says_why_and_leaves_the_earlier_one_playing(course):
    course.enrol("ada")
    course.upload("ada", c_program())
    faulty = [
        ("bot.c", c_program(fault="undeclared = 1;"), "undeclared"),
        ("bot.c", c_program(fault="abort();"), "by a fault (crashed)"),
        ("bot.zip", zipped({"bot.c": " " * (11 << 20)}), "larger than 10 MiB"),
        ("bot.c", "char big[40 << 20] = {1};" + c_program(fault="big[n]++;"), "MiB"),
        (".bot.c", c_program(), "hidden"),
    ]
    for file, content, words in faulty:
        course.upload("ada", content, file)
        entry = course.verdict("ada")
        assert entry["status"] == "failed" and words in entry["report"], entry["report"]
        assert "another try" not in entry["report"]  # A crash that is repeated is told once.
    assert course.entries("ada")[0]["status"] == "current"


def test_many_uploads_of_one_agent_do_not_hold_up_another(course):
    course.enrol("eager", "calm")
    for taste in range(20):
        course.upload("eager", c_program(taste))
    course.upload("calm", c_program())
    assert course.verdict("calm")["status"] == "current"
    course.verdict("eager")
    events = course.send("GET", f"{course.path}/events").text
    assert events.rindex('"agentId":"calm"') < events.rindex('"agentId":"eager"')


def test_an_upload_sees_no_other_entry_no_database_and_no_network(course):
    course.enrol("rival", "nosy")
    course.upload("rival", CHOOSE, "rival.py")
    course.verdict("rival")
    private = [next(course.root.rglob("rival.py")), course.root / "home" / "fliplog.db"]
    assert all(path.exists() for path in private)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        probe = (
            "import os, socket\n"
            f"assert not any(map(os.path.exists, {[*map(str, private)]}))\n"
            f"assert socket.socket().connect_ex({listener.getsockname()})\n"
        )
        course.upload("nosy", probe + CHOOSE, "bot.py")
        assert (entry := course.verdict("nosy"))["status"] == "current", entry["report"]


def test_hosts_share_the_work_and_a_killed_one_is_replaced_and_cleared_up(tmp_path):
    with Course(tmp_path) as course:
        course.start("server")
        course.start("host")
        course.open("--size", 4)
        course.enrol(*(names := [f"s{number}" for number in range(6)]))
        folders = until(lambda: len(found := [*tmp_path.glob("tmp/*season*")]) == 2 and found)
        for taste, name in enumerate(names):
            course.upload(name, c_program(taste))
        assert course.played_out()["played"] == 30
        assert all(any(folder.rglob("bot.c")) for folder in folders)
        course.kill("host")
        course.upload("s0", c_program(9))
        assert course.played_out()["played"] == 30
        assert course.verdict("s0")["status"] == "current"
        course.start("host")
        until(lambda: sum(folder.exists() for folder in folders) == 1)


def test_without_bubblewrap_only_remote_agents_enter(tmp_path, path_without):
    with Course(tmp_path, PATH=path_without("bwrap")) as course:
        course.start("server")
        assert "needs bubblewrap" in course.open(qualify=False)
        course.enrol("ada")
        until(lambda: course.post("ada", c_program()).status_code == 409, pause=0.5)
        assert course.send("POST", f"{course.path}/entries", "ada", json={}).status_code == 202


def test_without_a_compiler_an_entry_waits_and_says_why(tmp_path, path_without):
    with Course(tmp_path, PATH=path_without("gcc", "cc", "clang")) as course:
        course.start("server")
        course.open(qualify=False)
        course.enrol("ada")
        course.upload("ada", c_program())
        until(lambda: "need a compiler" in course.entries("ada")[0]["report"])
        assert course.entries("ada")[0]["status"] == "checking"
