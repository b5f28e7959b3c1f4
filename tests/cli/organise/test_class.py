"""A teacher's view: the entrants file, and the command line."""

import csv
import io
import shlex
import signal
import sys

import pytest

from fliplog.records.reading import RecordError
from fliplog.records.reading.entrants import EntrantRow, read_entrants, read_openings
from tests.host.entries.classes import TRUSTED, held, until_up
from tests.support.command_line import fliplog, on_terminal
from tests.support.tournaments import create

pytestmark = pytest.mark.slow

STUDENT = """
import json, os, sys
assert not [name for name in os.environ if name.startswith(("FLIPLOG_", "PG"))]
for line in sys.stdin:
    row, col = json.loads(line)["validMoves"][int(sys.argv[1])]
    print(json.dumps({"type": "move", "row": row, "col": col}), flush=True)
"""
PYTHON = shlex.quote(sys.executable)
PATIENT = ("--size", 4, "--per-move-ms", 30_000)


@pytest.fixture
def class_file(tmp_path):
    (tmp_path / "student.py").write_text(STUDENT)
    rows = [f"ada;jsonl;{PYTHON} -S student.py 0", f"Bo;JSONL;{PYTHON} -S student.py -1"]
    path = tmp_path / "class.csv"
    path.write_text(
        "\r\n".join(["Name;Protocol;Command", *rows, "late;jsonl;./missing"]), "utf-8-sig"
    )
    return path


def test_a_class_plays_in_one_command_and_every_entrant_has_a_row(class_file):
    arguments = "tournament", "run", "random", "--entrants", class_file, *PATIENT, "--csv"
    arguments += ("--no-sandbox",)
    done = fliplog(*arguments, env={"PGPASSWORD": "ours", "FLIPLOG_SIGNING_KEY": "ours.pem"})
    assert "4 entrants, 12 games" in done.err and "They take at most about" in done.err
    assert "late could not be started: ./missing is not found" in done.err
    assert "late failed in 6 games. In the first" in done.err
    rows = {row["agentId"]: row for row in csv.DictReader(io.StringIO(done.out))}
    assert {name: row["forfeits"] for name, row in rows.items()} == {
        "ada": "0",
        "Bo": "0",
        "random": "0",
        "late": "6",
    }
    assert (rows["late"]["rank"], rows["ada"]["vs:late"], rows["ada"]["vs:ada"]) == ("4", "2", "")
    assert (rows["late"]["points"], rows["late"]["rating"]) == ("0", "")
    assert fliplog("tournament", "show", "--csv").out == done.out
    tournament_id = fliplog("tournament", "list", "--json").json()[0]["tournamentId"]
    assert "12 matches" in fliplog("audit", "verify", "--tournament", tournament_id[:5]).out
    rated = csv.DictReader(io.StringIO(fliplog("leaderboard", "--csv", "--size", 4).out))
    assert {row["agentId"]: (row["games"], row["provisional"]) for row in rated} == dict.fromkeys(
        ("ada", "Bo", "random"), ("4", "true")
    )
    match_id = fliplog("match", "list", "--json").json()[0]["matchId"]
    again = f"resume {tournament_id[:8]}\n"
    assert again in fliplog("match", "annul", match_id).err
    assert again in fliplog("tournament", "show").err


def test_comparing_with_a_program_that_cannot_start_is_no_contest(class_file):
    arguments = "tournament", "compare", "ada", "late", "--entrants", class_file, *PATIENT
    arguments += ("--no-sandbox",)
    assert "No verdict: too many games" in fliplog(*arguments, exits=1).out


@pytest.fixture
def held_up(class_file):
    """A class in play, whose programs answer once the file `go` is beside them."""
    folder = class_file.parent
    (folder / "student.py").write_text(held(STUDENT, folder))
    with until_up(folder, "tournament", "run", "--entrants", class_file, *TRUSTED) as running:
        yield running


def test_an_interrupted_class_is_resumed(class_file, held_up):
    held_up.send_signal(signal.SIGINT)
    assert "Go on with: fliplog tournament resume" in held_up.stderr.read()
    assert "is waiting" in fliplog("tournament", "run", "random", "greedy", *PATIENT).err
    class_file.with_name("go").touch()
    shown = fliplog("tournament", "resume", "--entrants", class_file, "--json").json()
    assert (shown["status"], shown["played"]) == ("completed", 6)
    assert [row["forfeits"] for row in shown["standings"]] == [0, 0, 4]


