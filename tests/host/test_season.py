"""Uploads to an open tournament, through a real server, real hosts and real sandboxes."""

import io
import os
import shutil
import socket
import zipfile
from pathlib import Path

import pytest

from tests.host.course import Course, c_program, until

pytestmark = pytest.mark.slow

CHOOSE = "def choose(view):\n    return view.valid_moves[0]\n"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def path_without(folder, *missing):
    """A PATH with all of the machine's programs but these."""
    folder.mkdir()
    for program in Path(shutil.which("bwrap")).parent.iterdir():
        if program.name not in missing:
            os.symlink(program, folder / program.name)
    return str(folder)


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
        ("python", "bot.py", CHOOSE),
        ("zip", "bot.zip", zipped({"lab/bot.c": c_program(), "__MACOSX/._bot.c": "junk"})),
    ],
    ids=["header", "cpp", "python", "zip"],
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
        ("bot.c", c_program(fault="abort();"), "crashed"),
        ("bot.zip", zipped({"bot.c": " " * (11 << 20)}), "larger than 10 MiB"),
        ("bot.c", "char big[40 << 20] = {1};" + c_program(fault="big[n]++;"), "MiB"),
        (".bot.c", c_program(), ".bot.c"),
    ]
    for file, content, words in faulty:
        course.upload("ada", content, file)
        entry = course.verdict("ada")
        assert entry["status"] == "failed" and words in entry["report"], entry["report"]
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


def test_without_bubblewrap_only_remote_agents_enter(tmp_path):
    with Course(tmp_path, PATH=path_without(tmp_path / "bin", "bwrap")) as course:
        course.start("server")
        assert "needs bubblewrap" in course.open(qualify=False)
        course.enrol("ada")
        until(lambda: course.post("ada", c_program()).status_code == 409, pause=0.5)
        assert course.send("POST", f"{course.path}/entries", "ada", json={}).status_code == 202


def test_without_a_compiler_an_entry_waits_and_says_why(tmp_path):
    with Course(tmp_path, PATH=path_without(tmp_path / "bin", "gcc", "cc", "clang")) as course:
        course.start("server")
        course.open(qualify=False)
        course.enrol("ada")
        course.upload("ada", c_program())
        until(lambda: "need a compiler" in course.entries("ada")[0]["report"])
        assert course.entries("ada")[0]["status"] == "checking"
