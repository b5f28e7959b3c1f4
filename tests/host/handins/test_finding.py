"""Finding hand-ins in a folder, and naming them."""

import hashlib
import os
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fliplog.domain.commands import AGENT_ID
from fliplog.errors import UsageError
from fliplog.host.handins import find_handins, has_program, read_handin
from fliplog.host.handins.files import MAX_BYTES, MAX_FILES
from fliplog.host.handins.handin import Student
from fliplog.host.handins.names import name_of
from tests.host.handins.samples import BARE, CHOOSE, JAVA, MAIN, strategy, write


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text")
    return folder


@pytest.mark.parametrize(
    ("name", "agent_id"),
    [
        ("ann.lee.c", "ann.lee"),
        ("team_1_2_b.py", "team_1_2_b"),
        ("ann.tar.gz", "ann"),
        ("leeann_LATE_12345_67890_reversi-1.c", "leeann"),
        ("leeann_12345_67001_my bot.c", "leeann"),
        ("Ann Example_123456_assignsubmission_file_/", "Ann-Example"),
        ("Ann Example_123456_assignsubmission_file_reversi.c", "Ann-Example"),
        ("Lab 8_alee_attempt_2025-03-30-21-05-11_reversi.c", "alee"),
        ("ann.lee/", "ann.lee"),
        ("José Núñez.py", "Jose-Nunez"),
        ("-o O'Brien.c", "o-OBrien"),
    ],
)
def test_an_exported_name_gives_the_students_id(name, agent_id):
    assert name_of(name.rstrip("/"), name.endswith("/")) == agent_id


@given(st.text(min_size=1, max_size=200))
def test_any_name_gives_a_valid_id_however_its_accents_are_stored(name):
    assert AGENT_ID.fullmatch(name_of(name))
    assert name_of(unicodedata.normalize("NFD", name)) == name_of(name)


def test_names_that_lose_letters_stay_apart_and_survive_resubmission():
    names = ["李雷", "韩梅梅", "a" * 70 + "b", "a" * 70 + "c", os.fsdecode(b"\xff")]
    first = [name_of(f"{name}_123_456_bot.c") for name in names]
    assert len(set(first)) == len(names)
    assert first == [name_of(f"{name}_LATE_123_789_bot-1.py") for name in names]


def test_clashes_are_reported_and_nobody_is_dropped(tmp_path):
    found = find_handins(put(tmp_path, "Ann.c", "ann.py", "Greedy.c", "bob.c"))
    assert [each.clash for each in found] == [True, True, False, False]
    assert len({each.name.lower() for each in found} - {"ann"}) == 4
    assert "Ann.c, ann.py clash" in found[0].problem


def test_leftovers_and_cover_sheets_are_no_entrants(tmp_path):
    ann, bob = (f"Lab_{who}_attempt_2025-03-30-21-05-11" for who in ("ann", "bob"))
    put(tmp_path, ".DS_Store", "__MACOSX/._a.c", "a.c~", "#a.c#", "a.c.swp")
    with pytest.raises(UsageError, match="no hand-ins"):
        find_handins(tmp_path)
    found = find_handins(put(tmp_path, f"{ann}.txt", f"{ann}_bot.c", f"{bob}.txt"))
    assert [(each.file, each.problem) for each in found] == [
        (f"{ann}_bot.c", None),
        (f"{bob}.txt", None),
    ]


def test_a_missing_folder_is_the_teachers_error_and_one_file_is_one_handin(tmp_path):
    with pytest.raises(UsageError, match="No such file"):
        find_handins(tmp_path / "missing")
    assert [each.name for each in find_handins(put(tmp_path, "ann.c") / "ann.c")] == ["ann"]
    assert read_handin(tmp_path / "ann.c").digest == hashlib.sha256(b"text").hexdigest()


def test_the_digest_follows_the_files_and_not_the_leftovers(tmp_path):
    (first,) = find_handins(put(tmp_path, "ann/a.c", "ann/b.h"))
    assert find_handins(put(tmp_path, "ann/.git/HEAD", "ann/a.c~"))[0].digest == first.digest
    (tmp_path / "ann/b.h").write_text("other")
    assert find_handins(tmp_path)[0].digest != first.digest


def test_links_and_oversized_handins_have_a_problem(tmp_path):
    put(tmp_path, "big.c", *(f"many/{n}.c" for n in range(MAX_FILES + 1)))
    os.truncate(tmp_path / "big.c", MAX_BYTES + 1)
    (tmp_path / "link.c").symlink_to("big.c")
    assert [each.problem for each in find_handins(tmp_path)] == [
        "It is larger than 10 MiB",
        "It is a symbolic link or a special file, and links are not followed",
        "It has more than 500 files",
    ]


def texts(handin):
    return {str(path): data.decode() for path, data in handin.contents.items()}