def test_a_program_plays_on_when_its_token_is_rotated(class_file, held_up):
    fliplog("agent", "rotate", "ada")
    class_file.with_name("go").touch()
    held_up.communicate(timeout=60)
    standings = fliplog("tournament", "show", "--json").json()["standings"]
    assert [row["forfeits"] for row in standings] == [0, 0, 4]


def test_a_terminal_gets_a_live_table_and_one_who_did_not_qualify_keeps_a_row():
    screen = on_terminal("tournament", "run", "greedy", "positional", "--qualify", *PATIENT)
    assert "In play:" in screen
    rows = list(csv.DictReader(io.StringIO(fliplog("tournament", "show", "--csv").out)))
    assert len(rows) == 2 and rows[-1]["qualified"] == "false"
    assert f"{rows[-1]['agentId']} did not qualify" in screen


async def test_a_tournament_that_cannot_be_cancelled_is_named(arena):
    tournament_id = await create(arena, "alice", "bob")
    assert f"Cancelled {tournament_id}." in fliplog("tournament", "cancel").err
    assert (
        f"{tournament_id}: The tournament is over." in fliplog("tournament", "cancel", exits=1).err
    )


def test_a_mistake_is_named_before_anything_is_stored(class_file, tmp_path):
    (tmp_path / "lines.txt").write_text("# ours\nf5d6\nf5a1\n")
    for arguments, exits, cause in (
        (["nobody"], 1, "no agent 'nobody'"),
        (["--games", 3], 2, "even"),
        ([class_file], 2, "for a file of entrants"),
        (["--openings", tmp_path / "lines.txt"], 1, "lines.txt, line 3: In the opening, move 2"),
    ):
        run = "tournament", "run", "--entrants", class_file, "--no-sandbox"
        done = fliplog(*run, *arguments, exits=exits)
        assert cause in done.err
    assert len(fliplog("agent", "list", "--json").json()) == 5
    assert "no tournament yet" in fliplog("tournament", "show", exits=1).err


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('name,protocol,command\nada,gtp,"./a --x=1,2"\ngreedy,,\n', "utf-8"),
        (
            "Week 9;;\n;;\nCommand line;Agent ID;Protocol\n./a --x=1,2;ada;GTP\n;greedy;\n;;\n",
            "cp1252",
        ),
        (
            "Student\tName\tProtocol\tCommand\r\nZoë\tada\tgtp\t./a --x=1,2\r\n\tgreedy\r\n",
            "utf-16",
        ),
        ("sep=;\nada ; gtp ; ./a --x=1,2\ngreedy\n", "utf-8-sig"),
    ],
)
def test_the_entrants_file_is_read_as_spreadsheets_save_it(tmp_path, text, encoding):
    (tmp_path / "f").write_bytes(text.encode(encoding))
    assert read_entrants(tmp_path / "f") == [
        EntrantRow("ada", "gtp", ["./a", "--x=1,2"]),
        EntrantRow("greedy"),
    ]


def test_every_bad_line_of_the_entrants_file_is_named(tmp_path):
    lines = [
        "Ada L,gtp,a",
        "bo,,a",
        "cy,gtp,a",
        "CY,gtp,a",
        "master,gtp,a",
        "di,gtp,a,b",
        "ed,gtp,'a",
    ]
    (tmp_path / "f").write_text("\n".join(["name,protocol,command", *lines]))
    with pytest.raises(RecordError) as raised:
        read_entrants(tmp_path / "f")
    assert [n for n in range(1, 9) if f"line {n}: " in str(raised.value)] == [2, 3, 5, 6, 7, 8]


def test_openings_are_read_in_any_spelling(tmp_path):
    (tmp_path / "f").write_text('Opening\r\n"F5 D6"\r\n\r\nf5f6  # the diagonal\r\nf5f4\r\n')
    assert read_openings(tmp_path / "f", 8, 2) == ["f5d6", "f5f6"]
