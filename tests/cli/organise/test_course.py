"""A class from a folder of hand-ins: the command, the check, the reports and the marks."""

import re
import shlex
import shutil
import sys

import pytest
from msgspec.structs import replace

from fliplog.domain.tournament.schedule import QUALIFYING_BOTS, Schedule, count_games
from fliplog.errors import UsageError
from fliplog.features.tournaments.setups import Setup
from fliplog.host import report_files
from fliplog.host.reports.text import TITLE
from tests.benchmarks.classroom.handins import CHOOSE, FLAWS, c_handin
from tests.benchmarks.classroom.trial import try_class
from tests.host.entries.classes import (
    JSONL,
    SMALL,
    entrants_file,
    forfeits,
    needs_gcc,
    require_sandbox,
    rows_of,
)
from tests.support.command_line import fliplog
from tests.support.tournaments import terms

PATIENT = ("--size", 6, "--per-move-ms", 30_000)


@pytest.fixture
def handins(tmp_path):
    (folder := tmp_path / "handins").mkdir()
    return folder


def qualifying_games(report):
    """The opponent, colour and result of each, without the match's id."""
    section = report.read_text().partition("Qualifying\n")[2].split("\n\n")[1]
    return [line.split()[:-1] for line in section.splitlines()[1:]]


def test_every_entrants_qualifying_games_have_the_same_seeds_and_openings():
    def trials(schedule, name):
        games = (n for bot in QUALIFYING_BOTS for n in schedule.qualifying.between((name, bot)))
        return [(schedule.seed_parts(n), schedule.fixture(n).opening) for n in games]

    shared = {"qualify": True, "games": 4, "openings": ("b1", "c4")}
    whole = Schedule(terms("ada", "greedy", "bo", **shared))
    check = replace(terms("cy", **shared), qualifying_only=True)
    assert trials(whole, "ada") == trials(whole, "bo") == trials(Schedule(check), "cy")
    assert len({parts for parts, _ in trials(whole, "ada")}) == 8


def test_a_tournament_that_only_qualifies_has_no_main_stage():
    check = replace(terms("ada", "bo", qualify=True, games=2), qualifying_only=True)
    assert Schedule(check).total == count_games(check) == 8


@pytest.mark.parametrize("option", ["--submissions", "--entrants"])
def test_where_the_sandbox_cannot_work_nothing_is_run(handins, tmp_path, option):
    (handins / "ada.py").write_text(f"open({str(handins / 'ran')!r}, 'w')")
    file = entrants_file(tmp_path, ada=f"{sys.executable} handins/ada.py")
    given = option, handins if option == "--submissions" else file
    said = fliplog("tournament", "run", "random", *given, env={"PATH": str(handins)}, exits=1).err
    assert re.search("needs (bubblewrap|Linux).*add --no-sandbox", said)
    assert not (handins / "ran").exists()


def test_an_entrants_files_program_has_the_memory_that_is_asked_for(tmp_path):
    require_sandbox()
    # Memory is sampled, and a whole game of quick moves could pass between two samples.
    holding = "import time\nheld = b'x' * (100 << 20)\ntime.sleep(1)"
    (tmp_path / "ada.py").write_text(f"{holding}\n{JSONL}")
    file = entrants_file(tmp_path, ada="python3 -S ada.py")
    run = "tournament", "run", "random", "--entrants", file, *SMALL, "--json"
    assert forfeits(fliplog(*run).json())["ada"] == 0
    assert forfeits(fliplog(*run, "--memory-mb", 64).json())["ada"] == 2


def test_every_clash_is_named_before_anything_is_built(handins, tmp_path):
    for name in ("ada.c", "Ada.py", "bo.py"):
        (handins / name).write_text(CHOOSE.format(0))
    given = "--entrants", entrants_file(tmp_path, Bo="true"), "--submissions", handins
    said = fliplog("tournament", "run", *given, "--no-sandbox", exits=1).err.splitlines()
    assert len(said) == 3
    assert "Ada.py, ada.c" in said[0] and "bo.py" in said[1] and "Nothing was built" in said[2]


@pytest.mark.parametrize(
    "given",
    [
        ["--link", __file__],
        ["--sandbox"],
        ["--cflags", "-O3"],
        ["--reports", "reports"],
        ["./bot.py", "--memory-mb", 64],
        ["--submissions", "h", "--no-sandbox", "--memory-mb", 64],
    ],
    ids=lambda given: str(given[0]),
)
def test_an_option_that_would_have_no_effect_is_refused(given):
    said = fliplog("tournament", "run", "random", "greedy", *given, exits=2).err
    assert "goes with" in said or "limit of the sandbox" in said


