"""`resume` and `rerun` build as the first run did, and strike out nothing that cannot be played."""

import re
import shutil
import signal

import pytest

from tests.host.entries.classes import (
    BROKEN,
    FIRST,
    JSONL,
    LAST,
    LIBRARY,
    NEEDS_LIBRARY,
    SMALL,
    TRUSTED,
    dump,
    entrants_file,
    forfeits,
    held_handin,
    matches,
    needs_gcc,
    require_sandbox,
    rows_of,
    until_up,
)
from tests.host.handins.samples import write
from tests.support.command_line import fliplog

FUSSY = f'#ifndef LAB\n#error "no --cflags"\n#endif\n{NEEDS_LIBRARY}'


@pytest.fixture
def lab(tmp_path):
    """The arguments of a run that builds only with its --link and its --cflags."""
    write(tmp_path, {"lib.c": LIBRARY, "handins/ada.c": FUSSY, "handins/bo.c": FUSSY})
    build = "--link", tmp_path / "lib.c", "--cflags", "-DLAB", *TRUSTED
    return "tournament", "run", "--submissions", tmp_path / "handins", "--name", "Lab 8", *build


def outcome(done):
    return {name: (row["build"], row["forfeits"]) for name, row in rows_of(done).items()}


@needs_gcc
def test_resume_and_rerun_as_the_manual_shows_them_keep_the_first_runs_options(lab, tmp_path):
    first = fliplog(*lab, "--csv")
    typed = "--submissions", tmp_path / "handins", "--reports", tmp_path / "reports", "--csv"
    assert fliplog("tournament", "resume", "Lab 8", *typed).out == first.out
    write(tmp_path, {"handins/ada.c": f"{FUSSY}// Mended.\n"})
    (tmp_path / "lib.c").unlink()
    again = fliplog("tournament", "rerun", "Lab 8", "ada", *typed)
    assert outcome(again) == {"ada": ("ok", "0"), "bo": ("ok", "0")}
    assert "no sandbox" in again.err
    digest = rows_of(again)["ada"]["digest"]
    assert digest != rows_of(first)["ada"]["digest"]
    assert digest in (tmp_path / "reports" / "ada.txt").read_text()


@needs_gcc
def test_a_rerun_with_no_options_reads_the_folder_again_or_else_what_was_stored(lab, tmp_path):
    first = fliplog(*lab, "--csv")
    write(tmp_path, {"handins/ada.c": f"{FUSSY}// Mended.\n"})
    mended = fliplog("tournament", "rerun", "Lab 8", "ada", "--csv")
    assert rows_of(mended)["ada"]["digest"] != rows_of(first)["ada"]["digest"]
    shutil.rmtree(tmp_path / "handins")
    (tmp_path / "lib.c").unlink()
    again = fliplog("tournament", "rerun", "Lab 8", "ada", "--csv")
    assert "is gone, so ada plays as it was stored" in again.err
    assert outcome(again) == outcome(mended) == {"ada": ("ok", "0"), "bo": ("ok", "0")}
    assert rows_of(again)["ada"]["digest"] == rows_of(mended)["ada"]["digest"]


@needs_gcc
def test_an_interrupted_class_resumes_with_no_options_when_its_files_are_gone(lab, tmp_path):
    write(tmp_path, {"handins/cy.py": held_handin(tmp_path)})
    with until_up(tmp_path, *lab, "--csv") as running:
        running.send_signal(signal.SIGINT)
        assert re.search(r"Go on with: fliplog tournament resume \w+ --csv", running.stderr.read())
    shutil.rmtree(tmp_path / "handins")
    (tmp_path / "lib.c").unlink()
    (tmp_path / "go").touch()
    done = fliplog("tournament", "resume", "--csv")
    assert outcome(done) == dict.fromkeys(("ada", "bo", "cy"), ("ok", "0"))
    assert [each["annulled"] for each in matches()] == [False] * 6


@pytest.fixture
def played(tmp_path):
    """The folder of a finished class, which is named Lab."""
    folder = write(tmp_path / "handins", {"ada.py": FIRST, "bo_111_222_a.py": FIRST})
    fliplog("tournament", "run", "--submissions", folder, "--name", "Lab", *TRUSTED)
    return folder


