"""Finding hand-ins in a folder, and naming them."""

import os
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fliplog.domain.commands import AGENT_ID
from fliplog.errors import UsageError
from fliplog.host.handins import find_handins
from fliplog.host.handins.files import MOST_BYTES, MOST_FILES
from fliplog.host.handins.names import agent_id_of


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
    assert agent_id_of(name.rstrip("/"), name.endswith("/")) == agent_id


@given(st.text(min_size=1, max_size=200))
def test_any_name_gives_a_valid_id_however_its_accents_are_stored(name):
    assert AGENT_ID.fullmatch(agent_id_of(name))
    assert agent_id_of(unicodedata.normalize("NFD", name)) == agent_id_of(name)


def test_names_that_lose_letters_stay_apart_and_survive_resubmission():
    names = ["李雷", "韩梅梅", "a" * 70 + "b", "a" * 70 + "c", os.fsdecode(b"\xff")]
    first = [agent_id_of(f"{name}_123_456_bot.c") for name in names]
    assert len(set(first)) == len(names)
    assert first == [agent_id_of(f"{name}_LATE_123_789_bot-1.py") for name in names]


def test_clashes_are_reported_and_nobody_is_dropped(tmp_path):
    found = find_handins(put(tmp_path, "Ann.c", "ann.py", "Greedy.c", "bob.c"))
    assert [each.clash for each in found] == [True, True, False, True]
    assert len({each.agent_id.lower() for each in found} - {"ann", "greedy"}) == 4
    assert "Ann.c, ann.py clash" in found[0].problem
    assert "house bot" in found[3].problem


def test_leftovers_and_cover_sheets_are_no_entrants(tmp_path):
    ann, bob = (f"Lab_{who}_attempt_2025-03-30-21-05-11" for who in ("ann", "bob"))
    put(tmp_path, ".DS_Store", "__MACOSX/._a.c", "a.c~", "#a.c#", "a.c.swp")
    with pytest.raises(UsageError, match="no hand-ins"):
        find_handins(tmp_path)
    found = find_handins(put(tmp_path, f"{ann}.txt", f"{ann}_bot.c", f"{bob}.txt"))
    assert [(each.name, each.problem) for each in found] == [
        (f"{ann}_bot.c", None),
        (f"{bob}.txt", None),
    ]


def test_a_missing_folder_is_the_teachers_error_and_one_file_is_one_handin(tmp_path):
    with pytest.raises(UsageError, match="No such file"):
        find_handins(tmp_path / "missing")
    assert [each.agent_id for each in find_handins(put(tmp_path, "ann.c") / "ann.c")] == ["ann"]


def test_the_digest_follows_the_files_and_not_the_leftovers(tmp_path):
    (first,) = find_handins(put(tmp_path, "ann/a.c", "ann/b.h"))
    assert find_handins(put(tmp_path, "ann/.git/HEAD", "ann/a.c~"))[0].digest == first.digest
    (tmp_path / "ann/b.h").write_text("other")
    assert find_handins(tmp_path)[0].digest != first.digest


def test_links_and_oversized_handins_have_a_problem(tmp_path):
    put(tmp_path, "big.c", *(f"many/{n}.c" for n in range(MOST_FILES + 1)))
    os.truncate(tmp_path / "big.c", MOST_BYTES + 1)
    (tmp_path / "link.c").symlink_to("big.c")
    assert [each.problem for each in find_handins(tmp_path)] == [
        "It is larger than 10 MiB",
        "It is a symbolic link, and links are not followed",
        "It has more than 500 files",
    ]