def test_a_report_replaces_only_an_earlier_report(handins, tmp_path):
    for inside in (handins, handins / "reports"):
        with pytest.raises(UsageError, match="outside"):
            report_files.check_apart(inside, Setup(submissions=str(handins)))
    (tmp_path / "ada.txt").write_text("My essay")
    (lone := tmp_path / "bo.txt").write_text(f"{TITLE}bo")
    for name in ("ada", "bo"):
        with pytest.raises(UsageError, match=f"{name}.txt is not a report"):
            report_files.prepare(tmp_path, [name], lone)
    (tmp_path / "cy.txt").symlink_to(lone)
    report_files.prepare(tmp_path, ["cy"], handins)
    report_files.write(tmp_path, {"cy": "new"})
    assert ((tmp_path / "cy.txt").read_text(), lone.read_text()) == ("new", f"{TITLE}bo")


@needs_gcc
@pytest.mark.slow
def test_a_students_check_plays_the_teachers_qualifying_games_and_keeps_nothing(
    handins, tmp_path, fliplog_home
):
    (handins / "ada.py").write_text("def choose(view):\n    print('mine\\x1b[2J')\n    return 'a1'")
    (handins / "zoe.c").write_text(c_handin())
    (handins / "=sum.py").write_text("def choose(")
    reports, own = tmp_path / "reports", tmp_path / "own"
    run = ("tournament", "run", "--submissions", handins, "--no-sandbox", "--reports", reports)
    done = fliplog(*run, "--qualify", *PATIENT, "--seed", 0, "--csv")
    rows = rows_of(done)
    assert {name: (row["build"], row["qualified"]) for name, row in rows.items()} == {
        "zoe": ("ok", "true"),
        "ada": ("ok", "false"),
        "sum": ("failed", "false"),
    }
    assert (rows["sum"]["file"], rows["ada"]["faults:illegal_move"]) == ("'=sum.py", "4")
    pages = {path.stem: path.read_text() for path in reports.iterdir()}
    assert "mine\\x1b[2J" in pages["ada"] and "could play (*)" in pages["ada"]
    assert "SyntaxError" in pages["sum"] and "mine" not in pages["zoe"]
    assert rows["zoe"]["digest"] in pages["zoe"]
    assert f"{int(rows['zoe']['slowestMoveMs']):,} ms" in pages["zoe"]

    shutil.rmtree(reports)
    (handins / "ada.py").write_text(CHOOSE.format(0))
    again = fliplog("tournament", "resume", *run[2:], "--csv")
    assert rows_of(again)["ada"]["digest"] == rows["ada"]["digest"]
    assert (reports / "zoe.txt").read_text() == pages["zoe"]
    assert "has changed since" in (reports / "ada.txt").read_text()

    hint = next(line for line in done.err.splitlines() if "--check" in line)
    check = shlex.split(hint.partition("fliplog ")[2].replace("FILE", str(handins / "zoe.c")))
    elsewhere = {"FLIPLOG_HOME": str(tmp_path / "student")}
    assert fliplog(*check, "--no-sandbox", "--reports", own, env=elsewhere).out[:9] == "zoe: PASS"
    assert len(games := qualifying_games(own / "zoe.txt")) == 4
    assert games == qualifying_games(reports / "zoe.txt")
    assert not (tmp_path / "student").exists()


@pytest.mark.slow
def test_the_marks_count_the_same_faults_as_the_run_did(handins):
    (handins / "ada.py").write_text("def choose(view):\n    return 'a1'")
    for name in ("bo", "cy"):
        (handins / f"{name}.py").write_text("def choose(")
    given = "--submissions", handins, "--no-sandbox", "--name", "Lab"
    run = rows_of(fliplog("tournament", "run", "greedy", *given, *PATIENT, "--csv"))
    marked = rows_of(fliplog("tournament", "marks", "Lab"))
    for name in ("ada", "bo", "cy"):
        conduct = {key: run[name][key] for key in run[name] if key.startswith(("faults:", "slow"))}
        assert conduct == {key: marked[name][key] for key in conduct}
    assert int(marked["bo"]["faults:build_failed"]) >= 2
    assert int(marked["ada"]["faults:illegal_move"]) >= 2


@pytest.mark.slow
def test_a_check_that_fails_names_the_fault_and_exits_1(handins):
    (file := handins / "ada.py").write_text("def choose(view):\n    exit('I give up')")
    arguments = ("--submissions", file, "--check", "--no-sandbox", *PATIENT)
    said = fliplog("tournament", "run", *arguments, exits=1).out
    assert said.startswith("ada: FAIL") and "crashed on turn" in said and "I give up" in said


@needs_gcc
@pytest.mark.long
def test_faulty_handins_are_each_named_harm_no_one_and_leave_no_process(tmp_path):
    require_sandbox()
    options = ["--qualify", "--size", "6"]
    whole, problems = try_class(tmp_path.resolve(), 3, len(FLAWS), 1500, options)
    assert problems == []
    assert sum(row["qualified"] == "true" for row in whole.rows.values()) >= 2
