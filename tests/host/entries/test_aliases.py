"""Students from a course system: an alias in public, and their own names for the teacher."""

import re

import pytest

from tests.host.entries.classes import BROKEN, FIRST, LAST, TRUSTED, dump, matches, rows_of
from tests.host.handins.samples import write, zipped
from tests.support.command_line import fliplog
from tests.support.over_http import gateway

CANVAS = "hoppergrace_7654321_8881234_lab.py"
MOODLE = "Augusta Lovelace_5550123_assignsubmission_file"
BLACKBOARD = "Lab 8_aturing9_attempt_2026-03-02-10-15-00_lab.py"
EXPORT = {
    CANVAS: FIRST,
    f"{MOODLE}/lab.py": "def choose(view):\n    exit(__file__)\n",
    BLACKBOARD: f"by_aturing9 = {BROKEN}",
    "knuthdon_4440987_8881299_knuth.zip": "This is no zip.",
}
STUDENTS = {
    "7654321": "hoppergrace",
    "5550123": "Augusta Lovelace",
    "aturing9": "aturing9",
    "4440987": "knuthdon",
}
# Not within a hash or a random id, where they could stand by chance.
PRIVATE = re.compile(
    r"hopper|lovelace|augusta|aturing|knuth(?:don|\.zip)|(?<![\da-f])"
    r"(?:7654321|5550123|4440987)(?![\da-f])",
    re.IGNORECASE,
)


def mark(submissions, *more):
    run = "tournament", "run", "--submissions", submissions, "--name", "Lab", *TRUSTED
    return fliplog(*run, "--csv", *more)


def aliases(done):
    return {student: row["agentId"] for student, row in rows_of(done, "studentId").items()}


@pytest.mark.slow
@pytest.mark.server
async def test_no_name_or_student_id_is_in_the_log_or_on_a_public_route(
    arena, tmp_path, fliplog_home
):
    ids = aliases(mark(write(tmp_path, EXPORT)))
    fliplog("tournament", "rerun", "Lab", "hoppergrace")
    fliplog("tournament", "disqualify", "Lab", "Augusta Lovelace", "--reason", "Late")
    assert not PRIVATE.findall(dump(fliplog_home, "events", "receipts"))
    cup = fliplog("tournament", "show", "--json").json()["tournamentId"]
    paths = ["/", "/tournaments", "/leaderboard?size=all", f"/tournaments/{cup}"]
    paths += ["/v1/matches", "/v1/tournaments", "/v1/export?format=moves-csv"]
    paths += ["/v1/leaderboard?size=all"]
    paths += [f"/v1/tournaments/{cup}{part}" for part in ("", "?format=csv", "/events", "/proof")]
    for alias in ids.values():
        paths += [f"/agents/{alias}", f"/v1/agents/{alias}/stats"]
    for page in (f"/matches/{each['matchId']}" for each in matches()):
        paths += [page, *(f"/v1{page}{part}" for part in ("", "/notes", "/events", "/proof"))]
    async with gateway(arena, "projector") as http:
        for path in paths:
            answer = await http.client.get(path)
            assert answer.status_code == 200, path
            assert not PRIVATE.findall(answer.text), path


@pytest.mark.slow
def test_the_teacher_sees_real_names_and_may_type_either(tmp_path):
    done = mark(write(tmp_path / "handins", EXPORT), "--reports", tmp_path / "reports")
    assert {id_: row["name"] for id_, row in rows_of(done, "studentId").items()} == STUDENTS
    alias = aliases(done)["7654321"]
    assert f"{alias} (hoppergrace, 7654321)" in fliplog("tournament", "show").out
    report = (tmp_path / "reports" / "hoppergrace.txt").read_text()
    assert "hoppergrace, 7654321" in report and alias in report
    assert set(PRIVATE.findall(report)) == {"hopper", "7654321"}
    for typed in (alias, "7654321"):
        assert "annulled: 6" in fliplog("tournament", "rerun", "Lab", typed).err
    for typed in (alias, "5550123", "KnuthDon"):
        fliplog("tournament", "disqualify", "Lab", typed, "--reason", "Late")
    rows = rows_of(fliplog("tournament", "show", "--csv"), "studentId")
    assert [id_ for id_, row in rows.items() if not row["disqualified"]] == ["aturing9"]
    history = fliplog("tournament", "show").out.partition("History:")[2]
    assert "(Augusta Lovelace, 5550123)" in history


@pytest.mark.command_line
@pytest.mark.slow
def test_an_alias_lasts_from_a_courses_zip_to_a_resubmission_and_a_new_tournament(tmp_path):
    (download := tmp_path / "submissions.zip").write_bytes(zipped(EXPORT))
    first = aliases(mark(download))
    assert first.keys() == STUDENTS.keys()
    later = {name: text for name, text in EXPORT.items() if name != CANVAS}
    download.write_bytes(zipped(later | {"hoppergrace_LATE_7654321_9990000_lab-1.py": LAST}))
    again = fliplog("tournament", "rerun", "Lab", "hoppergrace", "--csv")
    assert "LATE" in rows_of(again, "studentId")["7654321"]["file"]
    assert aliases(again) == aliases(mark(download)) == first


@pytest.mark.slow
def test_a_students_file_that_is_named_by_its_path_has_the_alias_too(tmp_path, fliplog_home):
    write(tmp_path, {f"old/{CANVAS}": FIRST, f"new/{CANVAS}": LAST})
    alias = aliases(mark(tmp_path / "old", "random"))["7654321"]
    both = tmp_path / "new" / CANVAS, tmp_path / "old" / CANVAS
    assert alias in rows_of(fliplog("tournament", "run", *both, *TRUSTED, "--csv"))
    assert not PRIVATE.findall(dump(fliplog_home, "events", "receipts"))
    assert aliases(mark(tmp_path / "new", "random"))["7654321"] == alias


@pytest.mark.slow
def test_erasing_leaves_the_results_and_no_name(tmp_path, fliplog_home):
    marks = rows_of(mark(write(tmp_path, EXPORT)))
    assert PRIVATE.findall(dump(fliplog_home))
    assert "tournament finalize" in fliplog("tournament", "erase", "Lab", exits=1).err
    fliplog("tournament", "finalize", "Lab")
    fliplog("tournament", "erase", "Lab")
    assert not PRIVATE.findall(dump(fliplog_home))
    assert not PRIVATE.findall(
        (fliplog_home / "fliplog.db").read_text("latin-1").replace("\0", " ")
    )
    shown = rows_of(fliplog("tournament", "show", "--csv"))
    assert [(id_, row["points"]) for id_, row in shown.items()] == [
        (id_, row["points"]) for id_, row in marks.items()
    ]
    fliplog("audit", "verify")


@pytest.mark.slow
def test_erasing_one_tournament_leaves_anothers_names_and_reports(tmp_path):
    folder, reports = write(tmp_path / "handins", EXPORT), tmp_path / "reports"
    mark(folder, "--name", "Earlier")
    kept = mark(folder, "--reports", reports)
    before = {path.name: path.read_text() for path in reports.iterdir()}
    fliplog("tournament", "finalize", "Earlier")
    fliplog("tournament", "erase", "Earlier")
    assert fliplog("tournament", "resume", "Lab", "--reports", reports, "--csv").out == kept.out
    assert {path.name: path.read_text() for path in reports.iterdir()} == before
