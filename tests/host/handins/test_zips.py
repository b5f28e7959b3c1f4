"""A student's zip, a class's zip, and zips that cannot be unpacked."""

import os
import stat
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fliplog.errors import UsageError
from fliplog.features.tournaments.setups import pack, unpack
from fliplog.host.handins import find_handins, read_handin
from fliplog.host.handins.files import MAX_BYTES, MAX_FILES
from tests.host.handins.samples import BARE, CHOOSE, MAIN, write, zipped

OWN = {"a.c": BARE, "inc/b.h": ""}


def found_in(folder, files):
    return find_handins(write(folder, {"download.zip": zipped(files)}) / "download.zip")


@pytest.mark.parametrize(
    "files",
    [
        OWN,
        {"lab/": "", "lab/a.c": BARE, "lab/inc/b.h": "", "__MACOSX/lab/._a.c": "x"},
        {"C:\\ann\\lab\\": "", "C:\\ann\\lab\\a.c": BARE, "C:\\ann\\lab\\inc\\b.h": ""},
        {"./a.c": BARE, "/inc/b.h": "", ".git/HEAD": ""},
        {"again.zip": zipped(OWN)},
    ],
)
def test_a_students_zip_is_the_folder_that_was_zipped(tmp_path, files):
    (handin,) = found_in(tmp_path, files)
    assert (handin.name, handin.file) == ("download", "download.zip")
    assert handin.contents == read_handin(write(tmp_path / "plain", OWN)).contents


def test_a_zip_beside_source_is_left_alone(tmp_path):
    write(tmp_path, {"a.c": BARE, "old.zip": zipped({"b.c": BARE})})
    assert set(read_handin(tmp_path).contents) == {Path("a.c"), Path("old.zip")}


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"ann_123_456_lab-1.zip": zipped(OWN), "ann_123_457_report.pdf": ""}, ["ann"]),
        ({"ann_123_456_a.c": BARE, "bob_124_457_lab.zip": zipped(OWN)}, ["ann", "bob"]),
        ({"Ann Lée_7_assignsubmission_file/lab.zip": zipped(OWN)}, ["Ann-Lee"]),
        (
            {"class/ann.c": BARE, "class/bob/a.c": BARE, "class/cy.zip": zipped(OWN)},
            ["ann", "bob", "cy"],
        ),
        ({"ann/a.c": MAIN, "bob/a.c": MAIN}, ["ann", "bob"]),
        ({"main.py": CHOOSE, "rival.py": CHOOSE}, ["download"]),
        ({"part1.c": MAIN, "part2.c": BARE + MAIN}, ["download"]),
    ],
)
def test_a_classs_zip_is_told_from_a_students(tmp_path, files, names):
    found = found_in(tmp_path, files)
    assert [each.name for each in found] == names
    assert all({path.suffix for path in each.contents} & {".c", ".py"} for each in found)


def test_a_zip_that_could_be_either_says_why(tmp_path):
    with pytest.raises(UsageError, match=r"not clear .*\(v1\.c, v2\.c\), but they share util\.h"):
        found_in(tmp_path, {"v1.c": BARE, "v2.c": BARE, "util.h": ""})


def test_a_download_that_was_cut_short_is_the_teachers_error(tmp_path):
    with pytest.raises(UsageError, match=r"all\.zip is damaged"):
        find_handins(write(tmp_path, {"all.zip": zipped(OWN)[:-30]}) / "all.zip")


def test_a_name_in_utf8_is_read_although_the_zip_does_not_say_so(tmp_path):
    data = zipped({"JosXX_7_assignsubmission_file_/a.c": BARE}).replace(b"JosXX", "José".encode())
    (handin,) = find_handins(write(tmp_path, {"all.zip": data}) / "all.zip")
    assert handin.student.name == "José"


def encrypted():
    data = bytearray(zipped({"a.c": BARE}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth else zipped(OWN)


BAD = {
    "larger than 10 MiB": lambda: zipped({"a.c": bytes(3 * MAX_BYTES)}),
    "It is larger": lambda: zipped({f"{n}.zip": zipped({"a": bytes(4 << 20)}) for n in range(3)}),
    "more than 500 files": lambda: zipped({f"{n}.c": "" for n in range(MAX_FILES + 1)}),
    "more than 16 deep": lambda: zipped({"a.c": "", "a/" * 20 + "b.c": ""}),
    "zips within zips": lambda: nested(4),
    "a.c is encrypted": encrypted,
    "a.c is damaged": lambda: zipped({"a.c": BARE}, ZIP_STORED).replace(b"row", b"wor"),
    "lab.zip is damaged, or is not a zip": lambda: zipped(OWN)[:-30],
    "unusual way": lambda: zipped(OWN, ZIP_BZIP2),
}


@pytest.mark.parametrize("words", BAD)
def test_a_bad_zip_fails_its_own_handin_with_the_cause(tmp_path, words):
    ann, bob = found_in(tmp_path, {"ann_123_456_lab.zip": BAD[words](), "bob_124_457_a.c": BARE})
    assert words in ann.problem
    assert (ann.digest, bob.problem) == (None, None)


def test_links_and_paths_that_leave_the_folder_are_left_out(tmp_path):
    link = ZipInfo("link.h")
    link.external_attr = stat.S_IFLNK << 16
    (handin,) = found_in(tmp_path, {"a.c": BARE, "../up.c": "", "a\\..\\..\\b.c": "", link: "a.c"})
    assert list(handin.contents) == [Path("a.c")]
    assert len(handin.left_out) == 3


@settings(deadline=None)
@given(changes=st.dictionaries(st.integers(0, 300), st.integers(0, 255), max_size=4))
def test_any_damage_gives_a_handin_and_no_crash(tmp_path_factory, changes):
    data = bytearray(zipped({"lab/a.c": BARE, "lab/inc/b.h": ""}))
    for back, byte in changes.items():
        data[-1 - back % len(data)] = byte
    (handin,) = find_handins(write(tmp_path_factory.mktemp("class"), {"ann.zip": bytes(data)}))
    assert not any(path.is_absolute() or ".." in path.parts for path in handin.contents)


def test_packing_keeps_every_name_and_byte():
    names = ["a.c", "lab/é 100%.c", "back\\slash", ".hidden", "in.zip", os.fsdecode(b"\xff")]
    contents = {Path(name): os.urandom(n) for n, name in enumerate(names)}
    assert unpack(pack(contents)) == contents
    assert unpack(pack({})) == {}