@pytest.mark.parametrize("is_given", [True, False])
def test_a_replacement_that_does_not_build_changes_nothing(played, fliplog_home, is_given):
    before = dump(fliplog_home, "events", "programs")
    write(played, {"ada.py": BROKEN})
    given = ("--submissions", played) if is_given else ()
    said = fliplog("tournament", "rerun", "Lab", "ada", *given, exits=1).err
    assert "SyntaxError" in said and "Its results stand" in said
    (played / "ada.py").unlink()
    said = fliplog("tournament", "rerun", "Lab", "ada", *given, exits=1).err
    assert "no program of ada" in said
    assert dump(fliplog_home, "events", "programs") == before


def test_an_opponent_whose_new_file_is_broken_plays_on_as_it_was(played):
    write(played, {"bo_111_222_a.py": BROKEN})
    done = fliplog("tournament", "rerun", "Lab", "ada", "--submissions", played, "--json")
    assert "bo plays on as it was handed in before" in done.err
    assert set(forfeits(done.json()).values()) == {0}


def test_a_file_named_after_a_student_replaces_their_export(played):
    (played / "bo_111_222_a.py").unlink()
    write(played, {"bo.py": LAST})
    row = rows_of(fliplog("tournament", "rerun", "Lab", "111", "--csv"), "name")["bo"]
    assert (row["file"], row["studentId"], row["forfeits"]) == ("bo.py", "111", "0")


def test_a_late_namesake_is_left_out_and_replaces_no_ones_report(played, tmp_path):
    late = write(tmp_path / "late", {"bo_333_444_a.py": LAST})
    given = "--submissions", late, "--reports", tmp_path / "reports", "--csv"
    rows = rows_of(fliplog("tournament", "resume", "Lab", *given), "studentId")
    assert rows["333"]["leftOut"] and not rows["111"]["leftOut"]
    assert "bo, 111" in (tmp_path / "reports" / "bo.txt").read_text()
    assert "Not entered" in (tmp_path / "reports" / "bo-late.txt").read_text()


@pytest.mark.slow
def test_one_students_file_does_not_become_the_place_of_the_whole_class(played, tmp_path):
    write(tmp_path, {"bo.py": LAST})
    fliplog("tournament", "rerun", "Lab", "bo", "--submissions", tmp_path / "bo.py")
    write(played, {"ada.py": LAST})
    assert "has not changed" not in fliplog("tournament", "rerun", "Lab", "ada").err
    assert "has not changed" in fliplog("tournament", "rerun", "Lab", "bo").err


@pytest.mark.parametrize("sandbox", ["--sandbox", "--no-sandbox"])
@pytest.mark.slow
def test_a_command_that_no_longer_starts_stops_a_rerun(tmp_path, fliplog_home, sandbox):
    if sandbox == "--sandbox":
        require_sandbox()
    write(tmp_path, {"ada.py": JSONL, "bo.py": JSONL, "cy.py": BROKEN})
    file = entrants_file(tmp_path, **{name: f"python3 {name}.py" for name in ("ada", "bo", "cy")})
    fliplog("tournament", "run", "--entrants", file, "--name", "Lab", *SMALL, sandbox)
    before, rerun = dump(fliplog_home, "events", "programs"), ("tournament", "rerun", "Lab", "ada")
    (tmp_path / "bo.py").unlink()
    assert "It has played before: mend it" in fliplog(*rerun, exits=1).err
    write(tmp_path, {"ada.py": BROKEN, "bo.py": JSONL})
    said = fliplog(*rerun, exits=1).err
    assert "SyntaxError" in said and "Its results stand" in said
    assert dump(fliplog_home, "events", "programs") == before
    write(tmp_path, {"ada.py": JSONL})
    assert forfeits(fliplog(*rerun, "--json").json()) == {"ada": 0, "bo": 0, "cy": 4}


def test_a_path_that_is_mistyped_or_not_executable_gets_a_hint(fliplog_home):
    write(fliplog_home, {"new": FIRST, "old/bot.py": FIRST, "young/bot.py": LAST})
    fliplog("tournament", "run", "./old", "./young", *SMALL)
    assert "write ./old" in fliplog("tournament", "compare", "./young", "old", exits=1).err
    assert "chmod +x" in fliplog("tournament", "compare", "./new", "./old", exits=1).err
