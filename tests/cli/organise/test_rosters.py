import csv
import io

import pytest

from fliplog.features.accounts import invitations
from fliplog.records.reading.errors import RecordError
from fliplog.records.reading.roster import read_roster
from tests.support.command_line import fliplog
from tests.support.seasons import open_season, upload

CANVAS = 'Student,ID,SIS User ID,Lab\n,,,Manual Posting\n  Points Possible,,,10\n"Ø, Ada",1,007,\n'


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("text", "encoding", "cells"),
    [
        (CANVAS, "utf-8-sig", ["Ø, Ada", "1", "007", ""]),
        ("Last Name\tUsername\r\nØ\tada\r\n", "utf-16", ["Ø", "ada"]),
        ("Class 3\nFirst name;;Lab;Lab;invitation\nAda;x;1,5\n", "utf-8", ["Ada", "x", "1,5", ""]),
    ],
)
def test_an_export_is_read_as_it_is(tmp_path, text, encoding, cells):
    (path := tmp_path / "roster.csv").write_text(text, encoding)
    assert [student.cells for student in read_roster(path)] == [cells]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ada,1\n", "headings"),
        ("ID\n07\n7\n", "line 3 has the same"),
        ("ID,x\n1,2,3\n", "more cells"),
    ],
)
def test_an_unclear_roster_is_refused(tmp_path, text, cause):
    (path := tmp_path / "roster.csv").write_text(text)
    with pytest.raises(RecordError, match=cause):
        read_roster(path)


def test_inviting_again_lists_each_student_once(tmp_path):
    path = tmp_path / "roster.csv"
    for text in ("Name,ID,Lab\n=Ada,007,\n", "Name,ID,Lab\nBob,8,\n=Ada,007,9\n"):
        path.write_text(text)
        invited = table(fliplog("agent", "invite", "--roster", path).out)
    assert len({row["invitation"] for row in invited}) == 2
    [roster_id] = [line.split()[0] for line in fliplog("agent", "roster").out.splitlines()[1:]]
    stored = table(fliplog("agent", "roster", roster_id).out)
    assert [(row["Name"], row["Lab"]) for row in stored] == [("'=Ada", "9"), ("Bob", "")]
    fliplog("agent", "roster", roster_id, "--erase")
    assert roster_id not in fliplog("agent", "roster").out


async def test_no_two_headings_of_the_marks_differ_only_in_case(arena, tmp_path):
    (path := tmp_path / "roster.csv").write_text("Name,Points\nAda,\n")
    tournament_id = await open_season(arena)
    [invited] = table(fliplog("agent", "invite", "--roster", path).out)
    await invitations.join(arena.ledger, invited["invitation"], "ada")
    await upload(arena, tournament_id, "ada")
    [row] = table(fliplog("tournament", "marks", tournament_id).out)
    assert row["Name"] == "Ada" and {"fliplog:name", "fliplog:points"} <= set(row)
    assert len({heading.lower() for heading in row}) == len(row)


@pytest.mark.slow
def test_a_batch_tournaments_marks_are_those_of_its_run(tmp_path):
    (handins := tmp_path / "handins").mkdir()
    for name, body in (
        ("ada", "return view.valid_moves[0]"),
        ("bob", "raise SystemExit"),
        ("cy", "return 'a1'"),
    ):
        (handins / f"{name}.py").write_text(f"def choose(view): {body}")
    options = "--name", "Lab", "--size", "6", "--no-sandbox", "--reports", tmp_path / "out", "--csv"
    run = table(fliplog("tournament", "run", "--submissions", handins, *options).out)
    marks = table(fliplog("tournament", "marks", "Lab").out)
    assert [{key: row[key] for key in run[0]} for row in marks] == run