ATTEMPT, LATER = "Lab 8_alee_attempt_2025-03-30-21-05-11", "Lab 8_alee_attempt_2025-04-01-09-00-00"
MOODLE = "Ann Lée_777_assignsubmission_"
EXPORTS = {
    "canvas": (
        Student("canvas", "leeann", "123"),
        {"leeann_123_456_a-1.c": "a", "leeann_LATE_123_457_b-2-1.h": "b"},
    ),
    "moodle": (
        Student("moodle", "Ann Lée", "777"),
        {f"{MOODLE}file_/a.c": "a", f"{MOODLE}file_/b.h": "b", f"{MOODLE}onlinetext_/t.html": ""},
    ),
    "moodle without folders": (
        Student("moodle", "Ann Lée", "777"),
        {f"{MOODLE}file_a.c": "a", f"{MOODLE}file_b.h": "b"},
    ),
    "blackboard": (
        Student("blackboard", "Ann Lee", "alee"),
        {
            f"{ATTEMPT}_a.c": "old",
            f"{ATTEMPT}_gone.c": "old",
            f"{LATER}.txt": "Name: Ann Lee (alee)\r\nAssignment: Lab 8 (C)\r\n",
            f"{LATER}_a.c": "a",
            f"{LATER}_b.h": "b",
        },
    ),
}


@pytest.mark.parametrize("system", EXPORTS)
def test_one_students_files_are_one_handin_under_their_own_names(tmp_path, system):
    student, files = EXPORTS[system]
    (handin,) = find_handins(write(tmp_path, files))
    assert (handin.student, texts(handin)) == (student, {"a.c": "a", "b.h": "b"})


@pytest.mark.parametrize(
    "files",
    [{"part-1.c": "", "part-2.c": ""}, {"a.c": '#include "eval-2.h"', "eval-2.h": ""}],
)
def test_a_number_that_the_student_chose_is_kept(tmp_path, files):
    write(tmp_path, {f"ann_123_45{n}_{name}": files[name] for n, name in enumerate(files)})
    assert texts(*find_handins(tmp_path)) == files


def test_a_later_upload_replaces_one_of_its_name(tmp_path):
    write(tmp_path, {"ann_123_999_a.c": "old", "ann_123_1000_a.c": "new"})
    (handin,) = find_handins(tmp_path)
    assert texts(handin) == {"a.c": "new"}
    assert list(map(str, handin.left_out)) == ["a.c"]


def test_namesakes_are_told_apart_by_their_ids(tmp_path):
    found = find_handins(put(tmp_path, "leeann_111_456_a.c", "leeann_222_457_a.c", "bob.c"))
    assert [(each.name, each.clash) for each in found] == [
        ("bob", False),
        ("leeann-111", False),
        ("leeann-222", False),
    ]
    assert found[0].student is None


def students(folder, *names):
    return {
        each.name: each.student and each.student.id for each in find_handins(put(folder, *names))
    }


def test_a_blackboard_login_keeps_its_underscore(tmp_path):
    names = [f"Lab_8_{who}_attempt_2025-03-30-21-05-11_a.c" for who in ("ann_lee", "bob_lee")]
    assert students(tmp_path, *names) == {"ann_lee": "ann_lee", "bob_lee": "bob_lee"}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["tim_10002_text.html", "lisa_LATE_10003_link.html"], {"tim": "10002", "lisa": "10003"}),
        (["tim_10002_text.html", "tim_10002_555_a.c"], {"tim": "10002"}),
        (["sam_42_317_r.c", "tim_102_318_a.c"], {"sam": "42", "tim": "102"}),
        (["lab_8_2025_ann.c", "lab_8_2025_bo.c"], {"lab_8_2025_ann": None, "lab_8_2025_bo": None}),
        (
            ["adams_amy1006_question_5551_9006_a.c", "baker_ben1007_question_5551_9007_b.c"],
            {"adams_amy": "1006", "baker_ben": "1007"},
        ),
        (["ann_123_456_lab8_question_1_2_a.c"], {"ann": "123"}),
        (
            ["anon_x7Kq2_901_a.c", "anon_x7Kq2_902_a.h", "LATE_anon_12345_903_b.c"],
            {"anon_x7Kq2": "anon_x7Kq2", "anon_12345": "anon_12345"},
        ),
    ],
)
def test_each_of_canvass_names_gives_its_student(tmp_path, names, expected):
    assert students(tmp_path, *names) == expected


def test_a_folder_that_holds_only_the_download_is_the_class(tmp_path):
    names = "submissions/ann_111_456_a.c", "submissions/bob_222_457_a.c"
    assert students(tmp_path, *names) == {"ann": "111", "bob": "222"}


def test_a_class_is_bounded_in_all(tmp_path):
    write(tmp_path, {"ann.c": "a" * 600_000, "bob.c": "b" * 700_000})
    with pytest.raises(UsageError, match=r"larger than 1 MiB in all.*bob\.c"):
        find_handins(tmp_path, max_bytes=1 << 20)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("bot.c", BARE, True),
        ("bot.cpp", MAIN, True),
        ("bot.java", JAVA, True),
        ("bot.py", CHOOSE.encode("utf-16"), True),
        ("bot.py", strategy("pass")["ann.py"], True),
        ("bot.py", "from fliplog.client import run\nrun(print)", True),
        ("bot.py", "import sys\ndef run():\n  for line in sys.stdin: pass\nrun()", False),
        ("bot", b"\x7fELF", False),
    ],
)
def test_source_that_we_build_is_told_from_an_executable(tmp_path, name, text, expected):
    assert has_program(read_handin(write(tmp_path, {name: text}) / name)) == expected
